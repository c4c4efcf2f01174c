//! Finding and opening devices.

use std::sync::Arc;

use oclc_interface::{Addressing, Feature, Processor, Target};

use crate::buffer::bytes_of;
use crate::command::{Fill, Operation};
use crate::log::log;
use crate::schedule::{Scheduler, Worker};
use crate::vulkan::{Gpu, Instance, Mask, PhysicalDevice};
use crate::{
    Buffer, Command, DeviceInfo, Element, Error, Image, ImageDescription, Placement, Queue,
    QueueOptions, RawBuffer, Result, probe,
};

#[derive(Clone, Debug, Default)]
pub struct DeviceOptions {
    /// An index into [`Adapter::all`], or part of a device's name in any case. The default is
    /// `OCLC_DEVICE`, and without that the first device.
    pub selector: Option<String>,
    /// Turns on Vulkan's validation layer, with synchronisation validation; see
    /// [`Device::take_validation_messages`].
    pub validation: bool,
    /// Stages transfers as on a discrete GPU, even on unified memory.
    pub staged_transfers: bool,
    /// Allocates descriptor sets from pools, even where the driver has push descriptors.
    pub descriptor_pools: bool,
    /// What devices are listed and opened without. The default is `OCLC_MASK`.
    pub mask: Option<Mask>,
}

/// A device that has not been opened.
#[derive(Clone)]
pub struct Adapter {
    physical: PhysicalDevice,
}

impl Adapter {
    /// Every Vulkan device that can compute, best first. Having none is an error.
    pub fn all(options: &DeviceOptions) -> Result<Vec<Adapter>> {
        let mut mask = options.mask.clone().map_or_else(Mask::from_environment, Ok)?;
        mask.hides_unified_memory |= options.staged_transfers;
        mask.hides_push_descriptors |= options.descriptor_pools;
        let instance = Arc::new(Instance::new(options.validation, mask)?);
        let mut devices = PhysicalDevice::all(&instance)?;
        if devices.is_empty() {
            return Err(Error::NoDriver("the installed drivers offer no device".into()));
        }
        // Memory only ranks discrete GPUs; other kinds share the host's.
        let own_memory = |info: &DeviceInfo| match info.kind {
            crate::DeviceKind::DiscreteGpu => info.memory_bytes,
            _ => 0,
        };
        devices.sort_by_key(|d| (d.info.kind, std::cmp::Reverse(own_memory(&d.info))));
        Ok(devices.into_iter().map(|physical| Adapter { physical }).collect())
    }

    /// The index in `adapters` of the one that [`DeviceOptions::selector`] chooses.
    pub fn select(adapters: &[Adapter], options: &DeviceOptions) -> Result<usize> {
        let from_environment = || Some(std::env::var_os("OCLC_DEVICE")?.to_string_lossy().into());
        let selector: String =
            options.selector.clone().or_else(from_environment).unwrap_or_default();
        let names = || adapters.iter().map(|adapter| &adapter.info().name);
        // Names hold numbers too, but those have three or more digits, as in "RTX 4090".
        let found = match selector.parse::<usize>() {
            Ok(index) if selector.len() < 3 => (index < adapters.len()).then_some(index),
            _ => names().position(|name| name.to_lowercase().contains(&selector.to_lowercase())),
        };
        found.ok_or_else(|| {
            let list: Vec<_> = names().enumerate().map(|(i, n)| format!("{i}: {n}")).collect();
            Error::NoSuchDevice { selector: selector.clone(), available: list.join("; ") }
        })
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.physical.info
    }

    /// Opens the device without running anything on it, for a driver that can only compile. Its
    /// target has none of the probed features.
    pub fn open_unprobed(&self) -> Result<Device> {
        let info = self.info();
        log!("opening {} ({})", info.name, info.driver);
        let gpu = Arc::new(Gpu::new(&self.physical)?);
        let target = Target {
            vulkan: info.vulkan,
            features: info.features.clone(),
            addressing: Addressing::Descriptors,
            max_push_constant_bytes: info.limits.max_push_constant_bytes,
            processor: gpu.processor,
        };
        let worker = Worker::start(&gpu)?;
        Ok(Device(Arc::new(DeviceInner { worker, gpu, target, caps_loops: false })))
    }

    /// Opens the device. The first time on a driver, this runs a few small kernels to learn how
    /// it behaves.
    pub fn open(&self) -> Result<Device> {
        let mut device = self.open_unprobed()?;
        let behaviour = probe::behaviour(&device)?;
        let inner = Arc::get_mut(&mut device.0).expect("probing keeps no handle to the device");
        inner.target.features.extend(behaviour.features);
        inner.caps_loops = behaviour.caps_loops;
        if !behaviour.has_usable_subgroups {
            withdraw_subgroups(&mut inner.target);
        }
        self.physical.instance.mask.apply_to_features(&mut inner.target.features);
        Ok(device)
    }
}

fn withdraw_subgroups(target: &mut Target) {
    target.features.remove(&Feature::Subgroups);
    target.features.remove(&Feature::SubgroupExtendedTypes);
    if target.processor == Processor::EightLaneCpu {
        target.processor = Processor::Cpu;
    }
}

/// An open device.
#[derive(Clone)]
pub struct Device(Arc<DeviceInner>);

struct DeviceInner {
    worker: Worker,
    gpu: Arc<Gpu>,
    target: Target,
    caps_loops: bool,
}

impl Device {
    /// Opens the device that `OCLC_DEVICE` names, or else the best GPU, or else a CPU driver.
    pub fn new() -> Result<Device> {
        Device::with_options(&DeviceOptions::default())
    }

    pub fn with_options(options: &DeviceOptions) -> Result<Device> {
        let adapters = Adapter::all(options)?;
        adapters[Adapter::select(&adapters, options)?].open()
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.0.gpu.info
    }

    /// What kernels for this device are compiled for.
    pub fn target(&self) -> &Target {
        &self.0.target
    }

    /// Whether the driver cuts long loops short, so that a launch may fail with
    /// [`Error::LoopCap`].
    pub fn caps_loops(&self) -> bool {
        self.0.caps_loops
    }

    /// Why the device can run nothing more, once that is known: usually [`Error::DeviceLost`].
    /// Opening its adapter again gives a new device.
    pub fn failure(&self) -> Option<Error> {
        self.scheduler().failure()
    }

    /// A new in-order queue.
    pub fn queue(&self) -> Queue {
        self.queue_with(QueueOptions::default())
    }

    pub fn queue_with(&self, options: QueueOptions) -> Queue {
        Queue::new(self, options)
    }

    /// A buffer of `len` zeroed elements.
    pub fn buffer<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        self.raw_buffer(bytes_of::<T>(len), Placement::Device).map(Buffer::from_raw)
    }

    /// A buffer that holds a copy of `elements`.
    pub fn buffer_from<T: Element>(&self, elements: &[T]) -> Result<Buffer<T>> {
        let bytes = bytemuck::cast_slice(elements);
        self.raw_buffer_from(bytes, Placement::Device).map(Buffer::from_raw)
    }

    /// An untyped buffer of zeros.
    pub fn raw_buffer(&self, size_bytes: u64, placement: Placement) -> Result<RawBuffer> {
        let buffer = self.allocate(size_bytes, placement)?;
        self.zero_from(&buffer, 0)?;
        Ok(buffer)
    }

    /// An untyped buffer that holds a copy of `bytes`.
    pub fn raw_buffer_from(&self, bytes: &[u8], placement: Placement) -> Result<RawBuffer> {
        let buffer = self.allocate(bytes.len() as u64, placement)?;
        self.initialize(&buffer, bytes)?;
        Ok(buffer)
    }

    fn allocate(&self, size_bytes: u64, placement: Placement) -> Result<RawBuffer> {
        match RawBuffer::allocate(self.gpu(), size_bytes, placement) {
            Err(error) if error.is_out_of_memory() => {
                self.scheduler().reclaim_memory();
                RawBuffer::allocate(self.gpu(), size_bytes, placement)
            }
            result => result,
        }
    }

    /// Gives a new buffer its first bytes, and clears the rest.
    pub(crate) fn initialize(&self, buffer: &RawBuffer, bytes: &[u8]) -> Result<()> {
        self.zero_from(buffer, bytes.len() as u64 / 4 * 4)?;
        self.queue().write_bytes(buffer, 0, bytes)
    }

    /// An image of zeros.
    pub fn image(&self, description: ImageDescription) -> Result<Image> {
        description.check()?;
        Image::new(&self.raw_buffer(description.size_bytes(), Placement::Device)?, description)
    }

    /// An image that holds a copy of `bytes`, which are laid out as the description says.
    pub fn image_from(&self, description: ImageDescription, bytes: &[u8]) -> Result<Image> {
        Image::new(&self.raw_buffer_from(bytes, Placement::Device)?, description)
    }

    /// Clears a new buffer from `start` to the end of its padding.
    fn zero_from(&self, buffer: &RawBuffer, start: u64) -> Result<()> {
        let range = start..buffer.bound_range().end;
        if let Some(host) = buffer.host_pointer() {
            // SAFETY: The range lies in the buffer's memory, which nothing else uses yet.
            unsafe { host.add(start as usize).write_bytes(0, (range.end - start) as usize) };
            return Ok(());
        }
        // All queues of a device feed one stream, so later commands of any queue come after this.
        let fill =
            Fill { memory: buffer.memory.clone(), range, pattern: [0][..].into(), rows: None };
        let event = self.queue().enqueue(Command(Operation::Fill(fill)), &[])?;
        event.outcome().cloned().unwrap_or(Ok(()))
    }

    /// The warnings and errors of the validation layer since the last call. Devices from one call
    /// of [`Adapter::all`] share the list.
    pub fn take_validation_messages(&self) -> Vec<String> {
        self.0.gpu.instance.take_messages()
    }

    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        &self.0.gpu
    }

    pub(crate) fn scheduler(&self) -> &Arc<Scheduler> {
        self.0.worker.scheduler()
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Device) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Device {}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Device").field(&self.info().name).finish()
    }
}
