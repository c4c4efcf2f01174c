//! Freed buffers, kept a short while for the next ones.
//!
//! Many programs make and release a temporary buffer in each call. Getting its memory from the
//! driver takes milliseconds, which is often far longer than the call's kernels.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use gpu_allocator::MemoryLocation;

use super::backing::Backing;

/// How long a buffer is kept at least, if there is room for it.
pub(super) const LIFETIME: Duration = Duration::from_secs(1);

/// Bounds the search.
const MAX_SPARES: usize = 64;

pub(super) struct Spares {
    /// Oldest first.
    spares: VecDeque<Spare>,
    size_bytes: u64,
    max_bytes: u64,
}

struct Spare {
    backing: Backing,
    freed: Instant,
}

impl Spares {
    /// For a device with this much memory, which other processes may want too.
    pub fn new(memory_bytes: u64) -> Spares {
        Spares {
            spares: VecDeque::new(),
            size_bytes: 0,
            max_bytes: (memory_bytes / 16).min(1 << 30),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.spares.is_empty()
    }

    pub fn accepts(&self, backing: &Backing) -> bool {
        backing.size_bytes <= self.max_bytes
    }

    pub fn keep(&mut self, backing: Backing) {
        self.size_bytes += backing.size_bytes;
        self.spares.push_back(Spare { backing, freed: Instant::now() });
    }

    /// The latest of the smallest that have this size, or up to a quarter more, and this margin.
    pub fn take(
        &mut self,
        size_bytes: u64,
        location: MemoryLocation,
        margin_bytes: u64,
    ) -> Option<Backing> {
        let sizes = size_bytes..=size_bytes + size_bytes / 4;
        let fits = |it: &Backing| {
            (it.location, it.margin_bytes) == (location, margin_bytes)
                && sizes.contains(&it.size_bytes)
        };
        let backings = self.spares.iter().map(|spare| &spare.backing).enumerate().rev();
        let (index, _) = backings.filter(|(_, it)| fits(it)).min_by_key(|(_, it)| it.size_bytes)?;
        self.remove(index)
    }

    /// The oldest, if there are too many or it has been kept this long.
    pub fn take_surplus(&mut self, lifetime: Duration) -> Option<Backing> {
        let is_due = self.spares.front()?.freed.elapsed() >= lifetime
            || self.spares.len() > MAX_SPARES
            || self.size_bytes > self.max_bytes;
        is_due.then(|| self.remove(0))?
    }

    fn remove(&mut self, index: usize) -> Option<Backing> {
        let backing = self.spares.remove(index)?.backing;
        self.size_bytes -= backing.size_bytes;
        Some(backing)
    }
}
