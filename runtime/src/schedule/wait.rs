//! The two ways to wait for a fence. Each takes the handle, so that the fence can be reused as
//! soon as it returns.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::MutexGuard;

use super::exit;
use crate::DeviceKind;
use crate::vulkan::Fence;

/// How long a thread blocks on a fence before it looks for other progress.
const BLOCK_TIME: Duration = Duration::from_millis(2);

/// For this long, a waiting thread keeps its core.
const SPIN_TIME: Duration = Duration::from_micros(50);

/// Waking from a block takes tens of microseconds, which after this long no longer shows.
const GPU_POLL_TIME: Duration = Duration::from_millis(4);

/// Returns when the fence is signalled, or after a short time.
pub(super) fn block_on(fence: Arc<Fence>) {
    // NVIDIA's driver wakes only one of the threads that block on a fence, so they take turns.
    if let Some(turn) = fence.gpu.blocker.try_lock_for(BLOCK_TIME) {
        if !exit::has_begun() {
            fence.wait(BLOCK_TIME);
        }
        MutexGuard::unlock_fair(turn);
    }
}

/// Stays awake for the first part of a wait that has seen no progress since `start`.
pub(super) fn poll(fence: Arc<Fence>, start: Instant) {
    // A CPU driver needs the core, and a thread that yields it may not get it back for long.
    let poll_time = if fence.gpu.info.kind == DeviceKind::Cpu { SPIN_TIME } else { GPU_POLL_TIME };
    while !exit::has_begun() && fence.is_signalled() == Ok(false) {
        match start.elapsed() {
            waited if waited < SPIN_TIME => std::hint::spin_loop(),
            waited if waited < poll_time => std::thread::yield_now(),
            _ => return block_on(fence),
        }
    }
}
