//! Numbers the places that can fault, so that one number also tells the calls that led there.
//!
//! This is the path numbering of Ball and Larus (1996), on the call graph. A function is given the
//! number of its first site, which inlining turns into a constant.

use cranelift_entity::SecondaryMap;
use oclc_interface::{CheckTables, CheckedFunction, Site, SiteKind};
use oclc_ir::{FuncId, Location};

/// Zero stands for no fault.
pub const FIRST_SITE: u32 = 1;
/// A function with more sites than this has one set of numbers for all its calls, since the paths
/// through a deep call tree are countless.
const MAX_SITES_PER_CALL: u32 = 1 << 14;
const FIRST_SHARED_SITE: u32 = 1 << 31;

#[derive(Default)]
pub struct Sites {
    tables: CheckTables,
    numberings: SecondaryMap<FuncId, Numbering>,
    shared_count: u32,
    /// The sites of the function in hand, and the numbers that they take.
    current: Vec<Site>,
    count: u32,
}

#[derive(Clone, Copy, Default)]
enum Numbering {
    #[default]
    NoSites,
    PerCall {
        index: usize,
        count: u32,
    },
    Shared {
        first: u32,
    },
}

/// The number of a callee's first site.
pub enum FirstSite {
    AfterCallers(u32),
    Fixed(u32),
}

impl Sites {
    /// Gives the site's number within the function in hand.
    pub fn add(&mut self, location: Location, kind: SiteKind) -> u32 {
        self.take(location, kind, 1)
    }

    /// `None` if nothing in the callee can fault.
    pub fn add_call(&mut self, location: Location, callee: FuncId) -> Option<FirstSite> {
        match self.numberings[callee] {
            Numbering::NoSites => None,
            Numbering::PerCall { index, count } => {
                Some(FirstSite::AfterCallers(self.take(location, SiteKind::Call(index), count)))
            }
            Numbering::Shared { first } => Some(FirstSite::Fixed(first)),
        }
    }

    fn take(&mut self, Location(location): Location, kind: SiteKind, count: u32) -> u32 {
        let number = self.count;
        self.current.push(Site { number, location, kind });
        self.count = number.saturating_add(count);
        number
    }

    /// Ends the function in hand, which can fault.
    pub fn end_function(&mut self, id: FuncId, name: &str, is_entry: bool) {
        let (sites, count) = (std::mem::take(&mut self.current), std::mem::take(&mut self.count));
        let index = self.tables.functions.len();
        self.tables.functions.push(CheckedFunction { name: name.to_owned(), sites });
        if is_entry {
            self.tables.roots.insert(0, (FIRST_SITE, index));
        } else if count > MAX_SITES_PER_CALL {
            let first = FIRST_SHARED_SITE.saturating_add(self.shared_count);
            self.shared_count = self.shared_count.saturating_add(count);
            self.tables.roots.push((first, index));
            self.numberings[id] = Numbering::Shared { first };
        } else {
            self.numberings[id] = Numbering::PerCall { index, count };
        }
    }

    pub fn into_tables(self) -> CheckTables {
        self.tables
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each function but the first calls the one before twice, from locations 1 and 2. Gives the
    /// locations in the trace of the path that always takes the second call.
    fn last_trace(depth: u32) -> Vec<u32> {
        let mut sites = Sites::default();
        sites.add(Location(9), SiteKind::Barrier);
        let mut second_calls = Vec::new();
        for id in (0..depth).map(FuncId::from_u32) {
            sites.end_function(id, "callee", false);
            sites.add_call(Location(1), id);
            second_calls.extend(sites.add_call(Location(2), id));
        }
        sites.end_function(FuncId::from_u32(depth), "kernel", true);
        let site = second_calls.iter().rfold(FIRST_SITE, |first, call| match call {
            FirstSite::AfterCallers(number) => first + number,
            FirstSite::Fixed(number) => *number,
        });
        sites.into_tables().trace(site).iter().map(|(_, site)| site.location).collect()
    }

    #[test]
    fn a_trace_has_all_calls_or_in_a_vast_tree_the_innermost() {
        assert_eq!(last_trace(3), [2, 2, 2, 9]);
        let innermost = MAX_SITES_PER_CALL.ilog2() as usize + 1;
        assert_eq!(last_trace(40), [vec![2; innermost], vec![9]].concat());
    }
}
