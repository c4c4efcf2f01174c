//! The extensions and the optional features of OpenCL C that work on a target.

use oclc_interface::Feature::{Float16, Float64, Int64Atomics, SubgroupExtendedTypes, Subgroups};
use oclc_interface::{Feature, Target};

/// Names, each with the features that a device needs for it.
pub(crate) type Table = &'static [(&'static str, &'static [Feature])];

/// Even the basic functions take `long`, which Vulkan counts as an extended type.
const SUB_GROUPS: &[Feature] = &[Subgroups, SubgroupExtendedTypes];
const DOUBLE_ATOMICS: &[Feature] = &[Float64, Int64Atomics];

const EXTENSIONS: Table = &[
    ("cl_khr_3d_image_writes", &[]),
    ("cl_khr_byte_addressable_store", &[]),
    ("cl_khr_extended_bit_ops", &[]),
    ("cl_khr_fp16", &[Float16]),
    ("cl_khr_fp64", &[Float64]),
    ("cl_khr_global_int32_base_atomics", &[]),
    ("cl_khr_global_int32_extended_atomics", &[]),
    ("cl_khr_int64_base_atomics", &[Int64Atomics]),
    ("cl_khr_int64_extended_atomics", &[Int64Atomics]),
    ("cl_khr_integer_dot_product", &[]),
    ("cl_khr_local_int32_base_atomics", &[]),
    ("cl_khr_local_int32_extended_atomics", &[]),
    ("cl_khr_subgroup_ballot", SUB_GROUPS),
    ("cl_khr_subgroup_clustered_reduce", SUB_GROUPS),
    ("cl_khr_subgroup_extended_types", SUB_GROUPS),
    ("cl_khr_subgroup_non_uniform_arithmetic", SUB_GROUPS),
    ("cl_khr_subgroup_non_uniform_vote", SUB_GROUPS),
    ("cl_khr_subgroup_rotate", SUB_GROUPS),
    ("cl_khr_subgroup_shuffle", SUB_GROUPS),
    ("cl_khr_subgroup_shuffle_relative", SUB_GROUPS),
    ("cl_ext_float_atomics", &[]),
    // These add only to the host's API, but programs can test for them too.
    ("cl_khr_create_command_queue", &[]),
    ("cl_khr_device_uuid", &[]),
    ("cl_khr_extended_versioning", &[]),
    ("cl_khr_icd", &[]),
    ("cl_khr_image2d_from_buffer", &[]),
];

/// The embedded profile lists what the full one takes for granted.
const EMBEDDED_EXTENSIONS: Table = &[("cles_khr_int64", &[])];

/// Vulkan has no sequentially consistent order, and no scope beyond the device.
const LANGUAGE_FEATURES: Table = &[
    ("__opencl_c_3d_image_writes", &[]),
    ("__opencl_c_atomic_order_acq_rel", &[]),
    ("__opencl_c_atomic_scope_device", &[]),
    ("__opencl_c_ext_fp32_global_atomic_add", &[]),
    ("__opencl_c_ext_fp32_global_atomic_min_max", &[]),
    ("__opencl_c_ext_fp32_local_atomic_add", &[]),
    ("__opencl_c_ext_fp32_local_atomic_min_max", &[]),
    ("__opencl_c_ext_fp64_global_atomic_add", DOUBLE_ATOMICS),
    ("__opencl_c_ext_fp64_global_atomic_min_max", DOUBLE_ATOMICS),
    ("__opencl_c_ext_fp64_local_atomic_add", DOUBLE_ATOMICS),
    ("__opencl_c_ext_fp64_local_atomic_min_max", DOUBLE_ATOMICS),
    ("__opencl_c_fp64", &[Float64]),
    ("__opencl_c_generic_address_space", &[]),
    ("__opencl_c_images", &[]),
    ("__opencl_c_int64", &[]),
    ("__opencl_c_integer_dot_product_input_4x8bit", &[]),
    ("__opencl_c_integer_dot_product_input_4x8bit_packed", &[]),
    ("__opencl_c_program_scope_global_variables", &[]),
    ("__opencl_c_read_write_images", &[]),
    ("__opencl_c_subgroups", SUB_GROUPS),
    ("__opencl_c_work_group_collective_functions", &[]),
];

/// Programs may enable these and call their functions, but they are not listed.
const UNLISTED_EXTENSIONS: Table = &[
    // It also promises that sub-groups make progress independently, and Vulkan does not.
    ("cl_khr_subgroups", SUB_GROUPS),
    // Khronos's conformance tests refuse a device that lists it.
    ("cl_khr_work_group_uniform_arithmetic", &[]),
];

/// The OpenCL extensions that work on a target. Each is also a predefined macro.
pub fn extensions(target: &Target) -> impl Iterator<Item = &'static str> {
    let embedded = if target.has(Feature::FullProfile) { &[] } else { EMBEDDED_EXTENSIONS };
    present(EXTENSIONS, target).chain(present(embedded, target))
}

/// The extensions that a program may use.
pub(crate) fn usable_extensions(target: &Target) -> impl Iterator<Item = &'static str> {
    extensions(target).chain(present(UNLISTED_EXTENSIONS, target))
}

/// The optional features of OpenCL C 3.0 that work on a target. From 2.0 on, each is a macro.
pub fn language_features(target: &Target) -> impl Iterator<Item = &'static str> {
    present(LANGUAGE_FEATURES, target)
}

/// The major, minor and patch version of an extension or a feature.
pub fn extension_version(name: &str) -> [u32; 3] {
    match name {
        "cl_khr_integer_dot_product" => [2, 0, 0],
        _ if name.starts_with("__opencl_c_") => [3, 0, 0],
        _ => [1, 0, 0],
    }
}

pub(crate) fn present(table: Table, target: &Target) -> impl Iterator<Item = &'static str> {
    let works = |needs: &[Feature]| needs.iter().all(|&feature| target.has(feature));
    table.iter().filter(move |row| works(row.1)).map(|row| row.0)
}
