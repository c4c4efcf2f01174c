//! Making kernels, and setting their arguments.

use std::ffi::c_void;

use oclc_runtime::Arg;
use oclc_runtime::interface::{ImageAccess, Parameter, ParameterKind};

use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clCreateKernel = create!(|program, name| {
        Kernel::new(object(program)?, &text(name).ok_or(CL_INVALID_VALUE)?).map(Object::new)
    });
    table.clCreateKernelsInProgram = status!(|program, capacity, kernels, count| {
        all_kernels(object(program)?, OutList::new(capacity, kernels, count))
    });
    table.clCloneKernel =
        create!(|kernel| object::<Kernel>(kernel).map(|kernel| Object::new(Kernel::clone(kernel))));
    table.clRetainKernel = status!(|kernel| retain::<Kernel>(object(kernel)?));
    table.clReleaseKernel = status!(|kernel| release::<Kernel>(kernel));
    table.clSetKernelArg = status!(|kernel, index, size, value| {
        set_argument(object::<Kernel>(kernel)?, index, size, HostPointer::new(value as _))
    });
}

fn all_kernels(program: &Object<Program>, out: OutList<cl_kernel>) -> Result {
    let mut kernels = Vec::new();
    for name in program.kernel_names()? {
        match Kernel::new(program, &name) {
            Err(CL_INVALID_KERNEL_DEFINITION) => {}
            kernel => kernels.push(kernel?),
        }
    }
    ensure(out.capacity().is_none_or(|capacity| capacity >= kernels.len()), CL_INVALID_VALUE)?;
    out.set(kernels.into_iter().map(|kernel| Object::new(kernel).retain()));
    Ok(())
}

pub fn parameter(kernel: &Kernel, index: cl_uint) -> Result<&Parameter> {
    kernel.signature().parameters.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)
}

/// The parameter decides whether the value is a handle. The conditions are those of `boundary`.
unsafe fn set_argument(
    kernel: &Kernel,
    index: cl_uint,
    size: usize,
    value: Option<HostPointer>,
) -> Result {
    let parameter = parameter(kernel, index)?;
    let context = &kernel.program.context;
    let handle = || {
        ensure(size == size_of::<cl_mem>(), CL_INVALID_ARG_SIZE)?;
        let address = value.map_or(0, HostPointer::value::<usize>);
        Ok::<_, cl_int>(std::ptr::with_exposed_provenance_mut::<c_void>(address))
    };
    let plain = match parameter.kind {
        ParameterKind::Value => {
            let value = value.ok_or(CL_INVALID_ARG_VALUE)?;
            ensure(size == parameter.data.size_bytes as usize, CL_INVALID_ARG_SIZE)?;
            Arg::bytes(value.bytes(size))
        }
        ParameterKind::Local => {
            ensure(value.is_none(), CL_INVALID_ARG_VALUE)?;
            ensure(size > 0, CL_INVALID_ARG_SIZE)?;
            Arg::local_bytes(size as u64)
        }
        ParameterKind::Sampler => {
            // SAFETY: The value is a handle.
            let sampler = unsafe { object::<Sampler>(handle()?) }?;
            ensure(sampler.context.is(context), CL_INVALID_SAMPLER)?;
            Arg::from(sampler.sampler)
        }
        ParameterKind::Global | ParameterKind::Constant if handle()?.is_null() => Arg::null(),
        ParameterKind::Global | ParameterKind::Constant | ParameterKind::Image => {
            ensure(value.is_some(), CL_INVALID_ARG_VALUE)?;
            // SAFETY: The value is a handle.
            let memory = unsafe { object::<Memory>(handle()?) }?;
            ensure(memory.context.is(context), CL_INVALID_MEM_OBJECT)?;
            check_memory(memory, parameter)?;
            kernel.set_memory(index as usize, memory);
            return Ok(());
        }
    };
    kernel.set_plain(index as usize, plain);
    Ok(())
}

fn check_memory(memory: &Memory, parameter: &Parameter) -> Result {
    let shape = memory.options.image.map(|image| image.shape);
    ensure(shape == parameter.image.map(|image| image.shape), CL_INVALID_MEM_OBJECT)?;
    let forbidding = match parameter.image.map(|image| image.access) {
        Some(ImageAccess::ReadOnly) => CL_MEM_WRITE_ONLY,
        Some(ImageAccess::WriteOnly) => CL_MEM_READ_ONLY,
        Some(ImageAccess::ReadWrite) | None => 0,
    };
    ensure(!memory.has_flag(forbidding), CL_INVALID_ARG_VALUE)
}
