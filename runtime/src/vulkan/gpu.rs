//! The logical device, with its one queue and its allocator.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ash::{khr, vk};
use oclc_interface::VulkanVersion;
use parking_lot::Mutex;

use super::allocator::Allocator;
use super::features::{FeatureStructs, STATISTICS};
use super::instance::LIFECYCLE;
use super::memory::Bases;
use super::{Instance, Memory, PhysicalDevice};
use crate::schedule::exit;
use crate::{DeviceInfo, Error, Result};

pub(crate) struct Gpu {
    pub raw: ash::Device,
    pub info: DeviceInfo,
    /// Only the scheduler uses it, under its lock.
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    pub processor: oclc_interface::Processor,
    /// Held by the one thread that may block on a fence.
    pub blocker: Mutex<()>,
    pub push_descriptor: khr::push_descriptor::Device,
    /// Zero if `push_descriptor` must not be called.
    pub max_push_descriptors: u32,
    pub has_one_rounding_mode: bool,
    pub(super) pins_subgroup_size: bool,
    pub(super) has_statistics: bool,
    pub(super) unified_memory_types: u32,
    pub(super) buffer_address: khr::buffer_device_address::Device,
    pub allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(super) bases: Mutex<Bases>,
    /// The memory of the latest [`Bundle`](super::Bundle).
    pub bundle: Mutex<Weak<Memory>>,
    pub instance: Arc<Instance>,
}

impl Gpu {
    pub fn new(physical: &PhysicalDevice) -> Result<Gpu> {
        if exit::has_begun() {
            return Err(Error::Exiting);
        }
        let _turn = LIFECYCLE.lock();
        let instance = &physical.instance.raw;
        let raw = create_device(physical)?;
        let allocator = Allocator::new(physical, &raw).inspect_err(|_| {
            // SAFETY: The device has no objects yet.
            unsafe { raw.destroy_device(None) };
        })?;
        Ok(Gpu {
            info: physical.info.clone(),
            // SAFETY: The device was created with this queue.
            queue: unsafe { raw.get_device_queue(physical.queue_family, 0) },
            queue_family: physical.queue_family,
            timestamp_bits: physical.timestamp_bits,
            processor: super::processor::of(&physical.info),
            push_descriptor: khr::push_descriptor::Device::new(instance, &raw),
            max_push_descriptors: physical.max_push_descriptors,
            has_one_rounding_mode: physical.has_one_rounding_mode,
            pins_subgroup_size: physical.pins_subgroup_size,
            has_statistics: physical.extensions.can_use(STATISTICS),
            unified_memory_types: physical.unified_memory_types,
            buffer_address: khr::buffer_device_address::Device::new(instance, &raw),
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            blocker: Mutex::default(),
            bases: Mutex::default(),
            bundle: Mutex::default(),
            instance: physical.instance.clone(),
            raw,
        })
    }
}

fn create_device(physical: &PhysicalDevice) -> Result<ash::Device> {
    let mut names = physical.extensions.to_enable();
    if physical.max_push_descriptors > 0 {
        names.push(khr::push_descriptor::NAME);
    }
    let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(physical.queue_family)
        .queue_priorities(&[1.0])];
    let info =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);

    let mut features = FeatureStructs::enabling(&physical.info.features);
    features.subgroup_size.subgroup_size_control = physical.pins_subgroup_size.into();
    let mut chain;
    let info = if physical.info.vulkan == VulkanVersion::V1_0 {
        info.enabled_features(&features.core)
    } else {
        chain = features.chain(&physical.extensions);
        info.push_next(&mut chain)
    };
    // SAFETY: The device has each of these features and extensions.
    Ok(unsafe { physical.instance.raw.create_device(physical.handle, &info, None) }?)
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if !exit::has_begun() {
            let _turn = LIFECYCLE.lock();
            // SAFETY: Every object of the device holds it, so none is left and nothing is running.
            unsafe {
                ManuallyDrop::drop(&mut self.allocator);
                self.raw.destroy_device(None);
            }
        }
    }
}

pub(crate) struct Fence {
    pub gpu: Arc<Gpu>,
    pub handle: vk::Fence,
}

impl Fence {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Fence> {
        // SAFETY: The device is alive.
        let handle = unsafe { gpu.raw.create_fence(&vk::FenceCreateInfo::default(), None) }?;
        Ok(Fence { gpu: gpu.clone(), handle })
    }

    pub fn is_signalled(&self) -> Result<bool> {
        // SAFETY: Only `reset` needs the fence to itself, and that takes `&mut`.
        Ok(unsafe { self.gpu.raw.get_fence_status(self.handle) }?)
    }

    /// Blocks until the fence is signalled or the time is up. [`Fence::is_signalled`] tells which,
    /// and reports errors.
    pub fn wait(&self, timeout: Duration) {
        let nanoseconds = timeout.as_nanos() as u64;
        // SAFETY: As in `is_signalled`.
        let _ = unsafe { self.gpu.raw.wait_for_fences(&[self.handle], true, nanoseconds) };
    }

    /// The fence must be signalled, or never have been submitted.
    pub fn reset(&mut self) -> Result<()> {
        // SAFETY: No other thread has the fence, and no submission is pending on it.
        Ok(unsafe { self.gpu.raw.reset_fences(&[self.handle]) }?)
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        if !exit::has_begun() {
            // SAFETY: A batch holds its fence until its submission has finished.
            unsafe { self.gpu.raw.destroy_fence(self.handle, None) };
        }
    }
}
