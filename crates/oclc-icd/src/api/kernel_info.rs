//! Asking about kernels.

use oclc_runtime::interface::{ImageAccess, ParameterKind, Qualifiers};
use oclc_runtime::{self as runtime, DeviceInfo};

use super::device::supports;
use super::kernel::parameter;
use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clGetKernelInfo = query!(|kernel, name| info(object(kernel)?, name));
    table.clGetKernelArgInfo =
        query!(|kernel, index, name| argument_info(object(kernel)?, index, name));
    table.clGetKernelWorkGroupInfo = query!(|kernel, device, name| {
        work_group_info(object(kernel)?, optional_object(device)?, name)
    });
    table.clGetKernelSubGroupInfo =
        status!(|kernel, device, name, input_size, input, capacity, value, size| {
            let (kernel, device) = (object(kernel)?, optional_object(device)?);
            let input = list(input_size / size_of::<usize>(), input as *const usize);
            let input = input.ok().filter(|_| input_size % size_of::<usize>() == 0);
            let dimensions = capacity / size_of::<usize>();
            sub_group_info(kernel, device, name, input.unwrap_or_default(), dimensions)?
                .deliver(capacity, value, size)
        });
    table.clGetKernelSubGroupInfoKHR = table.clGetKernelSubGroupInfo;
}

fn info(kernel: &Object<Kernel>, name: cl_kernel_info) -> Result<Info> {
    let signature = kernel.signature();
    Ok(match name {
        CL_KERNEL_FUNCTION_NAME => Info::text(&signature.name),
        CL_KERNEL_NUM_ARGS => Info::uint(signature.parameters.len() as u32),
        CL_KERNEL_ATTRIBUTES => Info::text(&signature.attributes),
        CL_KERNEL_REFERENCE_COUNT => Info::uint(kernel.references()),
        CL_KERNEL_CONTEXT => Info::handle(&kernel.program.context),
        CL_KERNEL_PROGRAM => Info::handle(&kernel.program),
        _ => return Err(CL_INVALID_VALUE),
    })
}

fn argument_info(
    kernel: &Object<Kernel>,
    index: cl_uint,
    name: cl_kernel_arg_info,
) -> Result<Info> {
    let parameter = parameter(kernel, index)?;
    ensure(kernel.has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
    Ok(match name {
        CL_KERNEL_ARG_NAME => Info::text(&parameter.name),
        CL_KERNEL_ARG_TYPE_NAME => Info::text(&parameter.type_name),
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => Info::uint(match parameter.kind {
            ParameterKind::Global | ParameterKind::Image => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            ParameterKind::Constant => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            ParameterKind::Local => CL_KERNEL_ARG_ADDRESS_LOCAL,
            ParameterKind::Value | ParameterKind::Sampler => CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => Info::uint(match parameter.image.map(|i| i.access) {
            Some(ImageAccess::ReadOnly) => CL_KERNEL_ARG_ACCESS_READ_ONLY,
            Some(ImageAccess::WriteOnly) => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            Some(ImageAccess::ReadWrite) => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            None => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        CL_KERNEL_ARG_TYPE_QUALIFIER => {
            let Qualifiers { is_const, is_volatile, is_restrict } = parameter.qualifiers;
            let bits = (u32::from(is_const) * CL_KERNEL_ARG_TYPE_CONST)
                | (u32::from(is_volatile) * CL_KERNEL_ARG_TYPE_VOLATILE)
                | (u32::from(is_restrict) * CL_KERNEL_ARG_TYPE_RESTRICT);
            Info::ulong(bits.into())
        }
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// The index of a device and the kernel on it. The device may be left out if there is only one.
fn on_device<'a>(
    kernel: &'a Kernel,
    device: Option<&Object<Device>>,
) -> Result<(usize, &'a runtime::Kernel)> {
    let mut built = kernel.built.iter().enumerate().filter(|(_, kernel)| kernel.is_some());
    let index = match (device, built.next(), built.next()) {
        (Some(device), ..) => kernel.program.context.index_of(device)?,
        (None, Some((only, _)), None) => only,
        _ => return Err(CL_INVALID_DEVICE),
    };
    Ok((index, kernel.built[index].as_ref().ok_or(CL_INVALID_DEVICE)?))
}

fn max_group_items(kernel: &runtime::Kernel, info: &DeviceInfo) -> u64 {
    let required = kernel.signature().required_local_size;
    let required = required.map(|size| size.into_iter().fold(1, u32::saturating_mul));
    required.unwrap_or(u32::MAX).min(info.limits.max_group_items).into()
}

fn work_group_info(
    kernel: &Object<Kernel>,
    device: Option<&Object<Device>>,
    name: cl_kernel_work_group_info,
) -> Result<Info> {
    let (device, built) = on_device(kernel, device)?;
    let program = &kernel.program;
    let info = program.context.devices[device].info();
    // This generates code, so only the queries that need it pay for it.
    let layout = || {
        let layout = built.layout().inspect_err(|error| program.note_failure(device, error));
        layout.map_err(|error| program.context.report(error))
    };
    Ok(match name {
        CL_KERNEL_WORK_GROUP_SIZE => Info::size(max_group_items(built, info)),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Info::size(info.subgroup_size.into()),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
            Info::sizes(built.signature().required_local_size.unwrap_or_default().map(u64::from))
        }
        CL_KERNEL_LOCAL_MEM_SIZE => {
            Info::ulong(layout()?.local_bytes_with(kernel.local_argument_bytes()))
        }
        CL_KERNEL_PRIVATE_MEM_SIZE => Info::ulong(layout()?.private_memory_bytes.into()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// `dimensions` is the number of sizes that the answer has room for.
fn sub_group_info(
    kernel: &Object<Kernel>,
    device: Option<&Object<Device>>,
    name: cl_kernel_sub_group_info,
    input: &[usize],
    dimensions: usize,
) -> Result<Info> {
    let (_, built) = on_device(kernel, device)?;
    let device = built.program().device();
    ensure(supports(device.target(), "__opencl_c_subgroups"), CL_INVALID_OPERATION)?;
    let lanes = u64::from(device.info().subgroup_size);
    let max_items = max_group_items(built, device.info());
    let group_items = || {
        ensure((1..=3).contains(&input.len()), CL_INVALID_VALUE)?;
        Ok::<_, cl_int>(input.iter().map(|&size| size as u64).fold(1, u64::saturating_mul))
    };
    Ok(match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => group_items().map(|_| Info::size(lanes))?,
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => Info::size(group_items()?.div_ceil(lanes)),
        CL_KERNEL_MAX_NUM_SUB_GROUPS => Info::size(max_items.div_ceil(lanes)),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => Info::size(0),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT if input.len() == 1 => {
            let items = group_items()?.saturating_mul(lanes);
            let required = built.signature().required_local_size;
            let size = required.map_or([items, 1, 1], |size| size.map(u64::from));
            let size = &size[..dimensions.clamp(1, 3)];
            let fits = (1..=max_items).contains(&items) && size.iter().product::<u64>() == items;
            Info::sizes(size.iter().map(|&extent| if fits { extent } else { 0 }))
        }
        _ => return Err(CL_INVALID_VALUE),
    })
}
