//! Lets a process exit while devices are still working.
//!
//! `exit` runs the driver's destructors while other threads go on. So a handler, which runs before
//! those because it was registered after them, waits briefly for the devices and then keeps the
//! runtime away from the driver, and from host memory that may be gone.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Scheduler;

/// A kernel that never ends must not keep the process alive.
const PATIENCE: Duration = Duration::from_secs(2);

/// Nor must a driver's compiler, but destroying it while it runs would crash.
const COMPILER_PATIENCE: Duration = Duration::from_secs(20);

static COMPILING: Mutex<()> = Mutex::new(());
static DEADLINE: OnceLock<Instant> = OnceLock::new();
static SCHEDULERS: Mutex<Vec<Weak<Scheduler>>> = Mutex::new(Vec::new());
/// A forked child inherits the handler, but none of the threads.
static OWNING_PROCESS: AtomicU32 = AtomicU32::new(0);

pub(crate) fn has_begun() -> bool {
    deadline().is_some()
}

/// Holds back an exit while the background thread is in the driver, unless one has begun.
#[cfg(feature = "compiler")]
pub(crate) fn delay() -> Option<impl Sized> {
    Some(COMPILING.lock()).filter(|_| !has_begun())
}

/// When an exit that has begun stops waiting for devices.
pub(super) fn deadline() -> Option<Instant> {
    DEADLINE.get().copied()
}

pub(super) fn watch(scheduler: &Arc<Scheduler>) {
    let mut schedulers = SCHEDULERS.lock();
    schedulers.retain(|scheduler| scheduler.strong_count() > 0);
    schedulers.push(Arc::downgrade(scheduler));
    OWNING_PROCESS.store(std::process::id(), Ordering::Relaxed);
    register_handler();
}

/// Puts the handler ahead of the destructors that drivers have registered so far.
pub(crate) fn register_handler() {
    // SAFETY: The handler does not unwind, and may run any number of times.
    unsafe { libc::atexit(stop_devices) };
}

extern "C" fn stop_devices() {
    let is_owner = OWNING_PROCESS.load(Ordering::Relaxed) == std::process::id();
    let deadline = Instant::now() + PATIENCE;
    if DEADLINE.set(deadline).is_err() || !is_owner {
        return;
    }
    let schedulers = std::mem::take(&mut *SCHEDULERS.lock());
    for scheduler in schedulers.iter().filter_map(Weak::upgrade) {
        scheduler.stop(deadline);
    }
    drop(COMPILING.try_lock_for(COMPILER_PATIENCE));
}
