//! Finds what stays the same over a kernel's launches.

use rustc_hash::FxHashMap;

use super::guard::Guard;

/// The longest cycle of different launches that is recognised.
const MAX_DIFFERENT: usize = 64;
/// A launch that has come this often is expected to come again.
const LEAST_REPEATS: u64 = 3;
/// What so many launches share is expected to stay.
const LEAST_SHARERS: u64 = 8;

#[derive(Default)]
pub(super) struct History {
    repeats: FxHashMap<Guard, u64>,
    /// What the latest launches without a variant have in common, and their number.
    common: Guard,
    sharers: u64,
}

impl History {
    /// Notes a launch that has no variant of its very own. Gives the facts that deserve one, if
    /// `pays` accepts the number of launches that had them.
    pub fn note(
        &mut self,
        launch: &Guard,
        has_variant: bool,
        pays: impl Fn(u64) -> bool,
    ) -> Option<Guard> {
        if self.repeats.len() > MAX_DIFFERENT {
            self.repeats.clear();
        }
        let repeats = self.repeats.entry(launch.clone()).or_default();
        *repeats += 1;
        if *repeats >= LEAST_REPEATS && pays(*repeats) {
            (*repeats, self.sharers) = (0, 0);
            return Some(launch.clone());
        }
        if has_variant {
            return None;
        }

        self.common.widen_to(launch);
        if self.sharers == 0 || self.common.fact_count() == 0 {
            (self.common, self.sharers) = (launch.clone(), 0);
        }
        self.sharers += 1;
        (self.sharers >= LEAST_SHARERS && pays(self.sharers)).then(|| {
            self.sharers = 0;
            self.common.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(values: &[u64]) -> Guard {
        Guard { integers: (0..).zip(values.iter().copied()).collect(), ..Guard::default() }
    }

    fn first_found(launches: impl Fn(u64) -> Guard) -> Option<Guard> {
        let mut history = History::default();
        (0..1000).find_map(|count| history.note(&launches(count), false, |_| true))
    }

    #[test]
    fn only_what_stays_or_returns_deserves_a_variant() {
        assert_eq!(first_found(|_| guard(&[7, 9])), Some(guard(&[7, 9])));
        assert_eq!(first_found(|count| guard(&[7, count])), Some(guard(&[7])));
        assert_eq!(first_found(|count| guard(&[count % 5])), Some(guard(&[0])));
        assert_eq!(first_found(|count| guard(&[count, count])), None);
    }
}
