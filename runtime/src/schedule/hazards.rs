//! Decides where a batch needs barriers.

use std::ops::Range;

use ash::vk;

use crate::buffer::intersect;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Access {
    pub buffer: vk::Buffer,
    pub range: Range<u64>,
    pub is_write: bool,
}

impl Access {
    fn conflicts_with(&self, other: &Access) -> bool {
        self.buffer == other.buffer
            && (self.is_write || other.is_write)
            && intersect(&self.range, &other.range)
    }
}

/// The accesses since the last barrier.
#[derive(Default)]
pub(super) struct Hazards {
    accesses: Vec<Access>,
}

impl Hazards {
    /// Beyond this, a barrier is cheaper than the search.
    const MAX_ACCESSES: usize = 128;

    /// Notes the accesses of one command, and says whether a barrier must come before it.
    pub fn add(&mut self, accesses: &[Access]) -> bool {
        let conflicts = |new: &Access| self.accesses.iter().any(|old| old.conflicts_with(new));
        let needs_barrier =
            self.accesses.len() > Self::MAX_ACCESSES || accesses.iter().any(conflicts);
        if needs_barrier {
            self.clear();
        }
        self.note(accesses);
        needs_barrier
    }

    /// Notes accesses that are known to conflict with none.
    pub fn note(&mut self, accesses: &[Access]) {
        self.accesses.extend_from_slice(accesses);
    }

    pub fn clear(&mut self) {
        self.accesses.clear();
    }
}

#[cfg(test)]
mod tests {
    use ash::vk::Handle;

    use super::*;

    fn access(buffer: u64, range: Range<u64>, is_write: bool) -> [Access; 1] {
        [Access { buffer: vk::Buffer::from_raw(buffer), range, is_write }]
    }

    #[test]
    fn only_conflicts_need_barriers() {
        let mut hazards = Hazards::default();
        assert!(!hazards.add(&access(1, 0..64, false)));
        assert!(!hazards.add(&access(1, 0..64, false)), "read after read");
        assert!(!hazards.add(&access(2, 0..64, true)), "another buffer");
        assert!(!hazards.add(&access(2, 64..128, true)), "a neighbouring range");
        assert!(hazards.add(&access(1, 63..65, true)), "write after read");
        assert!(!hazards.add(&access(2, 0..128, true)), "the barrier covered it");
        assert!(hazards.add(&access(2, 0..1, false)), "read after write");
    }
}
