//! The allocations of freed buffers, kept a short while for the next ones.
//!
//! Many programs make and release a temporary buffer in each call. Getting its memory from the
//! driver takes milliseconds, which is often far longer than the call's kernels.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

/// How long an allocation is kept at least, if there is room for it.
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
    allocation: Allocation,
    location: MemoryLocation,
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

    /// Whether the allocation exists, and is not too large to keep.
    pub fn accepts(&self, allocation: &Allocation) -> bool {
        !allocation.is_null() && allocation.size() <= self.max_bytes
    }

    pub fn keep(&mut self, allocation: Allocation, location: MemoryLocation) {
        self.size_bytes += allocation.size();
        self.spares.push_back(Spare { allocation, location, freed: Instant::now() });
    }

    /// The latest of the smallest that have this size, or up to a quarter more. All our buffers have
    /// one usage, so Vulkan gives them the same memory types and alignment.
    pub fn take(&mut self, size_bytes: u64, location: MemoryLocation) -> Option<Allocation> {
        let sizes = size_bytes..=size_bytes + size_bytes / 4;
        let fits = |it: &Spare| it.location == location && sizes.contains(&it.allocation.size());
        let fitting = self.spares.iter().enumerate().rev().filter(|(_, spare)| fits(spare));
        let (index, _) = fitting.min_by_key(|(_, spare)| spare.allocation.size())?;
        self.remove(index)
    }

    /// The oldest, if there are too many or it has been kept this long.
    pub fn take_surplus(&mut self, lifetime: Duration) -> Option<Allocation> {
        let is_due = self.spares.front()?.freed.elapsed() >= lifetime
            || self.spares.len() > MAX_SPARES
            || self.size_bytes > self.max_bytes;
        is_due.then(|| self.remove(0))?
    }

    fn remove(&mut self, index: usize) -> Option<Allocation> {
        let allocation = self.spares.remove(index)?.allocation;
        self.size_bytes -= allocation.size();
        Some(allocation)
    }
}
