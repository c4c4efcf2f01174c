//! A Vulkan buffer with its memory, as the allocator hands it out and takes it back.

use std::ptr::NonNull;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

pub(super) struct Backing {
    pub handle: vk::Buffer,
    /// Of the buffer.
    pub size_bytes: u64,
    pub location: MemoryLocation,
    pub allocation: Allocation,
    /// The bytes of the allocation before the buffer, and after it.
    pub margin_bytes: u64,
}

impl Backing {
    /// The start of the buffer's coherent mapping.
    pub fn host_pointer(&self) -> Option<NonNull<u8>> {
        // Device-local memory may happen to be mapped, but slow or not coherent.
        let start =
            self.allocation.mapped_ptr().filter(|_| self.location != MemoryLocation::GpuOnly)?;
        // SAFETY: The allocation includes the margin.
        Some(unsafe { start.cast::<u8>().add(self.margin_bytes as usize) })
    }
}
