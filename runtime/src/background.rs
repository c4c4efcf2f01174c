//! Threads that run jobs in order, outside every lock of the runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};

use crate::log::log;
use crate::schedule::exit;

pub(crate) type Job = Box<dyn FnOnce() + Send>;

/// Runs users' callbacks.
pub(crate) static CALLBACKS: Background = Background::new("oclc callbacks");

/// Compiles variants, and tidies the disk cache.
pub(crate) static CHORES: Background = Background::new("oclc chores");

/// A thread that starts with its first job.
pub(crate) struct Background {
    name: &'static str,
    jobs: OnceLock<Sender<Job>>,
}

impl Background {
    const fn new(name: &'static str) -> Background {
        Background { name, jobs: OnceLock::new() }
    }

    pub fn run_soon(&self, job: Job) {
        if let Err(unsent) = self.jobs.get_or_init(|| self.start()).send(job) {
            // Dropping what it captured could call back into the runtime, whose lock may be held.
            std::mem::forget(unsent);
        }
    }

    fn start(&self) -> Sender<Job> {
        let (sender, receiver) = channel::<Job>();
        let run = move || {
            for job in receiver.iter().take_while(|_| !exit::has_begun()) {
                // The panic has been reported, and must not cost the other jobs their turn.
                let _ = catch_unwind(AssertUnwindSafe(job));
            }
        };
        if let Err(error) = std::thread::Builder::new().name(self.name.into()).spawn(run) {
            log!("cannot start the thread `{}`: {error}", self.name);
        }
        sender
    }
}
