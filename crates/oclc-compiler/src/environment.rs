//! What a program can see of the compiler, its options and the device.

use oclc_interface::{Feature, Target};
use oclc_preprocess::Capability;
use oclc_sema::{MathOptions, Precompiled};

use crate::extensions::{Table, extensions, language_features, present, usable_extensions};
use crate::{Flag, LanguageVersion, Options};

static PRECOMPILED: &[Precompiled] = include!(concat!(env!("OUT_DIR"), "/precompiled.rs"));

const FAST_FMA: Table =
    &[("FP_FAST_FMAF", &[Feature::FusedFma32]), ("FP_FAST_FMA", &[Feature::FusedFma64])];

/// What `__has_feature` knows.
const CLANG_FEATURES: &[&str] = &[
    "attribute_ext_vector_type",
    "attribute_overloadable",
    "c_alignas",
    "c_alignof",
    "c_generic_selections",
    "c_static_assert",
];

/// The constants of the atomics that OpenCL C 2.0 added, with clang's values.
const ATOMIC_CONSTANTS: [(&str, &str); 13] = [
    ("memory_order_relaxed", "((memory_order)0)"),
    ("memory_order_acquire", "((memory_order)2)"),
    ("memory_order_release", "((memory_order)3)"),
    ("memory_order_acq_rel", "((memory_order)4)"),
    ("memory_order_seq_cst", "((memory_order)5)"),
    ("memory_scope_work_item", "((memory_scope)0)"),
    ("memory_scope_work_group", "((memory_scope)1)"),
    ("memory_scope_device", "((memory_scope)2)"),
    ("memory_scope_all_devices", "((memory_scope)3)"),
    ("memory_scope_all_svm_devices", "((memory_scope)3)"),
    ("memory_scope_sub_group", "((memory_scope)4)"),
    ("ATOMIC_VAR_INIT(value)", "(value)"),
    ("ATOMIC_FLAG_INIT", "0"),
];

/// The predefined macros that depend on the options or the target.
pub(crate) fn macros(options: &Options, target: &Target) -> Vec<(&'static str, &'static str)> {
    let version = match options.version {
        LanguageVersion::V1_0 => "100",
        LanguageVersion::V1_1 => "110",
        LanguageVersion::V1_2 => "120",
        LanguageVersion::V2_0 => "200",
        LanguageVersion::V3_0 => "300",
    };
    let mut macros = vec![("__OPENCL_VERSION__", "300"), ("__OPENCL_C_VERSION__", version)];
    let mut flags = vec!["__OCLC__", "__IMAGE_SUPPORT__"];
    flags.extend(extensions(target).chain(present(FAST_FMA, target)));
    if options.version >= LanguageVersion::V2_0 {
        flags.extend(language_features(target));
        macros.extend(ATOMIC_CONSTANTS);
    }
    if !target.has(Feature::FullProfile) {
        flags.push("__EMBEDDED_PROFILE__");
    }
    if options.has(Flag::FastRelaxedMath) {
        flags.push("__FAST_RELAXED_MATH__");
    }
    macros.extend(flags.into_iter().map(|name| (name, "1")));
    macros
}

pub(crate) fn language(options: &Options, target: &Target) -> oclc_sema::Options {
    oclc_sema::Options {
        version: options.version,
        extensions: usable_extensions(target).map(String::from).collect(),
        features: target.features.iter().copied().filter(|&it| target.has(it)).collect(),
        generic_address_space: options.version >= LanguageVersion::V2_0,
        uniform_work_groups: options.has(Flag::UniformWorkGroupSize),
        single_precision_constant: options.has(Flag::SinglePrecisionConstant),
        relaxed_math: options.has(Flag::FastRelaxedMath)
            || options.has(Flag::UnsafeMathOptimizations),
        finite_math_only: options.has(Flag::FiniteMathOnly) || options.has(Flag::FastRelaxedMath),
        denorms_are_zero: options.has(Flag::DenormsAreZero),
        correctly_rounded_divide_sqrt: options.has(Flag::Fp32CorrectlyRoundedDivideSqrt),
        extra_warnings: options.extra_warnings,
        precompiled: PRECOMPILED,
    }
}

/// Answers `__has_attribute` and its kin.
pub(crate) fn supports(capability: Capability, name: &str) -> bool {
    match capability {
        Capability::Attribute => oclc_sema::has_attribute(name),
        Capability::Builtin => oclc_sema::has_builtin(name),
        Capability::Feature => CLANG_FEATURES.contains(&name),
    }
}
