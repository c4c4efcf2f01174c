//! Asks the driver about its devices.

use std::ffi::{CStr, FromBytesUntilNulError};
use std::sync::Arc;

use ash::{amd, arm, khr, nv, vk};
use oclc_interface::{Feature, VulkanVersion};

use super::features::{
    DRIVER_PROPERTIES, Extensions, FLOAT_CONTROLS, FeatureStructs, SUBGROUP_SIZE, float_features,
    remove_unusable, subgroup_feature,
};
use super::instance::{LIFECYCLE, core_version};
use super::memory::MAX_MEMORY_BYTES;
use super::{Instance, WORD_BYTES, quirks};
use crate::{DeviceInfo, DeviceKind, Error, Limits, Result};

/// The most descriptors that the runtime gives one kernel.
pub(crate) const MAX_DESCRIPTORS: u32 = 1024;

/// SPIR-V treats indices as signed, and a kernel may index bytes with 32 bits.
const MAX_DESCRIPTOR_BYTES: u32 = 1 << 31;

#[derive(Clone)]
pub(crate) struct PhysicalDevice {
    pub instance: Arc<Instance>,
    pub handle: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub(super) extensions: Extensions,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    /// Zero if push descriptors are not used.
    pub max_push_descriptors: u32,
    /// A pipeline can demand [`DeviceInfo::subgroup_size`]. Otherwise that is the only size.
    pub pins_subgroup_size: bool,
    /// A kernel that asks for a rounding mode must ask for it with all its types.
    pub has_one_rounding_mode: bool,
    /// A mask of the memory types that are device-local and as good as any for the host.
    pub unified_memory_types: u32,
}

impl PhysicalDevice {
    /// The devices that can run our modules.
    pub fn all(instance: &Arc<Instance>) -> Result<Vec<PhysicalDevice>> {
        // Drivers set up their devices now.
        let _turn = LIFECYCLE.lock();
        // SAFETY: The instance is alive.
        let handles = unsafe { instance.raw.enumerate_physical_devices() }
            .map_err(|error| Error::NoDriver(format!("the loader answers {error:?}")))?;
        Ok(handles
            .into_iter()
            .filter_map(|handle| PhysicalDevice::query(instance, handle))
            .collect())
    }

    fn query(instance: &Arc<Instance>, handle: vk::PhysicalDevice) -> Option<PhysicalDevice> {
        let Instance { raw, mask, .. } = &**instance;
        // SAFETY: The handle comes from this instance.
        let (mut core, memory, families, listed) = unsafe {
            (
                raw.get_physical_device_properties(handle),
                raw.get_physical_device_memory_properties(handle),
                raw.get_physical_device_queue_family_properties(handle),
                raw.enumerate_device_extension_properties(handle).ok()?,
            )
        };
        mask.apply_to_limits(&mut core.limits);
        let version = core_version(core.api_version).min(instance.version);
        let extensions = Extensions { version, listed };
        // A queue without graphics answers sooner, and a long kernel there holds up no desktop.
        let (queue_family, family) = (0..)
            .zip(families)
            .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .min_by_key(|(_, family)| {
                (
                    family.timestamp_valid_bits == 0,
                    family.queue_flags.contains(vk::QueueFlags::GRAPHICS),
                )
            })?;
        let timestamp_bits = if mask.hides_timestamps { 0 } else { family.timestamp_valid_bits };
        let more = MoreProperties::query(raw, handle, &extensions);

        let kind = match core.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::DiscreteGpu,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::IntegratedGpu,
            vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::VirtualGpu,
            vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        };
        let staged = mask.hides_unified_memory || kind == DeviceKind::DiscreteGpu;
        let unified_memory_types = if staged { 0 } else { unified_memory_types(&memory) };
        let heaps = memory.memory_heaps_as_slice().iter();
        let local_heaps =
            heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        // A driver that can only compile has no heaps.
        let memory_bytes = local_heaps.map(|heap| heap.size).max().unwrap_or(0);
        let memory_bytes = memory_bytes.min(mask.memory_bytes.unwrap_or(u64::MAX));

        let structs = query_features(raw, handle, &extensions);
        let pins_subgroup_size = structs.subgroup_size.subgroup_size_control == vk::TRUE
            && more
                .subgroup_size
                .required_subgroup_size_stages
                .contains(vk::ShaderStageFlags::COMPUTE);
        let mut features = structs.into_features();
        // From SPIR-V 1.6 on, a driver may choose among its sizes unless the pipeline names one.
        let sizes = &more.subgroup_size;
        if pins_subgroup_size
            || version < VulkanVersion::V1_3
            || sizes.min_subgroup_size == sizes.max_subgroup_size
        {
            features.extend(subgroup_feature(&more.subgroup));
        }
        features.extend(float_features(&more.float_controls));
        features.insert(Feature::FullProfile);
        quirks::apply(&more.driver, &mut features);
        mask.apply_to_features(&mut features);
        remove_unusable(&mut features);
        let mut limits = more.limits(&core.limits, memory_bytes);
        if pins_subgroup_size && features.contains(&Feature::Subgroups) {
            let most =
                sizes.max_compute_workgroup_subgroups.saturating_mul(more.subgroup.subgroup_size);
            limits.max_group_items = limits.max_group_items.min(most);
        }
        if !features.contains(&Feature::BufferAddress) {
            limits.max_buffer_bytes = limits.max_buffer_bytes.min(limits.max_descriptor_bytes);
        }
        if !limits.meet_full_profile(memory_bytes) {
            features.remove(&Feature::FullProfile);
        }
        let info = DeviceInfo {
            name: text(core.device_name_as_c_str()),
            kind,
            vendor_id: core.vendor_id,
            device_id: core.device_id,
            driver: more.driver().unwrap_or_else(|| format!("version {:#x}", core.driver_version)),
            driver_version: core.driver_version,
            device_uuid: more.ids.device_uuid,
            driver_uuid: more.ids.driver_uuid,
            vulkan: version,
            features,
            compute_units: more.compute_units(kind),
            subgroup_size: more.subgroup.subgroup_size.max(1),
            memory_bytes,
            unified_memory: unified_memory_types != 0,
            timestamp_period_ns: (timestamp_bits > 0).then_some(core.limits.timestamp_period),
            limits,
        };
        let max_push_descriptors =
            if mask.hides_push_descriptors { 0 } else { more.push_descriptor.max_push_descriptors };
        Some(PhysicalDevice {
            instance: instance.clone(),
            handle,
            info,
            extensions,
            queue_family,
            timestamp_bits,
            max_push_descriptors,
            pins_subgroup_size,
            has_one_rounding_mode: more.float_controls.rounding_mode_independence
                == vk::ShaderFloatControlsIndependence::NONE,
            unified_memory_types,
        })
    }
}

pub(super) fn text(name: Result<&CStr, FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn unified_memory_types(memory: &vk::PhysicalDeviceMemoryProperties) -> u32 {
    use vk::MemoryPropertyFlags as Flags;
    let wanted =
        Flags::DEVICE_LOCAL | Flags::HOST_VISIBLE | Flags::HOST_COHERENT | Flags::HOST_CACHED;
    let types = memory.memory_types_as_slice().iter().enumerate();
    types
        .filter(|(_, kind)| kind.property_flags.contains(wanted))
        .map(|(index, _)| 1 << index)
        .sum()
}

fn query_features(
    raw: &ash::Instance,
    handle: vk::PhysicalDevice,
    has: &Extensions,
) -> FeatureStructs {
    let mut structs = FeatureStructs::default();
    // SAFETY: The handle comes from this instance, and the chain holds only what the device knows.
    unsafe {
        if has.version >= VulkanVersion::V1_1 {
            raw.get_physical_device_features2(handle, &mut structs.chain(has));
        }
        structs.core = raw.get_physical_device_features(handle);
    }
    structs
}

/// The properties beyond Vulkan 1.0. Those that a device does not know stay zero.
#[derive(Default)]
struct MoreProperties {
    ids: vk::PhysicalDeviceIDProperties<'static>,
    subgroup: vk::PhysicalDeviceSubgroupProperties<'static>,
    subgroup_size: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    maintenance3: vk::PhysicalDeviceMaintenance3Properties<'static>,
    maintenance4: vk::PhysicalDeviceMaintenance4Properties<'static>,
    driver: vk::PhysicalDeviceDriverProperties<'static>,
    float_controls: vk::PhysicalDeviceFloatControlsProperties<'static>,
    push_descriptor: vk::PhysicalDevicePushDescriptorPropertiesKHR<'static>,
    nvidia: vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV<'static>,
    amd: vk::PhysicalDeviceShaderCorePropertiesAMD<'static>,
    amd_active: vk::PhysicalDeviceShaderCoreProperties2AMD<'static>,
    arm: vk::PhysicalDeviceShaderCoreBuiltinsPropertiesARM<'static>,
}

impl MoreProperties {
    fn query(raw: &ash::Instance, handle: vk::PhysicalDevice, extensions: &Extensions) -> Self {
        let mut more = MoreProperties::default();
        if extensions.version == VulkanVersion::V1_0 {
            return more;
        }
        let structs: [(bool, &mut dyn vk::ExtendsPhysicalDeviceProperties2); 12] = [
            (true, &mut more.ids),
            (true, &mut more.subgroup),
            (extensions.has(SUBGROUP_SIZE), &mut more.subgroup_size),
            (true, &mut more.maintenance3),
            (extensions.version >= VulkanVersion::V1_3, &mut more.maintenance4),
            (extensions.has(DRIVER_PROPERTIES), &mut more.driver),
            (extensions.has(FLOAT_CONTROLS), &mut more.float_controls),
            (extensions.lists(khr::push_descriptor::NAME), &mut more.push_descriptor),
            (extensions.lists(nv::shader_sm_builtins::NAME), &mut more.nvidia),
            (extensions.lists(amd::shader_core_properties::NAME), &mut more.amd),
            (extensions.lists(amd::shader_core_properties2::NAME), &mut more.amd_active),
            (extensions.lists(arm::shader_core_builtins::NAME), &mut more.arm),
        ];
        let known = structs.into_iter().filter(|(is_known, _)| *is_known);
        let mut chain = known
            .fold(vk::PhysicalDeviceProperties2::default(), |chain, (_, s)| chain.push_next(s));
        // SAFETY: The handle comes from this instance, and the device knows every structure.
        unsafe { raw.get_physical_device_properties2(handle, &mut chain) };
        more
    }

    fn driver(&self) -> Option<String> {
        let name = text(self.driver.driver_name_as_c_str());
        (!name.is_empty()).then(|| format!("{name} {}", text(self.driver.driver_info_as_c_str())))
    }

    fn compute_units(&self, kind: DeviceKind) -> Option<u32> {
        if kind == DeviceKind::Cpu {
            return Some(std::thread::available_parallelism().ok()?.get() as u32);
        }
        let amd_arrays = self.amd.shader_engine_count * self.amd.shader_arrays_per_engine_count;
        let counts = [
            self.nvidia.shader_sm_count,
            self.amd_active.active_compute_unit_count,
            amd_arrays * self.amd.compute_units_per_shader_array,
            self.arm.shader_core_count,
        ];
        counts.into_iter().find(|&count| count > 0)
    }

    fn limits(&self, core: &vk::PhysicalDeviceLimits, memory_bytes: u64) -> Limits {
        let whole_words = |bytes: u64| bytes / WORD_BYTES * WORD_BYTES;
        let stated =
            [self.maintenance3.max_memory_allocation_size, self.maintenance4.max_buffer_size];
        let stated = stated.into_iter().filter(|&bytes| bytes > 0);
        Limits {
            max_buffer_bytes: whole_words(
                stated.fold(memory_bytes.min(MAX_MEMORY_BYTES), u64::min),
            ),
            max_descriptor_bytes: whole_words(
                core.max_storage_buffer_range.min(MAX_DESCRIPTOR_BYTES).into(),
            ),
            max_descriptors: MAX_DESCRIPTORS
                .min(core.max_per_stage_descriptor_storage_buffers)
                .min(core.max_per_stage_resources)
                .min(core.max_descriptor_set_storage_buffers),
            buffer_alignment: core.min_storage_buffer_offset_alignment.max(128),
            local_memory_bytes: core.max_compute_shared_memory_size,
            max_group_items: core.max_compute_work_group_invocations,
            max_local_size: core.max_compute_work_group_size,
            max_group_count: core.max_compute_work_group_count,
            max_push_constant_bytes: core.max_push_constants_size,
        }
    }
}
