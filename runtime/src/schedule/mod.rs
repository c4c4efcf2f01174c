//! Takes commands from queues to the device.
//!
//! All queues of a device feed one [`Stream`] of batches, which run in order, with barriers where
//! buffer ranges conflict. So a command can be recorded as soon as everything that it waits for has
//! been recorded. One that cannot, because it waits for a user event, for another device or for the
//! host's part of a transfer, stays in its queue's [`Backlog`].
//!
//! Whichever thread holds the lock moves things along. Threads that enqueue or wait do so
//! themselves, which saves wake-ups, and the [`Worker`] does it once they have stopped.

mod action;
mod backlog;
mod batch;
mod bundled;
pub(crate) mod clock;
mod dispatch;
mod event_pool;
pub(crate) mod exit;
mod hazards;
mod record;
mod recovery;
mod rounds;
mod scratch;
mod stream;
mod task;
mod timer;
mod wait;
mod worker;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};

use self::backlog::Backlog;
use self::clock::now_ns;
use self::event_pool::EventPool;
use self::stream::Stream;
use self::task::Task;
pub(crate) use self::timer::Timer;
use self::wait::{block_on, poll};
pub(crate) use self::worker::Worker;
use crate::command::Operation;
use crate::vulkan::Fence;
use crate::{Error, Event, QueueOptions, Result};

/// The number of a batch. Zero comes before all of them.
pub(crate) type Serial = u64;

/// A queue with a longer backlog makes its host wait, as long as the device is busy.
const MAX_BACKLOG: usize = 1024;

/// What the scheduler knows about a queue.
pub(crate) struct QueueState {
    pub options: QueueOptions,
    /// The batch that the queue's latest command completes with. Used under the scheduler's lock.
    last_batch: AtomicU64,
    /// Why the queue's results cannot be trusted any more.
    fault: OnceLock<Error>,
    /// What kernels have printed, if the options capture that.
    pub printed: Mutex<Vec<u8>>,
}

impl QueueState {
    pub fn new(options: QueueOptions) -> QueueState {
        QueueState {
            options,
            last_batch: AtomicU64::new(0),
            fault: OnceLock::new(),
            printed: Mutex::default(),
        }
    }

    fn last_batch(&self) -> Serial {
        self.last_batch.load(Ordering::Relaxed)
    }

    fn set_last_batch(&self, serial: Serial) {
        self.last_batch.store(serial, Ordering::Relaxed);
    }
}

struct State {
    stream: Stream,
    /// Only those that have tasks.
    backlogs: Vec<Backlog>,
    events: EventPool,
    is_closing: bool,
}

impl State {
    fn backlog(&self, queue: &Arc<QueueState>) -> Option<usize> {
        self.backlogs.iter().position(|backlog| Arc::ptr_eq(&backlog.queue, queue))
    }

    fn oldest_fence(&self) -> Option<Arc<Fence>> {
        self.stream.fences().next().cloned()
    }

    /// Retires finished batches and records what that lets through.
    fn advance(&mut self, worker: &Thread) {
        self.stream.retire();
        if self.backlogs.is_empty() {
            return self.stream.submit_if_due();
        }
        // One backlog's progress can unblock another's, and a failed submission unblocks all.
        let mut moved = true;
        while moved {
            moved = false;
            for backlog in &mut self.backlogs {
                moved |= backlog.advance(&mut self.stream, worker);
            }
            // These tasks may have been flushed, and those left may wait for the open batch.
            let was_working = self.stream.check().is_ok();
            self.stream.submit();
            moved |= was_working && self.stream.check().is_err();
        }
        self.backlogs.retain(|backlog| !backlog.tasks.is_empty());
    }
}

pub(crate) struct Scheduler {
    state: Mutex<State>,
    worker: OnceLock<Thread>,
    /// When a thread other than the worker last moved things along.
    attended_ns: AtomicU64,
}

impl Scheduler {
    fn worker(&self) -> &Thread {
        self.worker.wait()
    }

    pub fn enqueue(
        self: &Arc<Self>,
        queue: &Arc<QueueState>,
        operation: Operation,
        waits: &[Event],
    ) -> Result<Event> {
        waits.iter().filter(|wait| !wait.belongs_to(self)).for_each(Event::flush);
        let mut guard = self.state.lock();
        self.make_room(&mut guard, queue);
        let state = &mut *guard;
        let submitted_before = state.stream.last_submitted();
        let event = state.events.take(self, Task::is_profiled(&operation, queue));
        crate::profile::note_command(&operation, &event);
        let mut task = Task::new(operation, event.clone(), waits, queue);

        let backlog = state.backlog(queue);
        let is_held = backlog.is_some_and(|i| task.follows_all || state.backlogs[i].barriers > 0);
        if is_held || !task.start(&mut state.stream, queue, self.worker())? {
            let index = backlog.unwrap_or_else(|| {
                let tasks = VecDeque::new();
                state.backlogs.push(Backlog { queue: queue.clone(), tasks, barriers: 0 });
                state.backlogs.len() - 1
            });
            state.backlogs[index].barriers += usize::from(task.precedes_all);
            state.backlogs[index].tasks.push_back(task);
        }
        if state.stream.has_worthwhile_batch() {
            self.attend(state);
        }
        // A first task in a backlog is likely to be waited for next, which needs no worker.
        if backlog.is_some() || state.stream.last_submitted() > submitted_before {
            self.worker().unpark();
        }
        Ok(event)
    }

    /// Waits while the device is far behind.
    fn make_room(&self, state: &mut MutexGuard<State>, queue: &Arc<QueueState>) {
        let is_far_behind = |state: &State| {
            let tasks = state.backlog(queue).map_or(0, |index| state.backlogs[index].tasks.len());
            state.stream.is_saturated() || tasks > MAX_BACKLOG
        };
        while is_far_behind(state)
            && let Some(fence) = state.oldest_fence()
        {
            MutexGuard::unlocked(state, || block_on(fence));
            self.attend(state);
            self.worker().unpark();
        }
    }

    /// Submits what has been recorded, and leaves the rest to the worker.
    pub fn flush(&self) {
        let mut state = self.state.lock();
        state.stream.submit();
        self.hand_over(&state);
    }

    /// Flushes as much as `event` needs.
    pub fn flush_for(&self, event: &Event) {
        let mut state = self.state.lock();
        self.push_towards(&mut state, event);
        self.hand_over(&state);
    }

    /// Moves things along until `event` has settled, or only the worker can do more.
    pub fn drive_until(&self, event: &Event) {
        let mut state = self.state.lock();
        let mut progress = (Instant::now(), state.stream.last_retired());
        self.push_towards(&mut state, event);
        while event.outcome().is_none()
            && let Some(fence) = state.oldest_fence()
        {
            state.stream.prepare_next_batch();
            if progress.1 != state.stream.last_retired() {
                progress = (Instant::now(), state.stream.last_retired());
            }
            MutexGuard::unlocked(&mut state, || poll(fence, progress.0));
            self.push_towards(&mut state, event);
        }
        self.hand_over(&state);
    }

    fn push_towards(&self, state: &mut State, event: &Event) {
        if event.batch().is_some_and(|serial| !state.stream.has_submitted(serial)) {
            state.stream.submit();
        }
        self.attend(state);
    }

    /// Does the worker's job, which keeps that away from the lock for a while.
    fn attend(&self, state: &mut State) {
        state.advance(self.worker());
        self.attended_ns.store(now_ns(), Ordering::Relaxed);
    }

    fn hand_over(&self, state: &State) {
        if state.stream.fences().next().is_some() || !state.backlogs.is_empty() {
            self.worker().unpark();
        }
    }

    /// Stops the device for an exit, unless another thread keeps it locked until the deadline.
    fn stop(&self, deadline: Instant) {
        if let Some(mut state) = self.state.try_lock_until(deadline) {
            state.stream.fail(Error::Exiting);
        }
    }
}
