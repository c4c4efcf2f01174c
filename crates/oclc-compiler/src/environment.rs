//! What a program can see of the compiler, its options and the device.

use oclc_interface::{Feature, Target};
use oclc_preprocess::Capability;

use crate::{Flag, LanguageVersion, Options};

/// Each extension, with the feature that a device needs for it.
const EXTENSIONS: [(&str, Option<Feature>); 9] = [
    ("cl_khr_byte_addressable_store", None),
    ("cl_khr_global_int32_base_atomics", None),
    ("cl_khr_global_int32_extended_atomics", None),
    ("cl_khr_local_int32_base_atomics", None),
    ("cl_khr_local_int32_extended_atomics", None),
    ("cl_khr_int64_base_atomics", Some(Feature::Int64Atomics)),
    ("cl_khr_int64_extended_atomics", Some(Feature::Int64Atomics)),
    ("cl_khr_fp16", Some(Feature::Float16)),
    ("cl_khr_fp64", Some(Feature::Float64)),
];

const LANGUAGE_FEATURES: [(&str, Option<Feature>); 2] =
    [("__opencl_c_int64", None), ("__opencl_c_fp64", Some(Feature::Float64))];

const FAST_FMA: [(&str, Option<Feature>); 2] =
    [("FP_FAST_FMAF", Some(Feature::FusedFma32)), ("FP_FAST_FMA", Some(Feature::FusedFma64))];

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

/// The OpenCL extensions that work on a target. Each is also a predefined macro.
pub fn extensions(target: &Target) -> impl Iterator<Item = &'static str> {
    present(&EXTENSIONS, target)
}

/// The optional features of OpenCL C 3.0 that work on a target. In 3.0 each is a predefined macro.
pub fn language_features(target: &Target) -> impl Iterator<Item = &'static str> {
    present(&LANGUAGE_FEATURES, target)
}

fn present(
    table: &[(&'static str, Option<Feature>)],
    target: &Target,
) -> impl Iterator<Item = &'static str> {
    table.iter().filter(|row| row.1.is_none_or(|feature| target.has(feature))).map(|row| row.0)
}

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
    let mut flags = vec!["__OCLC__"];
    flags.extend(extensions(target).chain(present(&FAST_FMA, target)));
    if options.version >= LanguageVersion::V2_0 {
        flags.extend(language_features(target));
        macros.extend(ATOMIC_CONSTANTS);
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
        extensions: extensions(target).map(String::from).collect(),
        generic_address_space: options.version == LanguageVersion::V2_0,
        single_precision_constant: options.has(Flag::SinglePrecisionConstant),
        relaxed_math: options.has(Flag::FastRelaxedMath)
            || options.has(Flag::UnsafeMathOptimizations),
        finite_math_only: options.has(Flag::FiniteMathOnly) || options.has(Flag::FastRelaxedMath),
        denorms_are_zero: options.has(Flag::DenormsAreZero),
        correctly_rounded_divide_sqrt: options.has(Flag::Fp32CorrectlyRoundedDivideSqrt),
        extra_warnings: options.extra_warnings,
    }
}

/// Answers `__has_attribute` and its kin.
pub(crate) fn supports(capability: Capability, name: &str) -> bool {
    let known: &[&str] = match capability {
        Capability::Attribute => &[
            "aligned",
            "always_inline",
            "ext_vector_type",
            "noinline",
            "opencl_unroll_hint",
            "overloadable",
            "packed",
            "reqd_work_group_size",
            "unused",
            "vec_type_hint",
            "work_group_size_hint",
        ],
        Capability::Builtin => &[
            "__builtin_astype",
            "__builtin_convertvector",
            "__builtin_inff",
            "__builtin_nanf",
            "__builtin_offsetof",
        ],
        Capability::Feature => &[
            "attribute_ext_vector_type",
            "attribute_overloadable",
            "c_alignas",
            "c_alignof",
            "c_static_assert",
        ],
    };
    known.contains(&name)
}
