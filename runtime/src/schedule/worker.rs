//! The thread that moves a device's work along when no other does.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::clock::now_ns;
use super::event_pool::EventPool;
use super::stream::Stream;
use super::wait::block_on;
use super::{Scheduler, State, exit};
use crate::background::CALLBACKS;
use crate::vulkan::Gpu;
use crate::{Error, Result};

/// How long the worker stands back after another thread has done its job. Taking the lock from a
/// thread that is enqueuing would cost that the time of several launches.
const RESERVE: Duration = Duration::from_micros(150);

/// Dropping it finishes the work that can be finished.
pub(crate) struct Worker {
    scheduler: Arc<Scheduler>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(gpu: &Arc<Gpu>) -> Result<Worker> {
        // Some waits end only through a callback.
        CALLBACKS.start()?;
        let state = State {
            stream: Stream::new(gpu),
            backlogs: Vec::new(),
            events: EventPool::default(),
            is_closing: false,
        };
        let scheduler = Arc::new(Scheduler {
            state: Mutex::new(state),
            worker: OnceLock::new(),
            attended_ns: 0.into(),
        });
        let (shared, shared_gpu) = (scheduler.clone(), gpu.clone());
        let thread = thread::Builder::new()
            .name("oclc worker".into())
            .spawn(move || shared.work(&shared_gpu))
            .map_err(|_| Error::OutOfHostMemory)?;
        scheduler.worker.get_or_init(|| thread.thread().clone());
        gpu.allocator.lock().tidier = Some(thread.thread().clone());
        exit::watch(&scheduler);
        Ok(Worker { scheduler, thread: Some(thread) })
    }

    pub fn scheduler(&self) -> &Arc<Scheduler> {
        &self.scheduler
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if exit::has_begun() {
            return;
        }
        self.scheduler.state.lock().is_closing = true;
        self.scheduler.worker().unpark();
        if let Some(thread) = self.thread.take() {
            // A panic of the worker has been reported already.
            let _ = thread.join();
        }
    }
}

impl Scheduler {
    fn work(&self, gpu: &Gpu) {
        let mut state = self.state.lock();
        loop {
            state.advance(self.worker());
            if state.is_closing {
                state.stream.submit();
            }
            let fence = state.oldest_fence();
            if fence.is_none() && state.is_closing {
                break;
            }
            // Under the lock, so that an exit waits for it.
            let next_tidying = gpu.allocator.lock().tidy();
            MutexGuard::unlocked(&mut state, || {
                match (fence, next_tidying) {
                    (Some(fence), _) => block_on(fence),
                    (None, Some(time)) => thread::park_timeout(time),
                    (None, None) => thread::park(),
                }
                self.stand_back();
            });
        }
        for task in state.backlogs.drain(..).flat_map(|backlog| backlog.tasks) {
            task.event.settle(Err(Error::Abandoned));
        }
    }

    fn stand_back(&self) {
        let unattended = || now_ns().saturating_sub(self.attended_ns.load(Ordering::Relaxed));
        while Duration::from_nanos(unattended()) < RESERVE {
            thread::sleep(RESERVE);
        }
    }
}
