//! What a device is and what it can do.

use oclc_interface::{Dispatch, Features, VulkanVersion};

/// Kinds of device, from most to least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum DeviceKind {
    #[strum(serialize = "discrete GPU")]
    DiscreteGpu,
    #[strum(serialize = "integrated GPU")]
    IntegratedGpu,
    #[strum(serialize = "virtual GPU")]
    VirtualGpu,
    #[strum(serialize = "CPU")]
    Cpu,
    #[strum(serialize = "other")]
    Other,
}

/// The figures that the driver gives without the device being opened.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub name: String,
    pub kind: DeviceKind,
    pub vendor_id: u32,
    pub device_id: u32,
    /// The driver's name and version, in its own words.
    pub driver: String,
    pub driver_version: u32,
    /// Zero on Vulkan 1.0, like `driver_uuid`.
    pub device_uuid: [u8; 16],
    pub driver_uuid: [u8; 16],
    pub vulkan: VulkanVersion,
    /// What the driver states. [`Device::target`](crate::Device::target) has what probes make of it.
    pub features: Features,
    /// Known for CPUs, and for GPUs whose vendor has an extension that tells.
    pub compute_units: Option<u32>,
    /// The work-items that run in lockstep, which is the size of a kernel's sub-groups.
    pub subgroup_size: u32,
    /// The size of the largest device-local heap.
    pub memory_bytes: u64,
    /// The host reads and writes device memory at full speed, so transfers need no staging.
    pub unified_memory: bool,
    /// The length of a timestamp tick. Without one, profiling uses the host's clock.
    pub timestamp_period_ns: Option<f32>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest buffer that can be allocated and given to a kernel.
    pub max_buffer_bytes: u64,
    /// The largest buffer that a kernel can reach through a descriptor.
    pub max_descriptor_bytes: u64,
    /// The descriptors that one kernel can have. A kernel with more buffers uses their addresses,
    /// or else works on copies.
    pub max_descriptors: u32,
    /// Buffers start at multiples of this, and so must sub-buffers.
    pub buffer_alignment: u64,
    pub local_memory_bytes: u32,
    /// The work-items in one work-group.
    pub max_group_items: u32,
    pub max_local_size: [u32; 3],
    /// The work-groups in one dispatch. A larger range runs as several.
    pub max_group_count: [u32; 3],
    pub max_push_constant_bytes: u32,
}

impl Limits {
    /// Whether the limits that come from Vulkan are those that OpenCL's full profile demands of a
    /// device with this much memory.
    pub(crate) fn meet_full_profile(&self, memory_bytes: u64) -> bool {
        self.local_memory_bytes >= 32 << 10
            && self.max_buffer_bytes >= (memory_bytes / 4).clamp(32 << 20, 1 << 30)
    }

    /// Whether the device can run a scheduled kernel's dispatch.
    pub(crate) fn allow(&self, Dispatch { group_size, group_count, .. }: &Dispatch) -> bool {
        (0..3).all(|d| {
            group_count[d] <= self.max_group_count[d] && group_size[d] <= self.max_local_size[d]
        }) && group_size.iter().map(|&extent| u64::from(extent)).product::<u64>()
            <= self.max_group_items.into()
    }
}
