//! The memory of a buffer, with its addresses and its uses.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;
use gpu_allocator::MemoryLocation;
use oclc_interface::{Addressing, BUFFER_BASE_LIMIT, Feature, VulkanVersion};
use parking_lot::Mutex;

use super::Gpu;
use super::backing::Backing;
use crate::background::{CALLBACKS, Job};
use crate::schedule::{Serial, exit};
use crate::{Error, Placement, Result};

/// Kernels access buffers in words of up to this size, so sizes are rounded up to it.
pub(crate) const WORD_BYTES: u64 = 16;

/// Half of the distance between bases, so that a pointer well outside one buffer is in no other.
pub(super) const MAX_MEMORY_BYTES: u64 = 1 << 39;

/// Hands out the addresses that kernels see for buffers that are bound as descriptors.
pub(super) struct Bases {
    highest: u64,
    free: Vec<u64>,
}

impl Default for Bases {
    /// They start above the widest virtual addresses, so that no device address is among them.
    fn default() -> Bases {
        Bases { highest: 1 << 57, free: Vec::new() }
    }
}

impl Bases {
    fn take(&mut self) -> Result<u64> {
        const STRIDE: u64 = 2 * MAX_MEMORY_BYTES;
        if let Some(base) = self.free.pop() {
            return Ok(base);
        }
        if self.highest + 2 * STRIDE > BUFFER_BASE_LIMIT {
            return Err(Error::OutOfDeviceMemory);
        }
        self.highest += STRIDE;
        Ok(self.highest)
    }
}

pub(crate) struct Memory {
    gpu: Arc<Gpu>,
    pub handle: vk::Buffer,
    pub size_bytes: u64,
    /// Absent only while the memory is made and dropped.
    backing: Option<Backing>,
    host_pointer: Option<NonNull<u8>>,
    descriptor_base: u64,
    device_address: u64,
    /// Kernels see the device address with descriptors too.
    has_one_base: bool,
    /// The last batch that uses the memory. Only the scheduler touches it, under its lock.
    last_batch: AtomicU64,
    release_callbacks: Mutex<Vec<Job>>,
}

// SAFETY: The pointer is to the allocation's mapping, which any thread may use.
unsafe impl Send for Memory {}
// SAFETY: As above; those who dereference it order their accesses.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(gpu: &Arc<Gpu>, size_bytes: u64, placement: Placement) -> Result<Memory> {
        let location = match placement {
            Placement::Device if !gpu.info.unified_memory => MemoryLocation::GpuOnly,
            Placement::Device | Placement::Host => MemoryLocation::GpuToCpu,
        };
        Memory::with_location(gpu, size_bytes, location)
    }

    pub fn with_location(
        gpu: &Arc<Gpu>,
        size_bytes: u64,
        location: MemoryLocation,
    ) -> Result<Self> {
        let limit = gpu.info.limits.max_buffer_bytes;
        if size_bytes > limit {
            return Err(Error::BufferTooLarge { size_bytes, limit });
        }
        if exit::has_begun() {
            return Err(Error::Exiting);
        }
        // From here on, `drop` releases whatever has been made.
        let mut memory = Memory {
            gpu: gpu.clone(),
            handle: vk::Buffer::null(),
            size_bytes,
            backing: None,
            host_pointer: None,
            descriptor_base: gpu.bases.lock().take()?,
            device_address: 0,
            has_one_base: false,
            last_batch: AtomicU64::new(0),
            release_callbacks: Mutex::default(),
        };

        let whole_words = size_bytes.max(1).next_multiple_of(WORD_BYTES);
        let backing = gpu.allocator.lock().allocate(gpu, whole_words, location)?;
        (memory.handle, memory.host_pointer) = (backing.handle, backing.host_pointer());
        memory.backing = Some(backing);

        if gpu.info.features.contains(&Feature::BufferAddress) {
            let info = vk::BufferDeviceAddressInfo::default().buffer(memory.handle);
            // SAFETY: The buffer is bound, and the function is core or its extension is enabled.
            memory.device_address = unsafe {
                if gpu.info.vulkan >= VulkanVersion::V1_2 {
                    gpu.raw.get_buffer_device_address(&info)
                } else {
                    gpu.buffer_address.get_buffer_device_address(&info)
                }
            };
        }
        Ok(memory)
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// The start of the memory's coherent mapping.
    pub fn host_pointer(&self) -> Option<NonNull<u8>> {
        self.host_pointer
    }

    /// The address of the first byte, as a kernel sees it.
    pub fn base(&self, addressing: Addressing) -> u64 {
        match addressing {
            Addressing::Descriptors if !self.has_one_base => self.descriptor_base,
            _ => self.device_address,
        }
    }

    /// Makes pointers into this memory mean the same with either addressing.
    pub fn with_one_base(mut self) -> Memory {
        self.has_one_base = self.device_address != 0;
        self
    }

    pub fn last_batch(&self) -> Serial {
        self.last_batch.load(Ordering::Relaxed)
    }

    pub fn set_last_batch(&self, serial: Serial) {
        self.last_batch.store(serial, Ordering::Relaxed);
    }

    pub fn on_release(&self, callback: Job) {
        self.release_callbacks.lock().push(callback);
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Each batch holds the memory that it uses, so none does now.
        if let Some(backing) = self.backing.take().filter(|_| !exit::has_begun()) {
            self.gpu.allocator.lock().free(backing);
        }
        self.gpu.bases.lock().free.push(self.descriptor_base);
        self.release_callbacks
            .get_mut()
            .drain(..)
            .for_each(|callback| CALLBACKS.run_soon(callback));
    }
}
