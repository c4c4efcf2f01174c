//! Copies host memory with several threads, since one reaches a fraction of what a GPU's bus takes.

use std::sync::LazyLock;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::command::HostPointer;

/// More threads than this find no more bandwidth.
const MAX_THREADS: usize = 8;
/// Copying less takes about as long as waking a thread.
const LEAST_SHARE_BYTES: usize = 256 << 10;

/// The threads that help the calling one. A host with one core has none.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let helpers = std::thread::available_parallelism().ok()?.get().min(MAX_THREADS) - 1;
    let builder =
        ThreadPoolBuilder::new().num_threads(helpers).thread_name(|_| "oclc copier".into());
    (helpers > 0).then(|| builder.build().ok())?
});

/// # Safety
///
/// As for [`std::ptr::copy`], so the two ranges may overlap.
pub(crate) unsafe fn copy(from: *const u8, to: *mut u8, size_bytes: usize) {
    let is_worthwhile =
        size_bytes >= 2 * LEAST_SHARE_BYTES && from.addr().abs_diff(to.addr()) >= size_bytes;
    let Some(helpers) = is_worthwhile.then(|| HELPERS.as_ref()).flatten() else {
        // SAFETY: The caller makes the same promise.
        return unsafe { to.copy_from(from, size_bytes) };
    };
    let threads = (helpers.current_num_threads() + 1).min(size_bytes / LEAST_SHARE_BYTES);
    let share_bytes = size_bytes.div_ceil(threads).next_multiple_of(4096);
    let share = |start: usize| {
        let ends = [from.cast_mut(), to].map(|end| HostPointer(end.wrapping_add(start)));
        move || {
            let [from, to] = ends;
            // SAFETY: The shares lie in the ranges and apart, and the scope waits for all of them.
            unsafe { to.0.copy_from_nonoverlapping(from.0, share_bytes.min(size_bytes - start)) };
        }
    };
    helpers.in_place_scope(|scope| {
        for copy_share in (share_bytes..size_bytes).step_by(share_bytes).map(share) {
            scope.spawn(move |_| copy_share());
        }
        share(0)();
    });
}
