//! Making programs, and asking about them.

use oclc_runtime::log;

use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clCreateProgramWithSource = create!(|context, count, strings, lengths| {
        with_source(object(context)?, &byte_strings(count, strings as _, lengths)?)
    });
    table.clCreateProgramWithBinary =
        create!(|context, count, devices, sizes, starts, statuses| {
            let (context, devices) = (object(context)?, objects(count, devices)?);
            let (sizes, starts) = (list(devices.len(), sizes)?, list(devices.len(), starts as _)?);
            let binaries = sizes.iter().zip(starts).map(|(&size, &start)| list(size, start));
            let statuses = OutList::new(count, statuses, std::ptr::null_mut());
            with_binaries(context, &devices, binaries.map(Result::unwrap_or_default), statuses)
        });
    table.clRetainProgram = status!(|program| retain::<Program>(object(program)?));
    table.clReleaseProgram = status!(|program| release::<Program>(program));
    table.clGetProgramInfo = query!(|program, name| info(object(program)?, name));
    table.clGetProgramBuildInfo =
        query!(|program, device, name| build_info(object(program)?, object(device)?, name));
}

fn with_source(context: &Object<Context>, strings: &[&[u8]]) -> Result<Shared<Program>> {
    ensure(!strings.is_empty(), CL_INVALID_VALUE)?;
    // Programs often count the terminator in a string's length.
    let text = |string: &&[u8]| {
        let end = string.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        string[..end].to_vec()
    };
    Ok(Object::new(Program::with_source(context, strings.iter().flat_map(text).collect())))
}

fn with_binaries<'a>(
    context: &Object<Context>,
    devices: &[&Object<Device>],
    binaries: impl Iterator<Item = &'a [u8]>,
    statuses: OutList<cl_int>,
) -> Result<Shared<Program>> {
    ensure(!devices.is_empty(), CL_INVALID_VALUE)?;
    let devices = devices.iter().map(|d| context.index_of(d)).collect::<Result<Vec<_>>>()?;
    let decode = |bytes: &[u8]| {
        ensure(!bytes.is_empty(), CL_INVALID_VALUE)?;
        let binary = Binary::decode(bytes).inspect_err(|error| log(format_args!("{error}")));
        binary.map(Build::loaded).or(Err(CL_INVALID_BINARY))
    };
    let builds: Vec<Result<Build>> = binaries.map(decode).collect();
    statuses.set(builds.iter().map(|build| *build.as_ref().err().unwrap_or(&CL_SUCCESS)));
    let builds = builds.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(Object::new(Program::new(context, devices.into_iter().zip(builds).collect())))
}

fn info(program: &Object<Program>, name: cl_program_info) -> Result<Info> {
    let builds = || program.devices.iter().map(|&device| program.builds()[device].clone());
    Ok(match name {
        CL_PROGRAM_REFERENCE_COUNT => Info::uint(program.references()),
        CL_PROGRAM_CONTEXT => Info::handle(&program.context),
        CL_PROGRAM_NUM_DEVICES => Info::uint(program.devices.len() as u32),
        CL_PROGRAM_DEVICES => {
            Info::handles(program.devices.iter().map(|&device| &*program.context.devices[device]))
        }
        CL_PROGRAM_SOURCE => Info::text(program.source.as_deref().unwrap_or_default()),
        CL_PROGRAM_IL => Info::empty(),
        CL_PROGRAM_BINARY_SIZES => Info::sizes(builds().map(|build| build.encoded().len() as u64)),
        CL_PROGRAM_BINARIES => {
            Info::Binaries(builds().map(|build| build.encoded().to_vec()).collect())
        }
        CL_PROGRAM_NUM_KERNELS => Info::size(program.kernel_names()?.len() as u64),
        CL_PROGRAM_KERNEL_NAMES => Info::text(program.kernel_names()?.join(";")),
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => {
            program.executables().map(|_| Info::bool(false))?
        }
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// The index in its context of one of a program's devices.
pub fn device_index(program: &Program, device: &Object<Device>) -> Result<usize> {
    let index = program.context.index_of(device)?;
    ensure(program.devices.contains(&index), CL_INVALID_DEVICE)?;
    Ok(index)
}

fn build_info(
    program: &Object<Program>,
    device: &Object<Device>,
    name: cl_program_build_info,
) -> Result<Info> {
    let build = &program.builds()[device_index(program, device)?];
    Ok(match name {
        CL_PROGRAM_BUILD_STATUS => Info::int(build.status),
        CL_PROGRAM_BUILD_OPTIONS => Info::text(&build.options),
        CL_PROGRAM_BUILD_LOG => Info::text(&build.log),
        CL_PROGRAM_BINARY_TYPE => Info::uint(match build.kind() {
            None => CL_PROGRAM_BINARY_TYPE_NONE,
            Some(BinaryKind::Object) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            Some(BinaryKind::Library) => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            Some(BinaryKind::Executable) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        }),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => Info::size(build.variables_bytes()),
        _ => return Err(CL_INVALID_VALUE),
    })
}
