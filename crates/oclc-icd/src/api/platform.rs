//! The platform, and finding its devices.

use oclc_runtime::compiler::extension_version;
use oclc_runtime::interface::Feature;

use super::prelude::*;

pub const NAME: &str = "oclc";
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
pub const VERSION: &str = concat!("OpenCL 3.0 oclc ", env!("CARGO_PKG_VERSION"));
pub const NUMERIC_VERSION: Version = [3, 0, 0];

const EXTENSIONS: [&str; 2] = ["cl_khr_icd", "cl_khr_extended_versioning"];

pub const fn register(table: &mut Dispatch) {
    table.clGetPlatformIDs = status!(|capacity, platforms, count| platform_ids(OutList::new(
        capacity, platforms, count
    )));
    table.clGetPlatformInfo = query!(|platform, name| info(optional_object(platform)?, name));
    table.clGetDeviceIDs = status!(|platform, device_type, capacity, devices, count| {
        optional_object::<Platform>(platform)?;
        device_ids(device_type, OutList::new(capacity, devices, count))
    });
    table.clUnloadPlatformCompiler = status!(|platform| object::<Platform>(platform).map(drop));
    table.clUnloadCompiler = Some(unload_compiler);
}

extern "C" fn unload_compiler() -> cl_int {
    CL_SUCCESS
}

/// Without a device there is no platform, because many programs take the first one blindly.
fn platform_ids(out: OutList<cl_platform_id>) -> Result {
    ensure(out.asks_for_something(), CL_INVALID_VALUE)?;
    let platform = Some(Platform::get()).filter(|platform| !platform.devices.is_empty());
    out.set(platform.iter().map(|platform| platform.handle()));
    ensure(platform.is_some(), CL_PLATFORM_NOT_FOUND_KHR)
}

fn info(_: Option<&Object<Platform>>, name: cl_platform_info) -> Result<Info> {
    Ok(match name {
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR | CL_PLATFORM_ICD_SUFFIX_KHR => Info::text(NAME),
        CL_PLATFORM_PROFILE => profile(&Platform::get().devices),
        CL_PLATFORM_VERSION => Info::text(VERSION),
        CL_PLATFORM_NUMERIC_VERSION => Info::version(NUMERIC_VERSION),
        CL_PLATFORM_EXTENSIONS => Info::text(EXTENSIONS.join(" ")),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => with_versions(EXTENSIONS.into_iter()),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => Info::ulong(1),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// The better profile among those of the devices.
pub fn profile(devices: &[Shared<Device>]) -> Info {
    let is_full = devices.iter().any(|it| it.info().features.contains(&Feature::FullProfile));
    Info::text(if is_full { "FULL_PROFILE" } else { "EMBEDDED_PROFILE" })
}

pub fn with_versions(names: impl Iterator<Item = &'static str>) -> Info {
    Info::versioned_names(names.map(|name| (name, extension_version(name))))
}

fn device_ids(device_type: cl_device_type, out: OutList<cl_device_id>) -> Result {
    let devices = devices_of_type(device_type)?;
    ensure(out.asks_for_something(), CL_INVALID_VALUE)?;
    out.set(devices.iter().map(|device| device.handle()));
    ensure(!devices.is_empty(), CL_DEVICE_NOT_FOUND)
}

pub fn devices_of_type(wanted: cl_device_type) -> Result<Vec<&'static Object<Device>>> {
    const KNOWN: cl_device_type = CL_DEVICE_TYPE_DEFAULT
        | CL_DEVICE_TYPE_CPU
        | CL_DEVICE_TYPE_GPU
        | CL_DEVICE_TYPE_ACCELERATOR
        | CL_DEVICE_TYPE_CUSTOM;
    // Bindings with signed integers extend `CL_DEVICE_TYPE_ALL` to 64 bits.
    let is_all = wanted & CL_DEVICE_TYPE_ALL == CL_DEVICE_TYPE_ALL;
    ensure(is_all || (wanted != 0 && wanted & !KNOWN == 0), CL_INVALID_DEVICE_TYPE)?;
    let is_wanted = |(index, device): &(usize, &Shared<Device>)| {
        device.device_type & wanted != 0 || (*index == 0 && wanted & CL_DEVICE_TYPE_DEFAULT != 0)
    };
    let devices = Platform::get().devices.iter().enumerate().filter(is_wanted);
    Ok(devices.map(|(_, device)| &**device).collect())
}
