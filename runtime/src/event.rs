//! Events: the outcomes of commands, and of work that the host does.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::Thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::background::CALLBACKS;
use crate::schedule::{Scheduler, Serial};
use crate::{Error, Result, now_ns};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The command waits on the host, or the user event has not been set.
    Queued,
    /// The command is with the device.
    Submitted,
    Complete,
    Failed(Error),
}

/// When a command passed each stage, in nanoseconds on the clock of [`now_ns`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timestamps {
    pub queued: u64,
    pub submitted: u64,
    pub started: u64,
    pub ended: u64,
}

impl Timestamps {
    /// How long the command ran, as the device measured it.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.ended - self.started)
    }
}

/// Something that will complete or fail. Dropping an event does not cancel its command.
#[derive(Clone)]
pub struct Event(Arc<EventInner>);

type OutcomeCallback = Box<dyn FnOnce(Result<()>) + Send>;

struct EventInner {
    /// Dangling for a user event.
    scheduler: Weak<Scheduler>,
    /// The batch that the event completes with; zero until that is known.
    batch: AtomicU64,
    outcome: OnceLock<Result<()>>,
    details: Mutex<Details>,
}

impl EventInner {
    fn new(scheduler: Weak<Scheduler>, profiling: bool) -> EventInner {
        let timestamps = profiling.then(|| Timestamps { queued: now_ns(), ..Default::default() });
        EventInner {
            scheduler,
            batch: AtomicU64::new(0),
            outcome: OnceLock::new(),
            details: Mutex::new(Details { timestamps, ..Details::default() }),
        }
    }
}

#[derive(Default)]
struct Details {
    timestamps: Option<Timestamps>,
    callbacks: Vec<OutcomeCallback>,
    sleepers: Vec<Thread>,
}

impl Event {
    /// Waits until the event has completed or failed.
    pub fn wait(&self) -> Result<()> {
        if let Some(scheduler) = self.scheduler_if_unsettled() {
            scheduler.drive_until(self);
        }
        self.0.outcome.wait().clone()
    }

    /// How far the event is. This flushes its command, so that polling makes progress.
    pub fn status(&self) -> Status {
        self.flush();
        match self.outcome() {
            Some(Ok(())) => Status::Complete,
            Some(Err(error)) => Status::Failed(error.clone()),
            None if self.batch().is_some() => Status::Submitted,
            None => Status::Queued,
        }
    }

    /// Whether the event has completed or failed. Unlike [`Event::status`], this does not flush.
    pub fn is_settled(&self) -> bool {
        self.outcome().is_some()
    }

    /// The command's times, once it has completed on a queue with
    /// [`profiling`](crate::QueueOptions::profiling).
    pub fn timestamps(&self) -> Option<Timestamps> {
        self.outcome()?.as_ref().ok()?;
        self.0.details.lock().timestamps
    }

    /// Calls `callback` with the outcome, on the runtime's callback thread. It may enqueue
    /// commands; other callbacks wait while it runs.
    pub fn on_complete(&self, callback: impl FnOnce(Result<()>) + Send + 'static) {
        let mut details = self.0.details.lock();
        match self.outcome().cloned() {
            Some(outcome) => CALLBACKS.run_soon(Box::new(move || callback(outcome))),
            None => details.callbacks.push(Box::new(callback)),
        }
        drop(details);
        self.flush();
    }

    pub(crate) fn new(scheduler: Weak<Scheduler>, profiling: bool) -> Event {
        Event(Arc::new(EventInner::new(scheduler, profiling)))
    }

    /// Makes a new event in this one's memory, unless someone else still has this one.
    pub(crate) fn renew(mut self, profiling: bool) -> Option<Event> {
        let inner = Arc::get_mut(&mut self.0)?;
        *inner = EventInner::new(std::mem::take(&mut inner.scheduler), profiling);
        Some(self)
    }

    fn scheduler_if_unsettled(&self) -> Option<Arc<Scheduler>> {
        self.outcome().is_none().then(|| self.0.scheduler.upgrade())?
    }

    pub(crate) fn flush(&self) {
        if let Some(scheduler) = self.scheduler_if_unsettled() {
            scheduler.flush_for(self);
        }
    }

    pub(crate) fn belongs_to(&self, scheduler: &Scheduler) -> bool {
        std::ptr::eq(self.0.scheduler.as_ptr(), scheduler)
    }

    pub(crate) fn shares_scheduler_with(&self, other: &Event) -> bool {
        self.0.scheduler.ptr_eq(&other.0.scheduler)
    }

    pub(crate) fn outcome(&self) -> Option<&Result<()>> {
        self.0.outcome.get()
    }

    pub(crate) fn batch(&self) -> Option<Serial> {
        Some(self.0.batch.load(Ordering::Relaxed)).filter(|&serial| serial != 0)
    }

    pub(crate) fn set_batch(&self, serial: Serial) {
        self.0.batch.store(serial, Ordering::Relaxed);
    }

    pub(crate) fn update_timestamps(&self, update: impl FnOnce(&mut Timestamps)) {
        self.0.details.lock().timestamps.as_mut().map(update);
    }

    /// Unparks `thread` when the event settles, which may be now.
    pub(crate) fn unpark_when_settled(&self, thread: &Thread) {
        let mut details = self.0.details.lock();
        if self.outcome().is_some() {
            thread.unpark();
        } else if details.sleepers.iter().all(|t| t.id() != thread.id()) {
            details.sleepers.push(thread.clone());
        }
    }

    /// Sets the outcome, unless there is one.
    pub(crate) fn settle(&self, outcome: Result<()>) {
        let mut details = self.0.details.lock();
        let outcome = self.0.outcome.get_or_init(|| outcome);
        for thread in details.sleepers.drain(..) {
            thread.unpark();
        }
        for callback in details.callbacks.drain(..) {
            let outcome = outcome.clone();
            CALLBACKS.run_soon(Box::new(move || callback(outcome)));
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Event").field(&self.outcome()).finish()
    }
}

/// An event that the host completes. Dropping it before that fails it with [`Error::Abandoned`].
#[derive(Debug)]
pub struct UserEvent(Event);

impl UserEvent {
    pub fn new() -> UserEvent {
        UserEvent(Event::new(Weak::new(), false))
    }

    /// The event, for wait lists.
    pub fn event(&self) -> Event {
        self.0.clone()
    }

    pub fn complete(self) {
        self.0.settle(Ok(()));
    }

    /// Fails the event with [`Error::User`]. Commands that wait for it fail without running.
    pub fn fail(self, code: i32) {
        self.0.settle(Err(Error::User(code)));
    }
}

impl Default for UserEvent {
    fn default() -> Self {
        UserEvent::new()
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        self.0.settle(Err(Error::Abandoned));
    }
}
