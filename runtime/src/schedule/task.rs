//! A command on its way into the stream.

use std::sync::Arc;
use std::thread::Thread;

use smallvec::SmallVec;

use super::action::{Edge, Settlement, first_failure};
use super::clock::now_ns;
use super::dispatch::{Dispatches, Stage};
use super::stream::Stream;
use super::{QueueState, Serial, record};
use crate::command::{Direction, MarkerKind, Operation, Transfer};
use crate::{Error, Event, Result, Timestamps, parallel_copy};

/// Staging a transfer up to this size costs less than waiting for its buffer to be idle.
const SMALL_TRANSFER_BYTES: u64 = 64 << 10;

pub(super) struct Task {
    operation: Operation,
    pub event: Event,
    waits: SmallVec<[Event; 2]>,
    /// Does not pass earlier commands of its queue.
    pub follows_all: bool,
    /// Later commands of its queue do not pass it.
    pub precedes_all: bool,
    profiled: bool,
    /// The last batch with an event of `waits`.
    waited_batch: Serial,
    /// How much has been recorded, in the operation's own unit.
    progress: u64,
    dispatches: Dispatches,
    /// The batch that last used a transfer's buffer when the transfer first had its turn.
    buffer_batch: Option<Serial>,
}

#[derive(PartialEq, Eq)]
enum Turn {
    Done,
    /// To be tried again when a batch has been retired, or an event has settled.
    Later,
    /// An event that it waited for has failed.
    Cancelled,
}

/// Who carries out a command.
enum Route {
    Device,
    Host,
    NotYet,
}

impl Task {
    pub fn is_profiled(operation: &Operation, queue: &QueueState) -> bool {
        (queue.options.profiling || crate::profile::is_on())
            && !matches!(operation, Operation::Marker(MarkerKind::Finish))
    }

    pub fn new(operation: Operation, event: Event, waits: &[Event], queue: &QueueState) -> Task {
        let in_order = !queue.options.out_of_order;
        let is_marker =
            matches!(operation, Operation::Marker(kind) if kind != MarkerKind::EmptyLaunch);
        Task {
            follows_all: in_order || (is_marker && waits.is_empty()),
            precedes_all: in_order || matches!(operation, Operation::Marker(MarkerKind::Barrier)),
            profiled: Task::is_profiled(&operation, queue),
            operation,
            event,
            waits: waits.iter().cloned().collect(),
            waited_batch: 0,
            progress: 0,
            dispatches: Dispatches::default(),
            buffer_batch: None,
        }
    }

    /// The first [`Task::advance`], while the caller of `enqueue` still listens. A command that
    /// cannot begin on a sound queue, as for lack of memory, is refused, and the queue carries on.
    pub fn start(
        &mut self,
        stream: &mut Stream,
        queue: &Arc<QueueState>,
        worker: &Thread,
    ) -> Result<bool> {
        match self.take_turn(stream, queue, worker) {
            Err(error)
                if self.progress == 0 && stream.check().is_ok() && queue.fault.get().is_none() =>
            {
                self.event.settle(Err(error.clone()));
                Err(error)
            }
            turn => Ok(self.conclude(turn, stream, queue)),
        }
    }

    /// Takes the command as far as it can go, and says whether the stream now has all of it.
    /// `worker` is woken when an event from outside the stream lets it go further.
    pub fn advance(
        &mut self,
        stream: &mut Stream,
        queue: &Arc<QueueState>,
        worker: &Thread,
    ) -> bool {
        let turn = self.take_turn(stream, queue, worker);
        self.conclude(turn, stream, queue)
    }

    fn take_turn(
        &mut self,
        stream: &mut Stream,
        queue: &Arc<QueueState>,
        worker: &Thread,
    ) -> Result<Turn> {
        if self.progress == 0 {
            let is_ready = self.pass_waits(worker);
            if let Some(error) = first_failure(&self.waits) {
                self.event.settle(Err(error));
                return Ok(Turn::Cancelled);
            }
            if !is_ready {
                return Ok(Turn::Later);
            }
        }
        match self.run(stream, queue) {
            Err(error) if error.is_out_of_memory() => {
                stream.reclaim_memory();
                self.run(stream, queue)
            }
            turn => turn,
        }
    }

    fn conclude(
        &mut self,
        turn: Result<Turn>,
        stream: &mut Stream,
        queue: &Arc<QueueState>,
    ) -> bool {
        let outcome = match turn {
            Ok(Turn::Later) => return false,
            Ok(Turn::Cancelled) => return true,
            Ok(Turn::Done) => Ok(()),
            Err(error) => Err(error),
        };
        // Even a command that the host has carried out completes after those it follows.
        let serial = self.waited_batch.max(queue.last_batch());
        queue.set_last_batch(serial);
        let (event, waits) = (self.event.clone(), std::mem::take(&mut self.waits));
        let inspector = match &mut self.operation {
            Operation::Launch(launch) => launch.inspector.take(),
            _ => None,
        };
        let queue = queue.clone();
        stream.settle_with(serial, Settlement { event, queue, waits, outcome, inspector });
        true
    }

    /// An event of this stream need only be recorded, since the stream keeps its order. Any other
    /// must have settled.
    fn pass_waits(&mut self, worker: &Thread) -> bool {
        let mut is_ready = true;
        for wait in self.waits.iter().filter(|wait| wait.outcome().is_none()) {
            match wait.batch().filter(|_| wait.shares_scheduler_with(&self.event)) {
                Some(serial) => self.waited_batch = self.waited_batch.max(serial),
                None => {
                    wait.unpark_when_settled(worker);
                    is_ready = false;
                }
            }
        }
        is_ready
    }

    fn run(&mut self, stream: &mut Stream, queue: &Arc<QueueState>) -> Result<Turn> {
        match (stream.check(), &self.operation) {
            // Destructors that run late in an exit often finish their queues.
            (Err(Error::Exiting), Operation::Marker(MarkerKind::Finish)) => return Ok(Turn::Done),
            (checked, _) => checked?,
        }
        if let Some(fault) = queue.fault.get() {
            return Err(fault.clone());
        }
        match self.route(stream, queue) {
            Route::NotYet => Ok(Turn::Later),
            Route::Device => self.record(stream, queue),
            Route::Host => {
                self.run_on_host();
                Ok(Turn::Done)
            }
        }
    }

    fn route(&mut self, stream: &Stream, queue: &QueueState) -> Route {
        if self.progress > 0 {
            return Route::Device;
        }
        let is_empty = is_empty(&self.operation);
        let route = match &self.operation {
            _ if is_empty => Route::Host,
            Operation::Transfer(transfer) => {
                route_transfer(transfer, &mut self.buffer_batch, stream)
            }
            _ => Route::Device,
        };
        // A command's times must come after those of the commands that it follows.
        let is_early = !stream.has_retired(self.waited_batch.max(queue.last_batch()));
        match route {
            // The host's clock sees only whole batches.
            _ if self.profiled && is_early && !stream.has_timestamps() => Route::NotYet,
            Route::Host if self.profiled && is_early && is_empty => Route::Device,
            Route::Host if self.profiled && is_early => Route::NotYet,
            route => route,
        }
    }

    fn run_on_host(&self) {
        let started = if self.profiled { now_ns() } else { 0 };
        if let Operation::Transfer(transfer) = &self.operation
            && !transfer.in_place
        {
            copy_directly(transfer);
        }
        if self.profiled {
            let ended = now_ns();
            self.event.update_timestamps(|times| {
                *times = Timestamps { submitted: started, started, ended, ..*times };
            });
        }
    }

    fn record(&mut self, stream: &mut Stream, queue: &Arc<QueueState>) -> Result<Turn> {
        let is_transfer = matches!(self.operation, Operation::Transfer(_));
        let timer = match &self.operation {
            Operation::Launch(launch) => launch.timer.clone(),
            _ => None,
        };
        let is_timed = self.profiled || timer.is_some();
        while !stream.is_saturated() {
            if is_transfer && self.progress > 0 && stream.has_enough_staged() {
                break;
            }
            match self.dispatches.stage(stream, queue) {
                Stage::Running => break,
                Stage::Finished if !is_timed => return Ok(Turn::Done),
                _ => {}
            }
            let batch = stream.open_batch()?;
            batch.steps += 1;
            queue.set_last_batch(batch.serial);
            if is_timed && self.progress == 0 {
                batch.stamp(&self.event, timer.clone(), Edge::Start)?;
            }
            let progress = &mut self.progress;
            let was_last = match &mut self.operation {
                operation if is_empty(operation) => true,
                Operation::Launch(launch) => {
                    self.dispatches.record(batch, launch, progress, queue)?
                }
                Operation::Transfer(transfer) => record::transfer(batch, transfer, progress)?,
                Operation::Copy(copy) => record::copy(batch, copy, progress),
                Operation::Fill(fill) => record::fill(batch, fill, progress)?,
                Operation::Marker(_) => true,
            };
            if was_last {
                if is_timed {
                    batch.stamp(&self.event, timer, Edge::End)?;
                }
                return Ok(Turn::Done);
            }
        }
        Ok(Turn::Later)
    }
}

fn is_empty(operation: &Operation) -> bool {
    match operation {
        Operation::Launch(_) => false,
        Operation::Transfer(transfer) => transfer.rect.size_bytes() == 0,
        Operation::Copy(copy) => copy.rect.size_bytes() == 0,
        Operation::Fill(fill) => fill.range.is_empty(),
        Operation::Marker(_) => true,
    }
}

/// Chooses between staging a transfer and copying it on the host.
fn route_transfer(
    transfer: &Transfer,
    buffer_batch: &mut Option<Serial>,
    stream: &Stream,
) -> Route {
    let is_read = transfer.direction == Direction::ToHost;
    let memory = &transfer.memory;
    // Only the uses before this turn are waited for, so that other queues cannot starve it.
    let earlier_uses_ended = stream.has_retired(*buffer_batch.get_or_insert(memory.last_batch()));
    let route = if transfer.in_place {
        if is_read && !earlier_uses_ended { Route::NotYet } else { Route::Host }
    } else if memory.host_pointer().is_none() {
        Route::Device
    } else if stream.has_retired(memory.last_batch()) {
        Route::Host
    } else if earlier_uses_ended || transfer.rect.size_bytes() <= SMALL_TRANSFER_BYTES {
        Route::Device
    } else {
        Route::NotYet
    };
    match route {
        // A staged read reaches host memory in its turn. All else would touch it now.
        Route::Device if is_read => route,
        _ if stream.will_write(&transfer.host_addresses) => Route::NotYet,
        _ => route,
    }
}

/// The device is not using the transfer's memory, and cannot start to under the scheduler's lock.
fn copy_directly(transfer: &Transfer) {
    let Some(mapped) = transfer.memory.host_pointer() else { return };
    let (from, to) = match transfer.direction {
        Direction::ToHost => (mapped.as_ptr(), transfer.host.0),
        Direction::ToDevice => (transfer.host.0, mapped.as_ptr()),
    };
    for span in transfer.rect.spans(0..transfer.rect.size_bytes()) {
        // SAFETY: The rows were checked against the buffer, and the maker of the command keeps the
        // host side valid. That may be a mapping of the same buffer, so the rows may overlap.
        unsafe {
            let row = from.add(span.source as usize);
            parallel_copy::copy(row, to.add(span.destination as usize), span.size_bytes as usize);
        }
    }
}
