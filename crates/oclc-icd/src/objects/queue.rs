//! Command queues, and the way of a command into one.

use oclc_runtime::{self as runtime, Command, QueueOptions, RawBuffer};
use opencl_sys::*;
use parking_lot::RwLock;
use smallvec::SmallVec;

use super::{Access, Context, Event, Memory};
use crate::boundary::{Object, Out, Shared};
use crate::error::{Result, ensure};

pub struct Queue {
    pub context: Shared<Context>,
    pub device: usize,
    /// As the application gave them.
    pub properties: Vec<cl_queue_properties>,
    /// Only `clSetCommandQueueProperty` replaces it.
    queue: RwLock<runtime::Queue>,
}

fn options(flags: cl_command_queue_properties) -> QueueOptions {
    QueueOptions {
        profiling: flags & CL_QUEUE_PROFILING_ENABLE != 0,
        out_of_order: flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
        ..QueueOptions::default()
    }
}

impl Queue {
    pub const SUPPORTED_FLAGS: cl_command_queue_properties =
        CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    pub fn new(
        context: &Object<Context>,
        device: usize,
        flags: cl_command_queue_properties,
        properties: &[cl_queue_properties],
    ) -> Queue {
        let queue = RwLock::new(context.opened[device].queue_with(options(flags)));
        Queue { context: context.share(), device, properties: properties.to_vec(), queue }
    }

    fn current(&self) -> runtime::Queue {
        self.queue.read().clone()
    }

    pub fn flags(&self) -> cl_command_queue_properties {
        let options = self.current().options();
        (u64::from(options.profiling) * CL_QUEUE_PROFILING_ENABLE)
            | (u64::from(options.out_of_order) * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    }

    /// Later commands follow these flags, and start after all earlier ones.
    pub fn set_flags(&self, flags: cl_command_queue_properties) -> Result {
        let mut queue = self.queue.write();
        let next = queue.device().queue_with(options(flags));
        let earlier = queue.enqueue(Command::marker(), &[]);
        let linked = earlier.and_then(|earlier| next.enqueue(Command::barrier(), &[earlier]));
        *queue = next;
        drop(queue);
        linked.map(drop).map_err(|error| self.context.report(error))
    }

    pub fn flush(&self) {
        self.queue.read().flush();
    }

    pub fn finish(&self) -> Result {
        self.current().finish().map_err(|error| self.context.report(error))
    }
}

/// A call of `clEnqueue...` while its command is being made.
pub struct Submission<'a> {
    pub queue: &'a Object<Queue>,
    waits: SmallVec<[runtime::Event; 4]>,
    event: Out<cl_event>,
    is_blocking: bool,
    /// The objects of the command that keep a record of their uses.
    tracked: Vec<(Shared<Memory>, Access)>,
}

impl<'a> Submission<'a> {
    pub fn new(queue: &'a Object<Queue>, event: Out<cl_event>) -> Self {
        Submission { queue, waits: SmallVec::new(), event, is_blocking: false, tracked: Vec::new() }
    }

    pub fn blocking(self, is_blocking: cl_bool) -> Self {
        Submission { is_blocking: is_blocking != CL_FALSE, ..self }
    }

    pub fn wait_for(&mut self, event: &Event) -> Result {
        ensure(event.context().is(&self.queue.context), CL_INVALID_CONTEXT)?;
        self.waits.push(event.event.clone());
        Ok(())
    }

    /// The buffer through which the command reaches a memory object.
    pub fn buffer(&mut self, memory: &Object<Memory>, access: Access) -> Result<RawBuffer> {
        ensure(memory.context.is(&self.queue.context), CL_INVALID_CONTEXT)?;
        if memory.tracks_uses() {
            self.tracked.push((memory.share(), access));
        }
        self.check(memory.buffer(self.queue.device))
    }

    /// Reports an error of the runtime.
    pub fn check<T>(&self, result: runtime::Result<T>) -> Result<T> {
        result.map_err(|error| self.queue.context.report(error))
    }

    /// Enqueues the command, unless making it failed.
    pub fn run(mut self, kind: cl_command_type, command: runtime::Result<Command>) -> Result {
        let event = command.and_then(|command| self.enqueue(command));
        let event = self.check(event)?;
        if self.is_blocking {
            self.check(event.wait())?;
        }
        if self.event.is_wanted() {
            self.event.set(Object::new(Event::of_command(self.queue, kind, event)).retain());
        }
        Ok(())
    }

    fn enqueue(&mut self, command: Command) -> runtime::Result<runtime::Event> {
        let Queue { context, device, queue, .. } = &**self.queue;
        let _order = context.spans_devices().then(|| context.migration.lock());
        for (memory, access) in &self.tracked {
            self.waits.extend(memory.bring_to(*device, *access)?);
        }
        let event = queue.read().enqueue(command, &self.waits)?;
        for (memory, _) in &self.tracked {
            memory.record_use(*device, &event);
        }
        Ok(event)
    }
}
