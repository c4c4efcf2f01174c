//! Buffers: ranges of bytes in device memory, and typed views of them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::vulkan::{Gpu, Memory, WORD_BYTES};
use crate::{Element, Error, Result};

/// Where a buffer's memory is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// Where kernels reach it fastest.
    #[default]
    Device,
    /// Where the host can map it without a copy.
    Host,
}

/// An untyped buffer, or a part of one.
///
/// The memory lives until every handle is dropped and every command that uses it has finished.
#[derive(Clone)]
pub struct RawBuffer {
    pub(crate) memory: Arc<Memory>,
    pub(crate) offset: u64,
    size_bytes: u64,
}

impl RawBuffer {
    /// A buffer of undefined contents.
    pub(crate) fn allocate(gpu: &Arc<Gpu>, size_bytes: u64, placement: Placement) -> Result<Self> {
        Ok(RawBuffer::from_memory(Memory::new(gpu, size_bytes, placement)?, size_bytes))
    }

    pub(crate) fn from_memory(memory: Memory, size_bytes: u64) -> RawBuffer {
        RawBuffer { memory: Arc::new(memory), offset: 0, size_bytes }
    }

    pub fn size_bytes(&self) -> u64 {
        self.size_bytes
    }

    /// A buffer that shares part of this one's memory. The offset must be a multiple of
    /// [`Limits::buffer_alignment`](crate::Limits::buffer_alignment).
    pub fn sub_buffer(&self, offset: u64, size_bytes: u64) -> Result<RawBuffer> {
        self.check_bounds(offset, size_bytes)?;
        let alignment = self.memory.gpu().info.limits.buffer_alignment;
        if !offset.is_multiple_of(alignment) {
            return Err(Error::MisalignedSubBuffer { offset, alignment });
        }
        // Vulkan cannot bind a range that starts at the end, and no byte of it would be used.
        let offset = if size_bytes == 0 { self.offset } else { self.offset + offset };
        Ok(RawBuffer { memory: self.memory.clone(), offset, size_bytes })
    }

    /// Whether the two buffers have a byte in common.
    pub fn overlaps(&self, other: &RawBuffer) -> bool {
        Arc::ptr_eq(&self.memory, &other.memory) && intersect(&self.range(), &other.range())
    }

    /// The buffer's memory, if the host can see it: always with [`Placement::Host`], and on
    /// unified memory. It may be accessed while no unfinished command uses the buffer.
    pub fn host_pointer(&self) -> Option<NonNull<u8>> {
        // SAFETY: The buffer lies within its memory.
        self.memory.host_pointer().map(|start| unsafe { start.add(self.offset as usize) })
    }

    /// Calls `callback` on the runtime's callback thread once the memory has been freed.
    pub fn on_release(&self, callback: impl FnOnce() + Send + 'static) {
        self.memory.on_release(Box::new(callback));
    }

    pub(crate) fn check_bounds(&self, offset: u64, size_bytes: u64) -> Result<()> {
        match offset.checked_add(size_bytes) {
            Some(end) if end <= self.size_bytes => Ok(()),
            _ => Err(Error::OutOfBounds { size_bytes: self.size_bytes }),
        }
    }

    fn range(&self) -> Range<u64> {
        self.offset..self.offset + self.size_bytes
    }

    /// The bytes of the memory that a kernel may touch, since it accesses whole words.
    pub(crate) fn bound_range(&self) -> Range<u64> {
        self.offset..self.offset + self.size_bytes.max(1).next_multiple_of(WORD_BYTES)
    }
}

impl fmt::Debug for RawBuffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "RawBuffer({:?}, {:?})", self.memory.handle, self.range())
    }
}

pub(crate) fn intersect<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// A buffer of elements, whose type is checked against the kernel's at each launch.
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    raw: RawBuffer,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    /// Views the whole elements of an untyped buffer.
    pub fn from_raw(mut raw: RawBuffer) -> Buffer<T> {
        const { assert!(size_of::<T>() > 0, "a buffer's element needs a size") };
        raw.size_bytes -= raw.size_bytes % size_of::<T>() as u64;
        Buffer { raw, element: PhantomData }
    }

    pub fn raw(&self) -> &RawBuffer {
        &self.raw
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.raw.size_bytes as usize / size_of::<T>()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A buffer that shares a range of elements; see [`RawBuffer::sub_buffer`].
    pub fn sub_buffer(&self, elements: Range<usize>) -> Result<Buffer<T>> {
        let raw = self.raw.sub_buffer(bytes_of::<T>(elements.start), bytes_of::<T>(elements.len()));
        raw.map(Buffer::from_raw)
    }
}

/// The size of `len` elements, or more than any buffer holds if that overflows.
pub(crate) fn bytes_of<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}
