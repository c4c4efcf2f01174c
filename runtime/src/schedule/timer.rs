//! The device time of a launch, for the runtime's own use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::action::Edge;

/// Holds the time of the last launch that carried it and has finished.
#[derive(Default)]
pub(crate) struct Timer {
    started_ns: AtomicU64,
    /// Zero until there is a time.
    elapsed_ns: AtomicU64,
}

impl Timer {
    #[cfg(feature = "compiler")]
    pub fn elapsed_ns(&self) -> Option<u64> {
        Some(self.elapsed_ns.load(Relaxed)).filter(|&time| time > 0)
    }

    pub(super) fn note(&self, edge: Edge, time_ns: u64) {
        match edge {
            Edge::Start => self.started_ns.store(time_ns, Relaxed),
            Edge::End => {
                let elapsed_ns = time_ns.saturating_sub(self.started_ns.load(Relaxed));
                self.elapsed_ns.store(elapsed_ns.max(1), Relaxed);
            }
        }
    }
}
