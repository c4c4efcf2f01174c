//! Building, compiling and linking. Each has finished, and has called back, when it returns.

use oclc_runtime::compiler::{Header, LinkOptions, Options, Unit};
use oclc_runtime::log;

use super::prelude::*;
use super::program::device_index;

/// The arguments that the three calls share.
struct Request<'a> {
    devices: Vec<&'a Object<Device>>,
    options: String,
    on_done: Option<Callback>,
}

pub const fn register(table: &mut Dispatch) {
    macro_rules! request {
        ($count:ident, $devices:ident, $options:ident, $on_done:ident, $user_data:ident) => {
            Request {
                devices: objects($count, $devices)?,
                options: text($options).unwrap_or_default().into_owned(),
                on_done: Callback::optional($on_done, $user_data)?,
            }
        };
    }
    table.clBuildProgram = status!(|program, count, devices, options, on_done, data| {
        build(object(program)?, request!(count, devices, options, on_done, data))
    });
    table.clCompileProgram =
        status!(|program, count, devices, options, header_count, headers, names, on_done, data| {
            let (program, request) =
                (object(program)?, request!(count, devices, options, on_done, data));
            let names = byte_strings(header_count, names as _, std::ptr::null())?;
            compile(program, request, &objects(header_count, headers)?, &names)
        });
    table.clLinkProgram =
        create!(|context, count, devices, options, input_count, inputs, on_done, data| {
            let (context, request) =
                (object(context)?, request!(count, devices, options, on_done, data));
            link(context, request, &objects(input_count, inputs)?)
        });
}

fn build(program: &Object<Program>, request: Request) -> Result {
    let devices = chosen_devices(program, &request)?;
    ensure(!program.is_linked, CL_INVALID_OPERATION)?;
    let options = request.options.parse::<Options>();
    let succeeded = program.rebuild(&devices, &request.options, |device, previous| {
        match (&options, &program.source) {
            (Err(error), _) => Build::failure(error),
            (Ok(options), Some(source)) => Build::from_source(device, source, options),
            (Ok(_), None) => Build::linked(device, &previous.units()),
        }
    })?;
    request.on_done.inspect(|callback| callback.call(program.handle()));
    ensure(options.is_ok(), CL_INVALID_BUILD_OPTIONS)?;
    ensure(succeeded, CL_BUILD_PROGRAM_FAILURE)
}

fn compile(
    program: &Object<Program>,
    request: Request,
    headers: &[&Object<Program>],
    names: &[&[u8]],
) -> Result {
    let devices = chosen_devices(program, &request)?;
    let source = program.source.as_ref().ok_or(CL_INVALID_OPERATION)?;
    let header = |(header, name): (&&Object<Program>, &&[u8])| {
        let bytes = header.source.clone().ok_or(CL_INVALID_OPERATION)?;
        Ok(Header { name: String::from_utf8_lossy(name).into_owned(), bytes })
    };
    let headers = headers.iter().zip(names).map(header).collect::<Result<_>>()?;
    let options = request.options.parse().map(|options| Options { headers, ..options });
    let succeeded = program.rebuild(&devices, &request.options, |device, _| match &options {
        Ok(options) => Build::object(device, source, options),
        Err(error) => Build::failure(error),
    })?;
    request.on_done.inspect(|callback| callback.call(program.handle()));
    ensure(options.is_ok(), CL_INVALID_COMPILER_OPTIONS)?;
    ensure(succeeded, CL_COMPILE_PROGRAM_FAILURE)
}

fn chosen_devices(program: &Program, request: &Request) -> Result<Vec<usize>> {
    if request.devices.is_empty() {
        return Ok(program.devices.clone());
    }
    request.devices.iter().map(|device| device_index(program, device)).collect()
}

/// A link that fails still gives a program, which holds the log.
fn link(
    context: &Object<Context>,
    request: Request,
    inputs: &[&Object<Program>],
) -> Result<Created> {
    ensure(!inputs.is_empty(), CL_INVALID_VALUE)?;
    ensure(inputs.iter().all(|input| input.context.is(context)), CL_INVALID_PROGRAM)?;
    let options = request.options.parse().inspect_err(|error| log(format_args!("{error}")));
    let options: LinkOptions = options.or(Err(CL_INVALID_LINKER_OPTIONS))?;
    let devices: Vec<usize> = match &request.devices[..] {
        [] => (0..context.devices.len()).collect(),
        listed => listed.iter().map(|device| context.index_of(device)).collect::<Result<_>>()?,
    };

    let mut builds = Vec::new();
    for device in devices {
        let build = match units_for(device, inputs)? {
            None => Build::NONE,
            Some(units) if options.create_library => Build::library(&context.opened[device], units),
            Some(units) => Build::linked(&context.opened[device], &units),
        };
        builds.push((device, Build { options: request.options.clone(), ..build }));
    }
    let has = |status| builds.iter().any(|(_, build)| build.status == status);
    let status = ensure(!has(CL_BUILD_ERROR), CL_LINK_PROGRAM_FAILURE);
    ensure(has(CL_BUILD_SUCCESS) || has(CL_BUILD_ERROR), CL_INVALID_OPERATION)?;

    let pointer = Object::new(Program::linked(context, builds)).retain();
    request.on_done.inspect(|callback| callback.call(pointer));
    Ok(Created { pointer, status })
}

/// What the inputs hold for a device. All or none of them must have an object or a library.
fn units_for(device: usize, inputs: &[&Object<Program>]) -> Result<Option<Vec<Unit>>> {
    let builds: Vec<Build> = inputs.iter().map(|input| input.builds()[device].clone()).collect();
    let is_linkable =
        |build: &Build| build.kind().is_some_and(|kind| kind != BinaryKind::Executable);
    if !builds.iter().any(is_linkable) {
        return Ok(None);
    }
    ensure(builds.iter().all(is_linkable), CL_INVALID_OPERATION)?;
    Ok(Some(builds.iter().flat_map(Build::units).collect()))
}
