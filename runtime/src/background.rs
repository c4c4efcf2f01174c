//! Threads that run jobs in order, outside every lock of the runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use crate::log::log;
use crate::schedule::exit;
use crate::{Error, Result};

pub(crate) type Job = Box<dyn FnOnce() + Send>;

/// Runs users' callbacks.
pub(crate) static CALLBACKS: Background = Background::new("oclc callbacks");

/// Compiles variants, and tidies the disk cache.
pub(crate) static CHORES: Background = Background::new("oclc chores");

/// A thread that starts with its first job, unless it is started earlier.
pub(crate) struct Background {
    name: &'static str,
    jobs: Mutex<Option<Sender<Job>>>,
}

impl Background {
    const fn new(name: &'static str) -> Background {
        Background { name, jobs: Mutex::new(None) }
    }

    pub fn run_soon(&self, job: Job) {
        // Dropping what a job captured could call back into the runtime, whose lock may be held.
        match self.sender() {
            Ok(sender) => std::mem::forget(sender.send(job)),
            Err(_) => std::mem::forget(job),
        }
    }

    /// After this has succeeded, no job is lost for lack of a thread.
    pub fn start(&self) -> Result<()> {
        self.sender().map(drop)
    }

    fn sender(&self) -> Result<MappedMutexGuard<'_, Sender<Job>>> {
        let mut jobs = self.jobs.lock();
        let sender = jobs.take().map_or_else(|| self.spawn(), Ok)?;
        Ok(MutexGuard::map(jobs, |jobs| jobs.insert(sender)))
    }

    fn spawn(&self) -> Result<Sender<Job>> {
        let (sender, receiver) = channel::<Job>();
        let run = move || {
            for job in receiver.iter().take_while(|_| !exit::has_begun()) {
                // The panic has been reported, and must not cost the other jobs their turn.
                let _ = catch_unwind(AssertUnwindSafe(job));
            }
        };
        std::thread::Builder::new().name(self.name.into()).spawn(run).map_err(|error| {
            log!("cannot start the thread `{}`: {error}", self.name);
            Error::OutOfHostMemory
        })?;
        Ok(sender)
    }
}
