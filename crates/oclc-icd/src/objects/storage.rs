//! The bytes of a memory object, on each device of its context.
//!
//! A device gets its replica when it first needs one. In the order that commands are enqueued, a
//! replica that is out of date is brought up to date through the host before it is used, and a
//! write outdates all others. With one device there is nothing to keep track of.

use std::sync::{Arc, OnceLock};

use oclc_runtime::{Command, Event, MapAccess, Mapping, Placement, RawBuffer, Rect, Result};
use parking_lot::Mutex;

use super::Context;
use super::destructors::Destructors;
use super::uses::Uses;
use crate::boundary::Shared;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

pub struct Storage {
    context: Shared<Context>,
    size_bytes: u64,
    placement: Placement,
    replicas: Vec<OnceLock<RawBuffer>>,
    states: Mutex<Vec<ReplicaState>>,
    /// These run once no command uses a replica.
    pub destructors: Destructors,
}

#[derive(Default)]
struct ReplicaState {
    is_current: bool,
    /// The copy that makes the replica current.
    arrival: Option<Event>,
    uses: Uses,
}

impl Storage {
    /// Holds `contents` or zeros, on the first device that has room for them.
    pub fn new(
        context: Shared<Context>,
        size_bytes: u64,
        placement: Placement,
        contents: Option<&[u8]>,
    ) -> Result<Storage> {
        let devices = &context.opened;
        let fits = devices.iter().position(|d| d.info().limits.max_buffer_bytes >= size_bytes);
        let first = fits.unwrap_or(0);
        let mut replicas = vec![OnceLock::new(); devices.len()];
        let mut states: Vec<_> = devices.iter().map(|_| ReplicaState::default()).collect();
        if let Some(contents) = contents {
            replicas[first] = devices[first].raw_buffer_from(contents, placement)?.into();
            states[first].is_current = true;
        } else if !context.spans_devices() {
            replicas[first] = devices[first].raw_buffer(size_bytes, placement)?.into();
        }
        let (states, destructors) = (Mutex::new(states), Destructors::default());
        Ok(Storage { context, size_bytes, placement, replicas, states, destructors })
    }

    pub fn size_bytes(&self) -> u64 {
        self.size_bytes
    }

    pub fn replica(&self, device: usize) -> Result<&RawBuffer> {
        if let Some(replica) = self.replicas[device].get() {
            return Ok(replica);
        }
        let replica = self.context.opened[device].raw_buffer(self.size_bytes, self.placement)?;
        Ok(self.replicas[device].get_or_init(|| replica))
    }

    /// Makes a replica current for the next command, which must wait for the event.
    pub fn bring_to(&self, device: usize, access: Access) -> Result<Option<Event>> {
        let mut states = self.states.lock();
        if !states[device].is_current
            && let Some(source) = states.iter().position(|state| state.is_current)
        {
            let idle = [source, device].map(|replica| states[replica].uses.end());
            let arrival = self.copy(source, device, &idle)?;
            states[source].uses.record(&arrival);
            states[device].uses.record(&arrival);
            states[device].arrival = Some(arrival);
        }
        if access == Access::Write {
            states.iter_mut().for_each(|state| state.is_current = false);
        }
        states[device].is_current = true;
        Ok(states[device].arrival.clone())
    }

    pub fn record_use(&self, device: usize, event: &Event) {
        self.states.lock()[device].uses.record(event);
    }

    fn copy(&self, source: usize, destination: usize, after: &[Event]) -> Result<Event> {
        let devices = &self.context.opened;
        let mapping = Mapping::new(self.replica(source)?, 0..self.size_bytes, MapAccess::Read)?;
        let everything = Rect::linear(0, 0, self.size_bytes);
        // SAFETY: The command waits for the mapping, which is kept until it has finished.
        let write =
            unsafe { Command::write(mapping.as_ptr(), self.replica(destination)?, everything) }?;
        let mapped = devices[source].queue().enqueue(mapping.map(), after)?;
        let written = devices[destination].queue().enqueue(write, &[mapped])?;
        written.on_complete(move |_| drop(mapping));
        Ok(written)
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if self.destructors.is_empty() {
            return;
        }
        // The context's own destructors come after those of its objects.
        let last = Arc::new((std::mem::take(&mut self.destructors), self.context.clone()));
        let replicas: Vec<_> = self.replicas.iter_mut().filter_map(OnceLock::take).collect();
        for replica in &replicas {
            let last = last.clone();
            replica.on_release(move || drop(last));
        }
        // Commands that were never flushed would keep the replicas.
        self.context.opened.iter().for_each(|device| device.queue().flush());
    }
}
