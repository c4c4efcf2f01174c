//! What a checked kernel leaves in its fault buffer, and the tables that give that a meaning.
//!
//! The buffer is an array of 32-bit words, which the host sets to zero. It holds a list of errors
//! and then a list of warnings:
//!
//! | Word of a list | Holds |
//! | --- | --- |
//! | 0 | The number of work-items that had a fault |
//! | 1 | The records that have been taken; it may pass the capacity |
//! | 2... | A bit for each site that has taken one. Sites far apart share a bit |
//! | [`FaultList::RECORDS`]... | Records, with the words of [`FaultRecord`] |
//!
//! The tables refer to the source, so they are no part of a stored module.

use std::collections::BTreeSet;

use crate::ParameterKind;

/// How much is checked. Each level includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CheckLevel {
    /// Bounds, alignment and permission of each access, barriers and divisors.
    Accesses,
    /// Also data races on local memory, and reads of it before it is written.
    Races,
}

/// The checks to compile into a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CheckRequest {
    pub level: CheckLevel,
    /// The indices of the buffer arguments that the kernel must not write.
    pub read_only: BTreeSet<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultList {
    Errors,
    Warnings,
}

impl FaultList {
    pub const WORK_ITEMS: u32 = 0;
    pub const TAKEN: u32 = 1;
    pub const SEEN: u32 = 2;
    pub const SEEN_WORDS: u32 = 16;
    pub const RECORDS: u32 = Self::SEEN + Self::SEEN_WORDS;
    pub const CAPACITY: u32 = 6;
    const WORDS: u32 = Self::RECORDS + Self::CAPACITY * FaultRecord::WORDS;

    pub fn first_word(self) -> u32 {
        self as u32 * Self::WORDS
    }

    /// The number of work-items with a fault of this list, and the records.
    pub fn read(self, buffer: &[u32]) -> (u32, Vec<FaultRecord>) {
        let list = &buffer[self.first_word() as usize..];
        let count = list[Self::TAKEN as usize].min(Self::CAPACITY) as usize;
        let (records, _) = list[Self::RECORDS as usize..].as_chunks();
        let records = records[..count].iter().copied().map(FaultRecord::from_words);
        (list[Self::WORK_ITEMS as usize], records.collect())
    }
}

pub const FAULT_BUFFER_WORDS: usize = 2 * FaultList::WORDS as usize;

/// The first fault of one work-item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaultRecord {
    /// For [`CheckTables::trace`].
    pub site: u32,
    /// One plus an index into [`CheckTables::objects`], or zero for no object.
    pub object: u32,
    /// From the start of the object, or else the address. For a race, the upper half is the linear
    /// local id of the other work-item, or [`UNKNOWN_WORK_ITEM`].
    pub offset_bytes: i64,
    pub group_id: [u32; 3],
    pub local_id: [u32; 3],
}

pub const UNKNOWN_WORK_ITEM: u32 = u32::MAX;
pub const PIXEL_Z_SHIFT: u32 = 12;

/// An address further than this from an object, or from null, has nothing to do with it.
pub const NEARBY_BYTES: u64 = 1 << 20;

impl FaultRecord {
    pub const WORDS: u32 = 10;

    /// The index of the image parameter and the coordinates, for [`SiteKind::Pixel`]. The object
    /// holds the index and above it `z`, and the offset holds `x` and `y`.
    pub fn pixel(&self) -> (usize, [i32; 3]) {
        let [x, y] = [self.offset_bytes, self.offset_bytes >> 32].map(|half| half as i32);
        (self.object as usize % (1 << PIXEL_Z_SHIFT), [x, y, self.object as i32 >> PIXEL_Z_SHIFT])
    }

    fn from_words(words: [u32; Self::WORDS as usize]) -> FaultRecord {
        let [site, object, low, high, group_x, group_y, group_z, local_id @ ..] = words;
        let offset_bytes = (u64::from(high) << 32 | u64::from(low)) as i64;
        FaultRecord { site, object, offset_bytes, group_id: [group_x, group_y, group_z], local_id }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckTables {
    pub objects: Vec<CheckedObject>,
    pub functions: Vec<CheckedFunction>,
    /// The first site and the index of each function that traces start from, in ascending order.
    /// Besides the kernel, those are functions with too many sites to be numbered for each call.
    pub roots: Vec<(u32, usize)>,
    /// Present if local memory is watched for races.
    pub shadow: Option<ShadowLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckedObject {
    /// What the host passed for the parameter with this index.
    Argument(u32),
    /// The name is empty for a temporary.
    Variable { name: String, space: String, size_bytes: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckedFunction {
    pub name: String,
    /// In ascending order.
    pub sites: Vec<Site>,
}

/// A place that can fault. A call takes as many numbers as its callee has, so that one number
/// stands for a place and the calls that lead there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Counts from the function's first site.
    pub number: u32,
    /// The front end's; zero in the builtin library.
    pub location: u32,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// With an index into [`CheckTables::functions`].
    Call(usize),
    Access(CheckedAccess),
    Race(CheckedAccess),
    Uninitialized(CheckedAccess),
    /// A coordinate outside an image; see [`FaultRecord::pixel`].
    Pixel {
        writes: bool,
    },
    Barrier,
    Division,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CheckedAccess {
    pub kind: AccessKind,
    pub size_bytes: u32,
    pub align_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    AtomicRead,
    AtomicWrite,
    Write,
}

impl AccessKind {
    pub fn writes(self) -> bool {
        matches!(self, AccessKind::AtomicWrite | AccessKind::Write)
    }
}

impl CheckTables {
    /// The calls that lead to a site and then the site, each with the function that holds it.
    pub fn trace(&self, site: u32) -> Vec<(&CheckedFunction, Site)> {
        let mut trace = Vec::new();
        let root = self.roots.iter().rfind(|&&(first, _)| first <= site);
        let mut next = root.map(|&(first, function)| (&self.functions[function], site - first));
        while let Some((function, number)) = next.take()
            && let Some(&site) = function.sites.iter().rfind(|site| site.number <= number)
        {
            trace.push((function, site));
            if let SiteKind::Call(callee) = site.kind {
                next = Some((&self.functions[callee], number - site.number));
            }
        }
        trace
    }
}

/// [`SystemBuffer::Shadow`](crate::SystemBuffer::Shadow) has two words for each *granule* of the local
/// memory of each work-group of a dispatch, which must be consecutive groups of the range. The
/// kernel clears it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShadowLayout {
    pub granule_bytes: u32,
    /// For the kernel's own variables.
    pub fixed_granules: u64,
}

impl ShadowLayout {
    pub const GRANULE_WORDS: u64 = 2;

    /// What one work-group takes, given the sizes of the `local` arguments.
    pub fn group_bytes(self, local_bytes: impl Iterator<Item = u64>) -> u64 {
        let granules = local_bytes.map(|size| size.div_ceil(self.granule_bytes.into()));
        granules
            .fold(self.fixed_granules, u64::saturating_add)
            .saturating_mul(4 * Self::GRANULE_WORDS)
    }
}

impl ParameterKind {
    /// Whether the kernel gets a pointer, whose accesses are checked against the argument's size.
    pub fn is_pointer(self) -> bool {
        matches!(self, ParameterKind::Global | ParameterKind::Constant | ParameterKind::Local)
    }
}
