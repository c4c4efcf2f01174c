//! Command queues.

use std::sync::Arc;

use crate::buffer::bytes_of;
use crate::command::{MarkerKind, Operation};
use crate::schedule::QueueState;
use crate::{
    Arg, Buffer, Command, Device, Element, Error, Event, Kernel, NdRange, RawBuffer, Rect, Result,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueOptions {
    /// Gives each event its [`Timestamps`](crate::Timestamps). Commands then do not overlap.
    pub profiling: bool,
    /// Lets a command pass earlier ones that still wait for events.
    pub out_of_order: bool,
    /// Keeps what kernels print for [`Queue::take_printed`], instead of writing it to standard output.
    pub capture_printf: bool,
}

/// A sequence of commands for a device.
///
/// Commands gather in batches, which go to the device when they are full, on [`Queue::flush`], and
/// when anything waits for one of them. After a driver has cut a loop short ([`Error::LoopCap`]), every
/// later command of the queue fails with that error; the device and its other queues carry on.
#[derive(Clone)]
pub struct Queue {
    inner: Arc<QueueInner>,
}

struct QueueInner {
    device: Device,
    state: Arc<QueueState>,
}

impl Queue {
    pub(crate) fn new(device: &Device, options: QueueOptions) -> Queue {
        let state = Arc::new(QueueState::new(options));
        Queue { inner: Arc::new(QueueInner { device: device.clone(), state }) }
    }

    pub fn device(&self) -> &Device {
        &self.inner.device
    }

    pub fn options(&self) -> QueueOptions {
        self.inner.state.options
    }

    /// Adds a command that starts after the events in `wait_for`, which may come from any queue
    /// of any device. If one of them fails, so does the command.
    pub fn enqueue(&self, command: Command, wait_for: &[Event]) -> Result<Event> {
        if !command.belongs_to(self.device().gpu()) {
            return Err(Error::WrongDevice);
        }
        self.device().scheduler().enqueue(&self.inner.state, command.0, wait_for)
    }

    /// Runs `kernel` over `range` with checks, and waits for it. If the kernel has a fault, the
    /// error is [`Error::Fault`], and the queue carries on. [`Command::launch`] does not wait.
    pub fn launch(
        &self,
        kernel: &Kernel,
        range: impl Into<NdRange>,
        arguments: &[Arg],
    ) -> Result<Event> {
        let event = self.enqueue(Command::launch(kernel, range, arguments)?, &[])?;
        event.wait().map(|()| event)
    }

    /// Starts `kernel` over `range` without checks, and does not wait for it.
    ///
    /// # Safety
    ///
    /// As for [`Command::launch_unchecked`]: the kernel must stay within its buffers and arrays.
    pub unsafe fn launch_unchecked(
        &self,
        kernel: &Kernel,
        range: impl Into<NdRange>,
        arguments: &[Arg],
    ) -> Result<Event> {
        // SAFETY: The caller makes the same promise.
        self.enqueue(unsafe { Command::launch_unchecked(kernel, range, arguments) }?, &[])
    }

    /// Returns a buffer's elements.
    pub fn read<T: Element>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut elements =
            bytemuck::try_zeroed_vec(buffer.len()).map_err(|()| Error::OutOfHostMemory)?;
        self.read_bytes(buffer.raw(), 0, bytemuck::cast_slice_mut(&mut elements))?;
        Ok(elements)
    }

    /// Replaces a buffer's elements from index `first` on, and waits for that.
    pub fn write<T: Element>(&self, buffer: &Buffer<T>, first: usize, data: &[T]) -> Result<()> {
        self.write_bytes(buffer.raw(), bytes_of::<T>(first), bytemuck::cast_slice(data))
    }

    /// Fills `data` from a buffer, starting at a byte offset, and waits for that.
    pub fn read_bytes(&self, buffer: &RawBuffer, offset: u64, data: &mut [u8]) -> Result<()> {
        let rect = Rect::linear(offset, 0, data.len() as u64);
        // SAFETY: The slice stays borrowed until the event has completed or failed.
        let command = unsafe { Command::read(buffer, data.as_mut_ptr(), rect) }?;
        self.enqueue(command, &[])?.wait()
    }

    /// Copies `data` to a byte offset in a buffer, and waits for that.
    pub fn write_bytes(&self, buffer: &RawBuffer, offset: u64, data: &[u8]) -> Result<()> {
        let rect = Rect::linear(0, offset, data.len() as u64);
        // SAFETY: The slice stays borrowed until the event has completed or failed.
        let command = unsafe { Command::write(data.as_ptr(), buffer, rect) }?;
        self.enqueue(command, &[])?.wait()
    }

    /// What completed launches have printed since the last call, with
    /// [`capture_printf`](QueueOptions::capture_printf).
    pub fn take_printed(&self) -> Vec<u8> {
        std::mem::take(&mut self.inner.state.printed.lock())
    }

    /// Makes sure that the commands so far will finish without any further call.
    pub fn flush(&self) {
        self.device().scheduler().flush();
    }

    /// Waits until the commands so far have finished.
    pub fn finish(&self) -> Result<()> {
        self.enqueue(Command(Operation::Marker(MarkerKind::Finish)), &[])?.wait()
    }
}

impl Drop for QueueInner {
    fn drop(&mut self) {
        self.device.scheduler().flush();
    }
}
