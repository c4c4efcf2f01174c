//! What a device reports.

use oclc_runtime::compiler::{extensions, language_features};
use oclc_runtime::interface::{Feature, Target};
use oclc_runtime::{DeviceInfo, PRINTF_BUFFER_BYTES, now_ns};

use super::prelude::*;
use super::{image, platform};

/// Vulkan does not tell, and programs that rank devices multiply by it.
const NOMINAL_CLOCK_MHZ: cl_uint = 1000;

/// The compiler allows 1 GiB for all of a program's variables, which leaves room for several.
const MAX_VARIABLE_BYTES: u64 = 256 << 20;

const LANGUAGE_VERSIONS: [Version; 4] = [[1, 0, 0], [1, 1, 0], [1, 2, 0], [3, 0, 0]];

pub const fn register(table: &mut Dispatch) {
    table.clGetDeviceInfo = query!(|device, name| info(object(device)?, name));
    table.clRetainDevice = status!(|device| object::<Device>(device).map(drop));
    table.clReleaseDevice = table.clRetainDevice;
    table.clRetainDeviceEXT = table.clRetainDevice;
    table.clReleaseDeviceEXT = table.clRetainDevice;
    table.clGetHostTimer = status!(|device, host| timers(object(device)?, [Out::new(host)]));
    table.clGetDeviceAndHostTimer = status!(|device, on_device, host| {
        timers(object(device)?, [Out::new(on_device), Out::new(host)])
    });
}

/// The runtime moves device timestamps onto the host's clock.
fn timers<const N: usize>(_: &Object<Device>, places: [Out<cl_ulong>; N]) -> Result {
    ensure(places.iter().all(Out::is_wanted), CL_INVALID_VALUE)?;
    let now = now_ns();
    places.into_iter().for_each(|place| place.set(now));
    Ok(())
}

fn info(device: &Object<Device>, name: cl_device_info) -> Result<Info> {
    let known = identity(device, name)
        .or_else(|| resources(device.info(), name))
        .or_else(|| absent_features(name));
    if let Some(answer) = known {
        return Ok(answer);
    }
    // Only these depend on what probing finds, so listing devices does not open them.
    let opened = device.open().or(Err(CL_OUT_OF_RESOURCES))?;
    let target = opened.target();
    arithmetic(target, name)
        .or_else(|| language(device.info(), target, name))
        .or_else(|| image::device_limit(device.info(), target, name))
        .ok_or(CL_INVALID_VALUE)
}

fn identity(device: &Object<Device>, name: cl_device_info) -> Option<Info> {
    let info = device.info();
    Some(match name {
        CL_DEVICE_TYPE => Info::ulong(device.device_type),
        CL_DEVICE_NAME => Info::text(&info.name),
        // Programs that see the hardware's vendor reach for its inline assembly.
        CL_DEVICE_VENDOR => Info::text(platform::NAME),
        CL_DEVICE_VENDOR_ID => Info::uint(0),
        CL_DEVICE_PLATFORM => Info::handle(Platform::get()),
        CL_DEVICE_PROFILE => platform::profile(&[device.share()]),
        CL_DEVICE_VERSION => Info::text(platform::VERSION),
        CL_DEVICE_NUMERIC_VERSION => Info::version(platform::NUMERIC_VERSION),
        CL_DRIVER_VERSION => Info::text(format!("{} ({})", platform::RELEASE, info.driver)),
        CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 oclc"),
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR => Info::version([1, 2, 0]),
        CL_DEVICE_OPENCL_C_ALL_VERSIONS => {
            Info::versioned_names(LANGUAGE_VERSIONS.map(|version| ("OpenCL C", version)))
        }
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => Info::text("v0000-01-01-00"),
        CL_DEVICE_UUID_KHR => Info::array(&info.device_uuid),
        CL_DRIVER_UUID_KHR => Info::array(&info.driver_uuid),
        CL_DEVICE_LUID_VALID_KHR => Info::bool(false),
        CL_DEVICE_LUID_KHR => Info::array(&[0u8; CL_LUID_SIZE_KHR]),
        CL_DEVICE_NODE_MASK_KHR => Info::uint(0),
        CL_DEVICE_AVAILABLE
        | CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_ENDIAN_LITTLE
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => Info::bool(true),
        CL_DEVICE_ADDRESS_BITS => Info::uint(64),
        CL_DEVICE_EXECUTION_CAPABILITIES => Info::ulong(CL_EXEC_KERNEL),
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => Info::ulong(Queue::SUPPORTED_FLAGS),
        CL_DEVICE_REFERENCE_COUNT => Info::uint(1),
        _ => return None,
    })
}

fn resources(info: &DeviceInfo, name: cl_device_info) -> Option<Info> {
    let limits = &info.limits;
    Some(match name {
        CL_DEVICE_MAX_COMPUTE_UNITS => Info::uint(info.compute_units.unwrap_or(1)),
        CL_DEVICE_MAX_CLOCK_FREQUENCY => Info::uint(NOMINAL_CLOCK_MHZ),
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => Info::uint(3),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => {
            Info::sizes(limits.max_local_size.map(|size| size.min(limits.max_group_items).into()))
        }
        CL_DEVICE_MAX_WORK_GROUP_SIZE => Info::size(limits.max_group_items.into()),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::size(info.subgroup_size.into()),
        CL_DEVICE_GLOBAL_MEM_SIZE => Info::ulong(info.memory_bytes),
        CL_DEVICE_MAX_MEM_ALLOC_SIZE => Info::ulong(limits.max_buffer_bytes),
        CL_DEVICE_HOST_UNIFIED_MEMORY => Info::bool(info.unified_memory),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => Info::uint(limits.buffer_alignment as u32 * 8),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => Info::uint(128),
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => Info::uint(CL_NONE),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => Info::ulong(0),
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => Info::uint(64),
        CL_DEVICE_ERROR_CORRECTION_SUPPORT => Info::bool(false),
        CL_DEVICE_LOCAL_MEM_TYPE if info.kind == oclc_runtime::DeviceKind::Cpu => {
            Info::uint(CL_GLOBAL)
        }
        CL_DEVICE_LOCAL_MEM_TYPE => Info::uint(CL_LOCAL),
        CL_DEVICE_LOCAL_MEM_SIZE => Info::ulong(limits.local_memory_bytes.into()),
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => Info::ulong(bindable_bytes(info)),
        CL_DEVICE_MAX_CONSTANT_ARGS => Info::uint(32),
        CL_DEVICE_MAX_PARAMETER_SIZE => Info::size(4096),
        CL_DEVICE_PRINTF_BUFFER_SIZE => Info::size(PRINTF_BUFFER_BYTES),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => {
            Info::size(info.timestamp_period_ns.map_or(1, |period| period.ceil() as u64))
        }
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => Info::uint(0),
        _ => return None,
    })
}

/// The size of the largest buffer that a descriptor can reach.
fn bindable_bytes(info: &DeviceInfo) -> u64 {
    info.limits.max_descriptor_bytes.min(info.limits.max_buffer_bytes)
}

/// Sub-devices, built-in kernels, IL, shared virtual memory, pipes and queues on the device.
fn absent_features(name: cl_device_info) -> Option<Info> {
    Some(match name {
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES
        | CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_MAX_PIPE_ARGS
        | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
        | CL_DEVICE_PIPE_MAX_PACKET_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        | CL_DEVICE_MAX_ON_DEVICE_QUEUES
        | CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Info::uint(0),
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN
        | CL_DEVICE_SVM_CAPABILITIES
        | CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES
        | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => Info::ulong(0),
        CL_DEVICE_PARENT_DEVICE | CL_DEVICE_PARTITION_PROPERTIES => Info::null(),
        CL_DEVICE_BUILT_IN_KERNELS | CL_DEVICE_IL_VERSION => Info::text(""),
        CL_DEVICE_PARTITION_TYPE
        | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION
        | CL_DEVICE_ILS_WITH_VERSION => Info::empty(),
        _ => return None,
    })
}

/// Whether the compiler lists an extension or an optional feature of OpenCL C.
pub fn supports(target: &Target, name: &str) -> bool {
    extensions(target).chain(language_features(target)).any(|listed| listed == name)
}

fn when(condition: bool, bits: u64) -> u64 {
    if condition { bits } else { 0 }
}

fn arithmetic(target: &Target, name: cl_device_info) -> Option<Info> {
    const BASIC: cl_device_fp_config = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA;
    const DIRECTED: cl_device_fp_config = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    let (doubles, halves) = (supports(target, "cl_khr_fp64"), supports(target, "cl_khr_fp16"));
    Some(match name {
        CL_DEVICE_SINGLE_FP_CONFIG => Info::ulong(BASIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        CL_DEVICE_DOUBLE_FP_CONFIG => Info::ulong(when(doubles, BASIC | DIRECTED | CL_FP_DENORM)),
        CL_DEVICE_HALF_FP_CONFIG => {
            let denormals = when(target.has(Feature::PreserveDenormals16), CL_FP_DENORM);
            Info::ulong(when(halves, BASIC | denormals))
        }
        // Work-items are the lanes, on CPU drivers too.
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => Info::uint(1),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => {
            Info::uint(doubles.into())
        }
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF => {
            Info::uint(halves.into())
        }
        _ => return None,
    })
}

fn language(info: &DeviceInfo, target: &Target, name: cl_device_info) -> Option<Info> {
    let has = |feature: &str| supports(target, &format!("__opencl_c_{feature}"));
    let atomics = || {
        CL_DEVICE_ATOMIC_ORDER_RELAXED
            | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
            | when(has("atomic_order_acq_rel"), CL_DEVICE_ATOMIC_ORDER_ACQ_REL)
            | when(has("atomic_order_seq_cst"), CL_DEVICE_ATOMIC_ORDER_SEQ_CST)
            | when(has("atomic_scope_device"), CL_DEVICE_ATOMIC_SCOPE_DEVICE)
            | when(has("atomic_scope_all_devices"), CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)
    };
    let float_atomics = |width: u32| {
        let operations = [
            ("global_atomic_add", CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT),
            ("global_atomic_min_max", CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT),
            ("local_atomic_add", CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT),
            ("local_atomic_min_max", CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT),
        ];
        let bit = |(operation, bit)| when(has(&format!("ext_fp{width}_{operation}")), bit);
        Info::ulong(operations.into_iter().map(bit).sum())
    };
    Some(match name {
        CL_DEVICE_EXTENSIONS => Info::text(extensions(target).collect::<Vec<_>>().join(" ")),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => platform::with_versions(extensions(target)),
        CL_DEVICE_OPENCL_C_FEATURES => platform::with_versions(language_features(target)),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES => Info::ulong(atomics()),
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => Info::ulong(
            atomics() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
        ),
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT => float_atomics(16),
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT => float_atomics(32),
        CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT => float_atomics(64),
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT => Info::bool(true),
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT => Info::bool(has("generic_address_space")),
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => {
            Info::bool(has("work_group_collective_functions"))
        }
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => {
            let size_bytes = bindable_bytes(info).min(MAX_VARIABLE_BYTES);
            Info::size(when(has("program_scope_global_variables"), size_bytes))
        }
        CL_DEVICE_MAX_NUM_SUB_GROUPS => {
            let sub_groups = info.limits.max_group_items.div_ceil(info.subgroup_size);
            Info::uint(if has("subgroups") { sub_groups } else { 0 })
        }
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR => Info::ulong(
            when(has("integer_dot_product_input_4x8bit"), DOT_PRODUCT_OF_VECTORS)
                | when(has("integer_dot_product_input_4x8bit_packed"), DOT_PRODUCT_OF_WORDS),
        ),
        DOT_PRODUCT_ACCELERATION_OF_VECTORS | DOT_PRODUCT_ACCELERATION_OF_WORDS => {
            Info::array(&[CL_FALSE; 6])
        }
        _ => return None,
    })
}

// `opencl-sys` lacks `cl_ext_float_atomics`.
const CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4231;
const CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4232;
const CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 0x4233;
const CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT: u64 = 1 << 1;
const CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT: u64 = 1 << 2;
const CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT: u64 = 1 << 17;
const CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT: u64 = 1 << 18;

// Patterns need names in capitals.
const DOT_PRODUCT_OF_VECTORS: u64 = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR;
const DOT_PRODUCT_OF_WORDS: u64 = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR;
const DOT_PRODUCT_ACCELERATION_OF_VECTORS: cl_device_info =
    CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR;
const DOT_PRODUCT_ACCELERATION_OF_WORDS: cl_device_info =
    CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR;
