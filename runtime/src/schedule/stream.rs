//! The sequence of batches that a device runs.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::action::{Action, Settlement};
use super::batch::Batch;
use super::clock::Clock;
use super::{Serial, exit};
use crate::buffer::intersect;
use crate::log::log;
use crate::vulkan::{Fence, Gpu};
use crate::{Error, Result};

/// Bounds the memory of a host that enqueues faster than the device runs.
const MAX_IN_FLIGHT: usize = 32;

/// With fewer batches than this, the device may run dry before the host notices.
const ENOUGH_IN_FLIGHT: usize = 2;

/// So many batches of a transfer keep both the host's copying and the device's busy.
const ENOUGH_STAGED: usize = 4;

/// How long a driver without memory is asked again whether the device is idle.
const PATIENCE: Duration = Duration::from_secs(1);

/// Batches are numbered from one: first the retired, then those in flight, then the open one.
pub(super) struct Stream {
    gpu: Arc<Gpu>,
    retired: Serial,
    in_flight: VecDeque<Batch>,
    open: Option<Batch>,
    /// Retired, and not yet reset.
    spare: Vec<Batch>,
    /// Reset while the host had nothing better to do.
    ready: Option<Batch>,
    clock: Clock,
    /// Why the device can run nothing more.
    failure: Option<Error>,
}

impl Stream {
    pub fn new(gpu: &Arc<Gpu>) -> Stream {
        Stream {
            gpu: gpu.clone(),
            retired: 0,
            in_flight: VecDeque::new(),
            open: None,
            spare: Vec::new(),
            ready: None,
            clock: Clock::default(),
            failure: None,
        }
    }

    pub fn has_retired(&self, serial: Serial) -> bool {
        serial <= self.retired
    }

    pub fn last_retired(&self) -> Serial {
        self.retired
    }

    pub fn last_submitted(&self) -> Serial {
        self.retired + self.in_flight.len() as u64
    }

    pub fn has_submitted(&self, serial: Serial) -> bool {
        serial <= self.last_submitted()
    }

    pub fn is_saturated(&self) -> bool {
        self.in_flight.len() >= MAX_IN_FLIGHT
    }

    /// Whether a transfer that has begun should wait, rather than take more staging memory.
    pub fn has_enough_staged(&self) -> bool {
        self.in_flight.len() >= ENOUGH_STAGED
    }

    fn is_hungry(&self) -> bool {
        self.in_flight.len() < ENOUGH_IN_FLIGHT
    }

    /// The fences of the batches in flight, oldest first.
    pub fn fences(&self) -> impl Iterator<Item = &Arc<Fence>> {
        self.in_flight.iter().map(|batch| &batch.fence)
    }

    /// Fails if the device can run nothing more.
    pub fn check(&mut self) -> Result<()> {
        if exit::has_begun() {
            self.fail(Error::Exiting);
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The batch to record into, which is not full.
    pub fn open_batch(&mut self) -> Result<&mut Batch> {
        if self.open.as_ref().is_some_and(Batch::is_full) {
            self.submit();
        }
        self.check()?;
        let batch = match self.open.take() {
            Some(batch) => batch,
            None => {
                let mut batch = self.take_ready_batch()?;
                batch.begin(self.last_submitted() + 1, !self.in_flight.is_empty());
                batch
            }
        };
        Ok(self.open.insert(batch))
    }

    fn take_ready_batch(&mut self) -> Result<Batch> {
        if let Some(batch) = self.ready.take() {
            return Ok(batch);
        }
        // Making a fence can take as long as a hundred launches, so batches keep theirs.
        let spare = self.spare.iter_mut().rposition(Batch::can_be_reset);
        let mut batch =
            spare.map_or_else(|| Batch::new(&self.gpu), |i| Ok(self.spare.remove(i)))?;
        batch.reset()?;
        Ok(batch)
    }

    /// Does now what the next command would have to. An error is left for that to meet.
    pub fn prepare_next_batch(&mut self) {
        // A program that waits only once has no use for a second batch.
        if self.retired > 1 && self.check().is_ok() {
            self.ready = self.take_ready_batch().ok();
        }
    }

    /// Gives the open batch to the device.
    pub fn submit(&mut self) {
        if self.check().is_ok()
            && let Some(mut batch) = self.open.take()
        {
            let submitted = batch.submit();
            self.in_flight.push_back(batch);
            submitted.unwrap_or_else(|error| self.fail(error));
        }
    }

    /// Whether the open batch has enough to do to be submitted without a flush.
    pub fn has_worthwhile_batch(&self) -> bool {
        let is_busy = !self.in_flight.is_empty();
        self.open.as_ref().is_some_and(|batch| batch.is_full() || batch.is_worthwhile(is_busy))
    }

    /// Submits the open batch if it is full, or if the device could use it.
    pub fn submit_if_due(&mut self) {
        let is_full = self.open.as_ref().is_some_and(Batch::is_full);
        if is_full || (self.has_worthwhile_batch() && self.is_hungry()) {
            self.submit();
        }
    }

    /// Settles a command's event with a batch, or now if that has been retired.
    pub fn settle_with(&mut self, serial: Serial, settlement: Settlement) {
        if self.has_retired(serial) {
            return settlement.settle();
        }
        let index = (serial - self.retired - 1) as usize;
        let batch = self.in_flight.get_mut(index).or(self.open.as_mut());
        settlement.event.set_batch(serial);
        batch.expect("the serial is of a batch").actions.push(Action::Settle(settlement));
    }

    /// Whether a staged read has yet to write to these host addresses.
    pub fn will_write(&self, addresses: &Range<usize>) -> bool {
        let batches = self.in_flight.iter().chain(&self.open);
        batches.flat_map(|batch| &batch.host_writes).any(|range| intersect(range, addresses))
    }

    /// Retires the batches that the device has finished.
    pub fn retire(&mut self) {
        if let Err(error) = self.try_retire() {
            self.fail(error);
        }
    }

    fn try_retire(&mut self) -> Result<()> {
        loop {
            self.check()?;
            let Some(batch) = self.in_flight.front_mut() else { return Ok(()) };
            if !batch.fence.is_signalled()? {
                return Ok(());
            }
            batch.retire(&mut self.clock)?;
            self.retired = batch.serial;
            self.spare.extend(self.in_flight.pop_front());
        }
    }

    /// Runs and retires all that is recorded, which frees the buffers that only commands still
    /// hold, and gives up the memory that is kept for later batches.
    pub fn reclaim_memory(&mut self) {
        self.submit();
        if self.check().is_ok() {
            self.wait_until_idle();
            self.retire();
            self.free_idle_memory();
        }
    }

    fn wait_until_idle(&self) {
        // SAFETY: The scheduler's lock guards the queue.
        let wait = || unsafe { self.gpu.raw.queue_wait_idle(self.gpu.queue) }.map_err(Error::from);
        // A lost device has stopped, but one that lacks the memory to wait may not have.
        let deadline = Instant::now() + PATIENCE;
        while wait().is_err_and(|error| error.is_out_of_memory()) && Instant::now() < deadline {
            std::thread::sleep(PATIENCE / 100);
        }
    }

    fn free_idle_memory(&mut self) {
        self.spare.clear();
        self.ready = None;
        self.gpu.allocator.lock().free_spares();
    }

    pub fn has_timestamps(&self) -> bool {
        self.gpu.info.timestamp_period_ns.is_some()
    }

    /// Fails every recorded command, and all to come.
    pub fn fail(&mut self, error: Error) {
        if self.failure.is_some() {
            return;
        }
        if let Some(deadline) = exit::deadline() {
            if let Some(last) = self.in_flight.back() {
                last.fence.wait(deadline.saturating_duration_since(Instant::now()));
            }
            // A thread that blocks on a fence must be out of the driver too.
            drop(self.gpu.blocker.try_lock_until(deadline));
        } else {
            log!("the device has failed: {error}");
            self.wait_until_idle();
            self.free_idle_memory();
        }
        for batch in self.in_flight.drain(..).chain(self.open.take()) {
            self.retired = batch.serial;
            batch.abandon(&error);
        }
        self.failure = Some(error);
    }
}
