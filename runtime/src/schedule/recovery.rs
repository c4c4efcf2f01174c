//! What can be done when memory runs out or the device fails.

use super::Scheduler;
use crate::Error;

impl Scheduler {
    /// See [`Stream::reclaim_memory`](super::stream::Stream::reclaim_memory).
    pub fn reclaim_memory(&self) {
        let mut state = self.state.lock();
        state.stream.reclaim_memory();
        self.hand_over(&state);
    }

    /// Why the device can run nothing more, once that is known.
    pub fn failure(&self) -> Option<Error> {
        self.state.lock().stream.check().err()
    }
}
