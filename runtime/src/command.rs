//! The commands that a queue runs, checked as they are made.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::boxed_launch::BoxedLaunch;
use crate::check::Voucher;
use crate::mapping::Shadow;
use crate::vulkan::{Gpu, Memory};
use crate::{Arg, Error, Image, Kernel, NdRange, RawBuffer, Rect, RectLayout, Result};

/// Work for [`Queue::enqueue`](crate::Queue::enqueue). Offsets and sizes may be any number of
/// bytes, zero included.
pub struct Command(pub(crate) Operation);

pub(crate) enum Operation {
    Launch(BoxedLaunch),
    Transfer(Transfer),
    Copy(BufferCopy),
    Fill(Fill),
    /// Does nothing, once its turn has come.
    Marker(MarkerKind),
}

/// How a marker is ordered in an out-of-order queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    Marker,
    Barrier,
    /// A marker whose event nobody sees, so that it needs no timestamps.
    Finish,
    /// A launch of no work-items, which is ordered as any launch.
    EmptyLaunch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    ToHost,
    ToDevice,
}

/// A host address, which the maker of the command keeps valid until the command has finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HostPointer(pub *mut u8);

// SAFETY: The contract of `Command::read` and `Command::write` lends the memory to any thread.
unsafe impl Send for HostPointer {}

/// A copy between host memory and a buffer.
#[derive(Clone)]
pub(crate) struct Transfer {
    pub direction: Direction,
    pub memory: Arc<Memory>,
    pub host: HostPointer,
    /// The device side counts from the start of `memory`.
    pub rect: Rect,
    pub device_range: Range<u64>,
    pub host_addresses: Range<usize>,
    /// The host side is the buffer itself, so there is only ordering to do and nothing to copy.
    pub in_place: bool,
    /// Keeps the host side alive if the runtime owns it.
    pub shadow: Option<Arc<Shadow>>,
}

pub(crate) struct BufferCopy {
    pub source: Arc<Memory>,
    pub destination: Arc<Memory>,
    /// This and the ranges count from the starts of the memories.
    pub rect: Rect,
    pub source_range: Range<u64>,
    pub destination_range: Range<u64>,
}

pub(crate) struct Fill {
    pub memory: Arc<Memory>,
    pub range: Range<u64>,
    pub pattern: SmallVec<[u8; 16]>,
    /// Repeats the range in further rows. Its first row is the range itself.
    pub rows: Option<BufferCopy>,
}

/// The size of OpenCL's largest type, `double16`.
const MAX_PATTERN_BYTES: usize = 128;

impl Command {
    /// Runs `kernel`, which must come from source, over `range`, with checks. A faulty access is
    /// not performed, and the event fails with [`Error::Fault`]. The first launch of its kind
    /// compiles the kernel.
    pub fn launch(
        kernel: &Kernel,
        range: impl Into<NdRange>,
        arguments: &[Arg],
    ) -> Result<Command> {
        kernel.prepare(range.into(), arguments, Voucher::Checks).map(Command::of_launch)
    }

    /// The same without checks, unless `OCLC_CHECK` or [`Program::check`](crate::Program::check)
    /// asks for them.
    ///
    /// # Safety
    ///
    /// With these arguments the kernel must stay within its buffers and arrays, and whole groups
    /// must reach each barrier. A module from [`Program::from_spirv`](crate::Program::from_spirv)
    /// must be valid SPIR-V that matches its reflection.
    pub unsafe fn launch_unchecked(
        kernel: &Kernel,
        range: impl Into<NdRange>,
        arguments: &[Arg],
    ) -> Result<Command> {
        kernel.prepare(range.into(), arguments, Voucher::Caller).map(Command::of_launch)
    }

    fn of_launch(launch: Option<BoxedLaunch>) -> Command {
        Command(launch.map_or(Operation::Marker(MarkerKind::EmptyLaunch), Operation::Launch))
    }

    /// Copies from a buffer to host memory.
    ///
    /// # Safety
    ///
    /// The rows that `rect` places after `destination` must be writable, and left alone by the
    /// host, until the command's event has completed or failed.
    pub unsafe fn read(source: &RawBuffer, destination: *mut u8, rect: Rect) -> Result<Command> {
        let transfer = Transfer::new(Direction::ToHost, source, destination, rect)?;
        Ok(Command(Operation::Transfer(transfer)))
    }

    /// Copies from host memory to a buffer.
    ///
    /// # Safety
    ///
    /// The rows that `rect` places after `source` must be readable, and left unchanged by the
    /// host, from when the command may start until its event has completed or failed.
    pub unsafe fn write(source: *const u8, destination: &RawBuffer, rect: Rect) -> Result<Command> {
        let transfer = Transfer::new(Direction::ToDevice, destination, source.cast_mut(), rect)?;
        Ok(Command(Operation::Transfer(transfer)))
    }

    /// Copies between buffers, or between parts of one that do not overlap.
    pub fn copy(source: &RawBuffer, destination: &RawBuffer, mut rect: Rect) -> Result<Command> {
        let (from, to) = rect.extents()?;
        let source_range = place(source, from)?;
        let destination_range = place(destination, to)?;
        rect.source.offset = source_range.start;
        rect.destination.offset = destination_range.start;
        if Arc::ptr_eq(&source.memory, &destination.memory) && rect.overlaps_itself() {
            return Err(Error::CopyOverlap);
        }
        let (source, destination) = (source.memory.clone(), destination.memory.clone());
        let copy = BufferCopy { source, destination, rect, source_range, destination_range };
        Ok(Command(Operation::Copy(copy)))
    }

    /// Repeats a pattern of 1 to 128 bytes over a range whose size is a multiple of it.
    pub fn fill(buffer: &RawBuffer, bytes: Range<u64>, pattern: &[u8]) -> Result<Command> {
        if !(1..=MAX_PATTERN_BYTES).contains(&pattern.len()) {
            return Err(Error::InvalidRegion("a fill pattern has 1 to 128 bytes"));
        }
        let range = place(buffer, bytes)?;
        if !(range.end - range.start).is_multiple_of(pattern.len() as u64) {
            return Err(Error::InvalidRegion("its size is not a multiple of the pattern's"));
        }
        let fill =
            Fill { memory: buffer.memory.clone(), range, pattern: pattern.into(), rows: None };
        Ok(Command(Operation::Fill(fill)))
    }

    /// Sets a box of pixels to a colour; see [`ImageFormat::encode`](crate::ImageFormat::encode).
    pub fn fill_image(
        image: &Image,
        origin: [u64; 3],
        region: [u64; 3],
        color: [u32; 4],
    ) -> Result<Command> {
        let (size, mut destination) = image.region(origin, region)?;
        let (buffer, pattern) = (image.buffer(), image.description().format.encode(color));
        let bytes = destination.extent(size)?;
        if destination.is_packed(size) {
            return Command::fill(buffer, bytes, &pattern);
        }
        let (memory, destination_range) = (&buffer.memory, place(buffer, bytes)?);
        destination.offset = destination_range.start;
        let range = destination.offset..destination.offset + size[0];
        let source = RectLayout { row_pitch: 0, slice_pitch: 0, ..destination };
        let rows = Some(BufferCopy {
            source: memory.clone(),
            destination: memory.clone(),
            rect: Rect { size, source, destination },
            source_range: range.clone(),
            destination_range,
        });
        let fill = Fill { memory: memory.clone(), range, pattern: pattern.into(), rows };
        Ok(Command(Operation::Fill(fill)))
    }

    /// Completes after its wait list or, if that is empty, after all earlier commands of the queue.
    pub fn marker() -> Command {
        Command(Operation::Marker(MarkerKind::Marker))
    }

    /// A marker that also holds back the later commands of an out-of-order queue.
    pub fn barrier() -> Command {
        Command(Operation::Marker(MarkerKind::Barrier))
    }

    pub(crate) fn belongs_to(&self, gpu: &Arc<Gpu>) -> bool {
        let owns = |memory: &Memory| Arc::ptr_eq(memory.gpu(), gpu);
        match &self.0 {
            Operation::Launch(launch) => Arc::ptr_eq(launch.pipeline.gpu(), gpu),
            Operation::Transfer(transfer) => owns(&transfer.memory),
            Operation::Copy(copy) => owns(&copy.source) && owns(&copy.destination),
            Operation::Fill(fill) => owns(&fill.memory),
            Operation::Marker(_) => true,
        }
    }
}

/// Turns a range of a buffer into a range of its memory.
fn place(buffer: &RawBuffer, bytes: Range<u64>) -> Result<Range<u64>> {
    let size_bytes = bytes.end.checked_sub(bytes.start);
    let size_bytes = size_bytes.ok_or(Error::InvalidRegion("it ends before it starts"))?;
    buffer.check_bounds(bytes.start, size_bytes)?;
    Ok(buffer.offset + bytes.start..buffer.offset + bytes.end)
}

impl Transfer {
    pub fn new(
        direction: Direction,
        buffer: &RawBuffer,
        host: *mut u8,
        mut rect: Rect,
    ) -> Result<Transfer> {
        let (from, to) = rect.extents()?;
        let (device_side, device_range, host_range) = match direction {
            Direction::ToHost => (&mut rect.source, from, to),
            Direction::ToDevice => (&mut rect.destination, to, from),
        };
        let device_range = place(buffer, device_range)?;
        device_side.offset = device_range.start;
        let address = |offset| host.addr().saturating_add(offset as usize);
        Ok(Transfer {
            direction,
            memory: buffer.memory.clone(),
            host: HostPointer(host),
            rect,
            device_range,
            host_addresses: address(host_range.start)..address(host_range.end),
            in_place: false,
            shadow: None,
        })
    }
}
