//! Makes buffers: from the [`Spares`], or with memory in a block or of their own.

use std::thread::Thread;
use std::time::{Duration, Instant};

use ash::vk;
use gpu_allocator::vulkan::{
    self as blocks, Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, AllocatorDebugSettings, MemoryLocation};
use oclc_interface::{Feature, VulkanVersion};

use super::backing::Backing;
use super::spares::{LIFETIME, Spares};
use super::{Gpu, PhysicalDevice, processor};
use crate::log::log;
use crate::schedule::exit;
use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// From this size on, a buffer on a GPU gets memory that is dedicated to it. On NVIDIA's, scattered
/// accesses to 16 MiB of any other memory take twice as long.
const LEAST_DEDICATED_BYTES: u64 = 2 * MIB;
/// Half of the allocations that every device allows.
const MAX_DEDICATED: usize = 2048;

pub(crate) struct Allocator {
    device: ash::Device,
    blocks: blocks::Allocator,
    spares: Spares,
    /// How many more buffers may get dedicated memory.
    dedicated_left: usize,
    /// The thread that calls [`Allocator::tidy`]. It is woken when that has something to wait for.
    pub tidier: Option<Thread>,
    next_tidying: Option<Instant>,
}

impl Allocator {
    pub(super) fn new(physical: &PhysicalDevice, device: &ash::Device) -> Result<Allocator> {
        let mut debug_settings = AllocatorDebugSettings::default();
        debug_settings.log_leaks_on_shutdown = false;
        let blocks = blocks::Allocator::new(&AllocatorCreateDesc {
            instance: physical.instance.raw.clone(),
            device: device.clone(),
            physical_device: physical.handle,
            debug_settings,
            buffer_device_address: physical.info.features.contains(&Feature::BufferAddress),
            // Blocks start small, because a large one takes long to allocate, and grow with use.
            allocation_sizes: AllocationSizes::new(16 * MIB, 8 * MIB)
                .with_max_device_memblock_size(256 * MIB)
                .with_max_host_memblock_size(64 * MIB),
        })?;
        Ok(Allocator {
            device: device.clone(),
            blocks,
            spares: Spares::new(physical.info.memory_bytes),
            dedicated_left: if physical.info.vulkan >= VulkanVersion::V1_1 {
                MAX_DEDICATED
            } else {
                0
            },
            tidier: None,
            next_tidying: None,
        })
    }

    /// A buffer of at least this size, with undefined contents.
    pub(super) fn allocate(
        &mut self,
        gpu: &Gpu,
        size_bytes: u64,
        location: MemoryLocation,
    ) -> Result<Backing> {
        let has_descriptor = size_bytes <= gpu.info.limits.max_descriptor_bytes;
        let margin_bytes = if has_descriptor { processor::margin_bytes(gpu.processor) } else { 0 };
        if let Some(spare) = self.spares.take(size_bytes, location, margin_bytes) {
            return Ok(spare);
        }

        use vk::BufferUsageFlags as Usage;
        let mut usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if gpu.info.features.contains(&Feature::BufferAddress) {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(size_bytes).usage(usage);
        // SAFETY: The size is within the device's limit, and the usage within its features.
        let handle = unsafe { self.device.create_buffer(&info, None) }?;
        let allocation = Allocation::default();
        let mut backing = Backing { handle, size_bytes, location, allocation, margin_bytes };
        match self.bind(gpu, &mut backing) {
            Ok(()) => Ok(backing),
            Err(error) => {
                self.free_now(backing);
                Err(error)
            }
        }
    }

    fn bind(&mut self, gpu: &Gpu, backing: &mut Backing) -> Result<()> {
        let Backing { handle, location, margin_bytes, .. } = *backing;
        // SAFETY: The buffer belongs to this device.
        let mut requirements = unsafe { self.device.get_buffer_memory_requirements(handle) };
        requirements.alignment = requirements.alignment.max(gpu.info.limits.buffer_alignment);
        requirements.size += 2 * margin_bytes;
        if requirements.memory_type_bits & gpu.unified_memory_types != 0 {
            requirements.memory_type_bits &= gpu.unified_memory_types;
        }
        let is_dedicated = location == MemoryLocation::GpuOnly
            && requirements.size >= LEAST_DEDICATED_BYTES
            && margin_bytes == 0
            && self.dedicated_left > 0;
        let allocation_scheme = match is_dedicated {
            true => AllocationScheme::DedicatedBuffer(handle),
            false => AllocationScheme::GpuAllocatorManaged,
        };
        let wanted = AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear: true,
            allocation_scheme,
        };
        backing.allocation = self.find_memory(wanted)?;
        self.dedicated_left -= usize::from(backing.allocation.is_dedicated());

        let offset = backing.allocation.offset() + margin_bytes;
        // SAFETY: The allocation meets the buffer's requirements, and nothing else is bound to it.
        Ok(unsafe { self.device.bind_buffer_memory(handle, backing.allocation.memory(), offset) }?)
    }

    fn find_memory(&mut self, mut wanted: AllocationCreateDesc) -> Result<Allocation> {
        loop {
            let error = match self.blocks.allocate(&wanted).map_err(Error::from) {
                Err(error) if error.is_out_of_memory() => error,
                result => return result,
            };
            let needed_a_block = wanted.allocation_scheme == AllocationScheme::GpuAllocatorManaged;
            if !self.spares.is_empty() {
                self.free_spares();
            } else if needed_a_block && self.dedicated_left > 0 {
                // There may be room for the buffer, though not for a whole new block. Naming no
                // buffer leaves room for a margin.
                wanted.allocation_scheme = AllocationScheme::DedicatedBuffer(vk::Buffer::null());
            } else {
                return Err(error);
            }
        }
    }

    /// The device has finished with the buffer.
    pub(super) fn free(&mut self, backing: Backing) {
        if !self.spares.accepts(&backing) {
            return self.free_now(backing);
        }
        self.spares.keep(backing);
        self.free_surplus(LIFETIME);
        if self.next_tidying.is_none() {
            self.next_tidying = Some(Instant::now() + LIFETIME);
            self.tidier.iter().for_each(Thread::unpark);
        }
    }

    /// Frees the spares that nobody has wanted, and says how soon it should be called again.
    pub fn tidy(&mut self) -> Option<Duration> {
        let now = Instant::now();
        if self.next_tidying? <= now {
            self.free_surplus(LIFETIME);
            self.next_tidying = (!self.spares.is_empty()).then(|| now + LIFETIME);
        }
        Some(self.next_tidying? - now)
    }

    pub fn free_spares(&mut self) {
        self.free_surplus(Duration::ZERO);
    }

    fn free_surplus(&mut self, lifetime: Duration) {
        while let Some(backing) = self.spares.take_surplus(lifetime) {
            self.free_now(backing);
        }
    }

    fn free_now(&mut self, backing: Backing) {
        if exit::has_begun() {
            return;
        }
        // SAFETY: Nothing uses the buffer.
        unsafe { self.device.destroy_buffer(backing.handle, None) };
        self.dedicated_left += usize::from(backing.allocation.is_dedicated());
        if let Err(error) = self.blocks.free(backing.allocation) {
            log!("cannot free device memory: {error}");
        }
    }
}

impl Drop for Allocator {
    fn drop(&mut self) {
        self.free_spares();
    }
}
