//! Finds memory for buffers: among the [`Spares`], in a block, or on its own.

use std::thread::Thread;
use std::time::{Duration, Instant};

use ash::vk;
use gpu_allocator::vulkan::{
    self as blocks, Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, AllocatorDebugSettings, MemoryLocation};
use oclc_interface::{Feature, VulkanVersion};

use super::PhysicalDevice;
use super::spares::{LIFETIME, Spares};
use crate::log::log;
use crate::schedule::exit;
use crate::{Error, Result};

pub(crate) struct Allocator {
    /// Dropping it frees the spares too.
    blocks: blocks::Allocator,
    spares: Spares,
    has_dedicated_allocations: bool,
    /// The thread that calls [`Allocator::tidy`]. It is woken when that has something to wait for.
    pub tidier: Option<Thread>,
    next_tidying: Option<Instant>,
}

impl Allocator {
    pub(super) fn new(physical: &PhysicalDevice, device: &ash::Device) -> Result<Allocator> {
        const MIB: u64 = 1 << 20;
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
            blocks,
            spares: Spares::new(physical.info.memory_bytes),
            has_dedicated_allocations: physical.info.vulkan >= VulkanVersion::V1_1,
            tidier: None,
            next_tidying: None,
        })
    }

    /// Memory of undefined contents.
    pub(super) fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Allocation> {
        if let Some(spare) = self.spares.take(requirements.size, location) {
            return Ok(spare);
        }
        let mut wanted = AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear: true,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        loop {
            let error = match self.blocks.allocate(&wanted).map_err(Error::from) {
                Err(error) if error.is_out_of_memory() => error,
                result => return result,
            };
            // Naming no buffer gives a block of just this size, which any buffer may use.
            let alone = AllocationScheme::DedicatedBuffer(vk::Buffer::null());
            if !self.spares.is_empty() {
                self.free_spares();
            } else if self.has_dedicated_allocations && wanted.allocation_scheme != alone {
                // There may be room for the buffer, though not for a whole new block.
                wanted.allocation_scheme = alone;
            } else {
                return Err(error);
            }
        }
    }

    /// The device has finished with the allocation, and its buffer has been destroyed.
    pub(super) fn free(&mut self, allocation: Allocation, location: MemoryLocation) {
        if !self.spares.accepts(&allocation) {
            return self.free_now(allocation);
        }
        self.spares.keep(allocation, location);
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
        while let Some(allocation) = self.spares.take_surplus(lifetime) {
            self.free_now(allocation);
        }
    }

    fn free_now(&mut self, allocation: Allocation) {
        if !exit::has_begun()
            && let Err(error) = self.blocks.free(allocation)
        {
            log!("cannot free device memory: {error}");
        }
    }
}
