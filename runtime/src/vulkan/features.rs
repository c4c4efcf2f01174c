//! Translates between Vulkan's feature structures and [`Feature`].

use std::ffi::CStr;

use ash::{ext, khr, vk};
use oclc_interface::{Feature, Features, VulkanVersion};

/// What a device has, as part of its core version or as an extension.
#[derive(Clone)]
pub(super) struct Extensions {
    pub version: VulkanVersion,
    pub listed: Vec<vk::ExtensionProperties>,
}

/// An extension, with the version that took it into the core.
#[derive(Clone, Copy)]
pub(super) struct Promoted(&'static CStr, VulkanVersion);

const STORAGE_8: Promoted = Promoted(khr::_8bit_storage::NAME, VulkanVersion::V1_2);
const FLOAT16_INT8: Promoted = Promoted(khr::shader_float16_int8::NAME, VulkanVersion::V1_2);
const ATOMIC_INT64: Promoted = Promoted(khr::shader_atomic_int64::NAME, VulkanVersion::V1_2);
const BUFFER_ADDRESS: Promoted = Promoted(khr::buffer_device_address::NAME, VulkanVersion::V1_2);
const MEMORY_MODEL: Promoted = Promoted(khr::vulkan_memory_model::NAME, VulkanVersion::V1_2);
const SUBGROUP_TYPES: Promoted =
    Promoted(khr::shader_subgroup_extended_types::NAME, VulkanVersion::V1_2);
pub(super) const SUBGROUP_SIZE: Promoted =
    Promoted(ext::subgroup_size_control::NAME, VulkanVersion::V1_3);
pub(super) const FLOAT_CONTROLS: Promoted =
    Promoted(khr::shader_float_controls::NAME, VulkanVersion::V1_2);
pub(super) const DRIVER_PROPERTIES: Promoted =
    Promoted(khr::driver_properties::NAME, VulkanVersion::V1_2);
pub(super) const STATISTICS: &CStr = khr::pipeline_executable_properties::NAME;

impl Extensions {
    pub fn lists(&self, name: &CStr) -> bool {
        self.listed.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }

    /// Whether an extension with structures can be used. Querying those needs Vulkan 1.1.
    pub fn can_use(&self, name: &CStr) -> bool {
        self.version >= VulkanVersion::V1_1 && self.lists(name)
    }

    pub fn has(&self, Promoted(name, core): Promoted) -> bool {
        self.version >= core || self.can_use(name)
    }

    /// The extensions that the features and generated modules rest on.
    pub fn to_enable(&self) -> Vec<&'static CStr> {
        let optional = [
            STORAGE_8,
            FLOAT16_INT8,
            ATOMIC_INT64,
            BUFFER_ADDRESS,
            MEMORY_MODEL,
            FLOAT_CONTROLS,
            SUBGROUP_TYPES,
            SUBGROUP_SIZE,
        ];
        let wanted = optional.into_iter().filter(|&extension| self.has(extension));
        let not_core = wanted.filter(|extension| self.version < extension.1);
        let mut names: Vec<_> = not_core.map(|extension| extension.0).collect();
        // A portability driver demands that its users acknowledge its subset.
        names.extend(Some(khr::portability_subset::NAME).filter(|name| self.lists(name)));
        names.extend(Some(ext::shader_atomic_float::NAME).filter(|name| self.can_use(name)));
        names.extend(Some(STATISTICS).filter(|name| self.can_use(name)));
        names
    }
}

/// The feature structures, for querying and for enabling.
#[derive(Default)]
pub(super) struct FeatureStructs {
    pub core: vk::PhysicalDeviceFeatures,
    storage8: vk::PhysicalDevice8BitStorageFeatures<'static>,
    storage16: vk::PhysicalDevice16BitStorageFeatures<'static>,
    float16_int8: vk::PhysicalDeviceShaderFloat16Int8Features<'static>,
    atomic_int64: vk::PhysicalDeviceShaderAtomicInt64Features<'static>,
    buffer_address: vk::PhysicalDeviceBufferDeviceAddressFeatures<'static>,
    memory_model: vk::PhysicalDeviceVulkanMemoryModelFeatures<'static>,
    atomic_float: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static>,
    subgroup_types: vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures<'static>,
    pub subgroup_size: vk::PhysicalDeviceSubgroupSizeControlFeatures<'static>,
    maintenance4: vk::PhysicalDeviceMaintenance4Features<'static>,
    statistics: vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR<'static>,
}

impl FeatureStructs {
    /// Each feature with a flag that it needs.
    fn flags(&mut self) -> [(Feature, &mut vk::Bool32); 17] {
        let floats = &mut self.atomic_float;
        [
            (Feature::Int8, &mut self.float16_int8.shader_int8),
            (Feature::Int16, &mut self.core.shader_int16),
            (Feature::Int64, &mut self.core.shader_int64),
            (Feature::Float16, &mut self.float16_int8.shader_float16),
            (Feature::Float64, &mut self.core.shader_float64),
            (Feature::Storage8, &mut self.storage8.storage_buffer8_bit_access),
            (Feature::Storage16, &mut self.storage16.storage_buffer16_bit_access),
            (Feature::Int64Atomics, &mut self.atomic_int64.shader_buffer_int64_atomics),
            (Feature::Int64Atomics, &mut self.atomic_int64.shader_shared_int64_atomics),
            (Feature::AtomicFloatAdd32, &mut floats.shader_buffer_float32_atomics),
            (Feature::AtomicFloatAdd32, &mut floats.shader_buffer_float32_atomic_add),
            (Feature::AtomicFloatAdd64, &mut floats.shader_buffer_float64_atomics),
            (Feature::AtomicFloatAdd64, &mut floats.shader_buffer_float64_atomic_add),
            (
                Feature::SubgroupExtendedTypes,
                &mut self.subgroup_types.shader_subgroup_extended_types,
            ),
            (Feature::BufferAddress, &mut self.buffer_address.buffer_device_address),
            (Feature::MemoryModel, &mut self.memory_model.vulkan_memory_model),
            (Feature::MemoryModel, &mut self.memory_model.vulkan_memory_model_device_scope),
        ]
    }

    pub fn enabling(features: &Features) -> FeatureStructs {
        let mut structs = FeatureStructs::default();
        for (feature, flag) in structs.flags() {
            *flag = features.contains(&feature).into();
        }
        // Every Vulkan 1.3 device has it, and SPIR-V 1.6 gives the work-group size through it.
        structs.maintenance4.maintenance4 = vk::TRUE;
        // Every device with the extension has it.
        structs.statistics.pipeline_executable_info = vk::TRUE;
        structs
    }

    pub fn into_features(mut self) -> Features {
        let flags = self.flags().map(|(feature, flag)| (feature, *flag == vk::TRUE));
        let is_present = |feature| !flags.contains(&(feature, false));
        flags.iter().map(|&(feature, _)| feature).filter(|&feature| is_present(feature)).collect()
    }

    /// Links the structures that the device knows. Needs Vulkan 1.1, and may be called once.
    pub fn chain(&mut self, extensions: &Extensions) -> vk::PhysicalDeviceFeatures2<'_> {
        let mut chain = vk::PhysicalDeviceFeatures2::default()
            .features(self.core)
            .push_next(&mut self.storage16);
        if extensions.has(STORAGE_8) {
            chain = chain.push_next(&mut self.storage8);
        }
        if extensions.has(FLOAT16_INT8) {
            chain = chain.push_next(&mut self.float16_int8);
        }
        if extensions.has(ATOMIC_INT64) {
            chain = chain.push_next(&mut self.atomic_int64);
        }
        if extensions.has(BUFFER_ADDRESS) {
            chain = chain.push_next(&mut self.buffer_address);
        }
        if extensions.has(MEMORY_MODEL) {
            chain = chain.push_next(&mut self.memory_model);
        }
        if extensions.can_use(ext::shader_atomic_float::NAME) {
            chain = chain.push_next(&mut self.atomic_float);
        }
        if extensions.has(SUBGROUP_TYPES) {
            chain = chain.push_next(&mut self.subgroup_types);
        }
        if extensions.has(SUBGROUP_SIZE) {
            chain = chain.push_next(&mut self.subgroup_size);
        }
        if extensions.can_use(STATISTICS) {
            chain = chain.push_next(&mut self.statistics);
        }
        if extensions.version >= VulkanVersion::V1_3 {
            chain = chain.push_next(&mut self.maintenance4);
        }
        chain
    }
}

/// Removes the features that our modules cannot use without one that is missing.
pub(super) fn remove_unusable(features: &mut Features) {
    const NEEDS: [(Feature, Feature); 3] = [
        (Feature::Int64Atomics, Feature::Int64),
        (Feature::AtomicFloatAdd64, Feature::Float64),
        (Feature::SubgroupExtendedTypes, Feature::Subgroups),
    ];
    for (feature, needed) in NEEDS {
        if !features.contains(&needed) {
            features.remove(&feature);
        }
    }
}

pub(super) fn subgroup_feature(subgroup: &vk::PhysicalDeviceSubgroupProperties) -> Option<Feature> {
    use vk::SubgroupFeatureFlags as Flags;
    let needed = Flags::BASIC | Flags::VOTE | Flags::BALLOT | Flags::ARITHMETIC | Flags::SHUFFLE;
    let is_present = subgroup.supported_operations.contains(needed)
        && subgroup.supported_stages.contains(vk::ShaderStageFlags::COMPUTE);
    is_present.then_some(Feature::Subgroups)
}

pub(super) fn float_features(controls: &vk::PhysicalDeviceFloatControlsProperties) -> Features {
    let independent =
        controls.denorm_behavior_independence == vk::ShaderFloatControlsIndependence::ALL;
    let alone = |flag| if independent { flag } else { vk::FALSE };
    let flags = [
        (Feature::PreserveSpecials16, controls.shader_signed_zero_inf_nan_preserve_float16),
        (Feature::PreserveSpecials32, controls.shader_signed_zero_inf_nan_preserve_float32),
        (Feature::PreserveSpecials64, controls.shader_signed_zero_inf_nan_preserve_float64),
        (Feature::RoundToEven16, controls.shader_rounding_mode_rte_float16),
        (Feature::RoundToEven32, controls.shader_rounding_mode_rte_float32),
        (Feature::RoundToEven64, controls.shader_rounding_mode_rte_float64),
        (Feature::PreserveDenormals16, alone(controls.shader_denorm_preserve_float16)),
        (Feature::PreserveDenormals64, alone(controls.shader_denorm_preserve_float64)),
    ];
    flags.into_iter().filter(|&(_, flag)| flag == vk::TRUE).map(|(feature, _)| feature).collect()
}
