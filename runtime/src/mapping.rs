//! Access to a buffer through a host pointer.

use std::alloc::Layout;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::command::{Direction, Operation, Transfer};
use crate::{Command, Error, RawBuffer, Rect, Result};

/// What the host does with a [`Mapping`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapAccess {
    Read,
    ReadWrite,
    /// The host writes every byte, so the old contents need not be fetched.
    Overwrite,
}

/// A range of a buffer at a host address: the buffer's own memory if the host can see that, and
/// otherwise a copy.
///
/// The host may use the memory from when the command of [`Mapping::map`] has completed until it
/// enqueues that of [`Mapping::unmap`].
pub struct Mapping {
    buffer: RawBuffer,
    offset: u64,
    size_bytes: u64,
    access: MapAccess,
    shadow: Option<Arc<Shadow>>,
}

impl Mapping {
    pub fn new(buffer: &RawBuffer, bytes: Range<u64>, access: MapAccess) -> Result<Mapping> {
        let (offset, size_bytes) = (bytes.start, bytes.end.wrapping_sub(bytes.start));
        buffer.check_bounds(offset, size_bytes)?;
        let shadow = match buffer.host_pointer() {
            Some(_) => None,
            None => Some(Arc::new(Shadow::new(size_bytes)?)),
        };
        Ok(Mapping { buffer: buffer.clone(), offset, size_bytes, access, shadow })
    }

    /// The first byte of the range.
    pub fn as_ptr(&self) -> *mut u8 {
        match (&self.shadow, self.buffer.host_pointer()) {
            (Some(shadow), _) => shadow.start.as_ptr(),
            (None, Some(start)) => start.as_ptr().wrapping_add(self.offset as usize),
            (None, None) => unreachable!("a buffer that the host cannot see gets a shadow"),
        }
    }

    /// The command that hands the range to the host.
    pub fn map(&self) -> Command {
        let rect = Rect::linear(self.offset, 0, self.size_bytes);
        self.command(Direction::ToHost, rect, self.access != MapAccess::Overwrite)
    }

    /// The command that hands the range back to the device.
    pub fn unmap(self) -> Command {
        let rect = Rect::linear(0, self.offset, self.size_bytes);
        self.command(Direction::ToDevice, rect, self.access != MapAccess::Read)
    }

    fn command(&self, direction: Direction, mut rect: Rect, carries_data: bool) -> Command {
        if self.shadow.is_some() && !carries_data {
            rect.size[0] = 0;
        }
        let transfer = Transfer::new(direction, &self.buffer, self.as_ptr(), rect)
            .expect("the range was checked when the mapping was made");
        let (in_place, shadow) = (self.shadow.is_none(), self.shadow.clone());
        Command(Operation::Transfer(Transfer { in_place, shadow, ..transfer }))
    }
}

/// Host memory that stands in for a buffer that the host cannot see.
pub(crate) struct Shadow {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: A shadow owns its allocation, and hands out only raw pointers to it.
unsafe impl Send for Shadow {}
// SAFETY: As above.
unsafe impl Sync for Shadow {}

impl Shadow {
    /// Enough for every OpenCL type.
    const ALIGN_BYTES: usize = 128;

    fn new(size_bytes: u64) -> Result<Shadow> {
        let size = usize::try_from(size_bytes.max(1)).ok();
        let layout = size.and_then(|size| Layout::from_size_align(size, Self::ALIGN_BYTES).ok());
        let layout = layout.ok_or(Error::OutOfHostMemory)?;
        // SAFETY: The size is not zero.
        let start = NonNull::new(unsafe { std::alloc::alloc_zeroed(layout) });
        Ok(Shadow { start: start.ok_or(Error::OutOfHostMemory)?, layout })
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this with the same layout.
        unsafe { std::alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}
