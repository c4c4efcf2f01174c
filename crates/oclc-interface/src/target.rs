//! What the compiler may assume about the device and the launch.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use crate::{CheckRequest, ScheduleRequest};

/// A Vulkan core version, which fixes the SPIR-V version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
pub enum VulkanVersion {
    #[strum(serialize = "vulkan1.0")]
    #[serde(rename = "1.0")]
    V1_0,
    #[strum(serialize = "vulkan1.1")]
    #[serde(rename = "1.1")]
    V1_1,
    #[strum(serialize = "vulkan1.2")]
    #[serde(rename = "1.2")]
    V1_2,
    #[strum(serialize = "vulkan1.3")]
    #[serde(rename = "1.3")]
    V1_3,
}

/// An optional ability of a device. Each comment names the Vulkan feature or property behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// `shaderInt8`.
    Int8,
    /// `shaderInt16`.
    Int16,
    /// `shaderInt64`.
    Int64,
    /// `shaderFloat16`.
    Float16,
    /// `shaderFloat64`.
    Float64,
    /// `storageBuffer8BitAccess`.
    Storage8,
    /// `storageBuffer16BitAccess`.
    Storage16,
    /// `shaderBufferInt64Atomics` and `shaderSharedInt64Atomics`.
    Int64Atomics,
    /// `shaderBufferFloat32Atomics` and `shaderBufferFloat32AtomicAdd`.
    AtomicFloatAdd32,
    /// `shaderBufferFloat64Atomics` and `shaderBufferFloat64AtomicAdd`.
    AtomicFloatAdd64,
    /// The basic, vote, ballot, arithmetic and shuffle subgroup operations, in compute shaders.
    Subgroups,
    /// `shaderSubgroupExtendedTypes`.
    SubgroupExtendedTypes,
    /// `bufferDeviceAddress`.
    BufferAddress,
    /// `shaderSignedZeroInfNanPreserveFloat16`.
    PreserveSpecials16,
    /// `shaderSignedZeroInfNanPreserveFloat32`.
    PreserveSpecials32,
    /// `shaderSignedZeroInfNanPreserveFloat64`.
    PreserveSpecials64,
    /// `shaderRoundingModeRTEFloat16`.
    RoundToEven16,
    /// `shaderRoundingModeRTEFloat32`.
    RoundToEven32,
    /// `shaderRoundingModeRTEFloat64`.
    RoundToEven64,
    /// `shaderDenormPreserveFloat16`, where `denormBehaviorIndependence` lets it be set alone.
    PreserveDenormals16,
    /// `shaderDenormPreserveFloat64`, where `denormBehaviorIndependence` lets it be set alone.
    PreserveDenormals64,
    /// Probed: GLSL's `Fma` rounds once for floats.
    FusedFma32,
    /// Probed: GLSL's `Fma` rounds once for doubles.
    FusedFma64,
    /// Probed: double division and square root are correctly rounded.
    ExactDivideSqrt64,
    /// Probed: the driver does not fold `x * 0.0` or `x + 0.0`.
    ExactZeroOperands,
    /// Probed: floats round to even without the mode, which makes NVIDIA's division slow.
    EvenByDefault32,
    /// Probed: double arithmetic keeps subnormal operands and results.
    KeepsDenormals64,
    /// Probed: float division is within 2.5 ULP for divisors above 2^126 too.
    FullRangeDivide32,
    /// Probed: the float square root is within 2 ULP.
    AccurateSqrt32,
    /// Probed: the float `Exp2` is within 2.5 ULP, and within 1.7 ULP for operands from 1 on.
    AccurateExp2,
    /// Probed: the float `Exp2` is within 2.5 ULP, which suffices for a relaxed `exp`.
    RelaxedExp,
    /// Probed: the minimum or maximum of two subnormal floats is the right one, or zero.
    ConsistentMinMax32,
    /// The driver does not load from an address in a branch that no invocation takes. The lavapipe
    /// of Mesa 26 does, if the address is uniform.
    SkipsUntakenLoads,
    /// An invocation that leaves a loop before its neighbours keeps the values that it computed
    /// there. On the lavapipe of Mesa 22.3 it does not.
    KeepsLoopValues,
    /// The limits are those of OpenCL's full profile. Otherwise the profile is the embedded one.
    FullProfile,
    /// The driver tests the bounds of every access through a descriptor, as NVIDIA's does, so
    /// reads are faster through addresses.
    ChecksDescriptors,
    /// Branches may nest as deeply as SPIR-V allows. On lavapipe they may not.
    DeepBranches,
    /// `vulkanMemoryModel` and `vulkanMemoryModelDeviceScope`.
    MemoryModel,
    /// Probed: a float that is out of range converts to the nearest 32-bit integer, and NaN to zero.
    SaturatingConversions,
}

impl Feature {
    /// Whether current desktop drivers all have the feature, so that the default target assumes it.
    fn is_common(self) -> bool {
        !matches!(
            self,
            Feature::AtomicFloatAdd32
                | Feature::AtomicFloatAdd64
                | Feature::PreserveDenormals16
                | Feature::PreserveDenormals64
                | Feature::FusedFma32
                | Feature::FusedFma64
                | Feature::ExactDivideSqrt64
                | Feature::ExactZeroOperands
                | Feature::KeepsLoopValues
                | Feature::ChecksDescriptors
                | Feature::DeepBranches
                | Feature::SaturatingConversions
                | Feature::EvenByDefault32
                | Feature::KeepsDenormals64
                | Feature::FullRangeDivide32
                | Feature::AccurateSqrt32
                | Feature::AccurateExp2
        )
    }
}

/// A set of features, in a fixed order.
pub type Features = BTreeSet<Feature>;

/// How a kernel reaches its buffer arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Addressing {
    /// Each buffer is a storage buffer descriptor of at most 2 GiB.
    #[default]
    Descriptors,
    /// Each buffer is a device address in the argument block. Needs [`Feature::BufferAddress`].
    Addresses,
}

/// What runs the kernels, which decides what is fast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Processor {
    #[default]
    Gpu,
    /// The host's, with a sub-group in the lanes of a vector register.
    Cpu,
    /// A CPU whose sub-groups are eight invocations in the order of their ids, and whose driver
    /// computes once what they share. It has [`Feature::Subgroups`] and [`Feature::BufferAddress`].
    /// The host must keep 64 readable bytes on both sides of each buffer's address, even of null.
    EightLaneCpu,
}

/// The device that a module is compiled for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub vulkan: VulkanVersion,
    /// What the module may use. It declares only what it does use.
    pub features: Features,
    pub addressing: Addressing,
    /// An argument block larger than this goes in a buffer.
    pub max_push_constant_bytes: u32,
    pub processor: Processor,
}

impl Target {
    /// Whether modules can use a feature. One that lacks what it rests on does not count.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
            && match feature {
                Feature::Int64Atomics => self.has(Feature::Int64),
                // These need SPIR-V 1.3.
                Feature::Subgroups | Feature::BufferAddress | Feature::MemoryModel => {
                    self.vulkan >= VulkanVersion::V1_1
                }
                _ => true,
            }
    }

    /// Whether modules request the float control behind this feature.
    pub fn asks_for_mode(&self, feature: Feature) -> bool {
        let is_default = feature == Feature::RoundToEven32 && self.has(Feature::EvenByDefault32);
        self.has(feature) && !is_default
    }
}

impl Default for Target {
    fn default() -> Self {
        Target {
            vulkan: VulkanVersion::V1_2,
            features: Feature::iter().filter(|f| f.is_common()).collect(),
            addressing: Addressing::Descriptors,
            max_push_constant_bytes: 128,
            processor: Processor::Gpu,
        }
    }
}

/// In each dimension, global offset plus global size may not exceed this without
/// [`LaunchFacts::wide_ids`]. It leaves room, so that an id plus a small constant cannot overflow.
pub const NARROW_ID_LIMIT: u64 = (1 << 31) - (1 << 24);

/// What is known about a launch. The default is what a module on disk is compiled with.
///
/// Whoever launches a module compiled with a fact must check the fact at every launch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct LaunchFacts {
    /// The work-group size of the dispatch. In the last groups of a non-uniform range it is smaller
    /// than the enqueued size, and than a required one.
    pub local_size: Option<[u32; 3]>,
    /// There is no global offset, and the range is one dispatch of groups of the enqueued size.
    pub starts_at_origin: bool,
    /// No buffer argument that the kernel writes overlaps another buffer argument.
    pub distinct_buffers: bool,
    /// Ids and sizes may exceed [`NARROW_ID_LIMIT`], so they are computed in 64 bits.
    pub wide_ids: bool,
    /// By parameter index: the bits of a sampler or of a number or vector of up to 8 bytes,
    /// or an image's
    /// [`Format`](crate::ImageField::Format). For checks, also the bytes behind a pointer.
    pub arguments: BTreeMap<u32, u64>,
    /// By parameter index: an image's width, height, depth, row pitch and slice pitch.
    pub image_sizes: BTreeMap<u32, [u32; 5]>,
    /// The global size, with ones for unused dimensions. Counts only with `starts_at_origin` and
    /// without `wide_ids`.
    pub global_size: Option<[u32; 3]>,
    /// Lets the compiler deal out the work-items anew, if the local and the global size are known.
    /// If it does, it fills in [`KernelLayout::dispatch`](crate::KernelLayout::dispatch).
    pub schedule: Option<ScheduleRequest>,
    /// The driver is the lavapipe of Mesa 22.3, which cuts loops short, and the host follows
    /// [`KernelLayout::loops`](crate::KernelLayout::loops).
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resumable: bool,
    /// `local_size` is only that of the dispatch, which covers a range of one dimension with whole
    /// groups. The kernel sees the enqueued size. Needs `starts_at_origin`, and a kernel whose
    /// work-items do not cooperate.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub regrouped: bool,
    /// Makes the kernel check itself, and fills in [`KernelLayout::checks`](crate::KernelLayout::checks).
    #[serde(skip)]
    pub checks: Option<CheckRequest>,
}
