//! The platform and its devices, which live as long as the process.

use std::sync::LazyLock;

use oclc_runtime::{self as runtime, Adapter, DeviceInfo, DeviceKind, DeviceOptions, Error, log};
use opencl_sys::*;
use parking_lot::Mutex;

use crate::boundary::{Object, Shared};
use crate::error::Result;

pub struct Platform {
    /// Best first.
    pub devices: Vec<Shared<Device>>,
}

impl Platform {
    pub fn get() -> &'static Object<Platform> {
        static PLATFORM: LazyLock<Shared<Platform>> = LazyLock::new(|| {
            // The library has its own copy of `std`, so this leaves the application's hook alone.
            std::panic::set_hook(Box::new(|panic| log(format_args!("internal error: {panic}"))));
            let adapters = with_stack(find_adapters).inspect_err(|e| log(format_args!("{e}")));
            let devices = adapters.unwrap_or_default().into_iter().map(Device::new);
            Object::new(Platform { devices: devices.map(Object::new).collect() })
        });
        &PLATFORM
    }
}

/// All adapters, or those that `OCLC_DEVICE` lists.
fn find_adapters() -> runtime::Result<Vec<Adapter>> {
    let adapters = Adapter::all(&DeviceOptions::default())?;
    let selectors = std::env::var("OCLC_DEVICE").unwrap_or_default();
    if selectors.is_empty() {
        return Ok(adapters);
    }
    let select = |selector: &str| {
        let options = DeviceOptions { selector: Some(selector.into()), ..DeviceOptions::default() };
        Ok(adapters[Adapter::select(&adapters, &options)?].clone())
    };
    selectors.split(':').map(select).collect()
}

/// Runs a compiler, ours or a driver's, on a stack as large as a main thread's. The application's
/// thread may have far less.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(4 << 20, 8 << 20, work)
}

pub struct Device {
    adapter: Adapter,
    pub device_type: cl_device_type,
    opened: Mutex<Option<runtime::Device>>,
}

impl Device {
    fn new(adapter: Adapter) -> Device {
        let requested = std::env::var("OCLC_DEVICE_TYPE").unwrap_or_default().to_lowercase();
        let device_type = match (requested.as_str(), adapter.info().kind) {
            ("gpu", _) => CL_DEVICE_TYPE_GPU,
            ("cpu", _) => CL_DEVICE_TYPE_CPU,
            ("accelerator", _) | (_, DeviceKind::Other) => CL_DEVICE_TYPE_ACCELERATOR,
            (_, DeviceKind::Cpu) => CL_DEVICE_TYPE_CPU,
            _ => CL_DEVICE_TYPE_GPU,
        };
        Device { adapter, device_type, opened: Mutex::default() }
    }

    pub fn info(&self) -> &DeviceInfo {
        self.adapter.info()
    }

    /// Contexts share one open device. It is opened at the first need, and again if it has failed.
    pub fn open(&self) -> Result<runtime::Device> {
        let mut opened = self.opened.lock();
        if let Some(device) = opened.as_ref().filter(|device| device.failure().is_none()) {
            return Ok(device.clone());
        }
        let device = with_stack(|| self.adapter.open()).map_err(|error| {
            log(format_args!("cannot open {}: {error}", self.info().name));
            match error {
                Error::OutOfHostMemory => CL_OUT_OF_HOST_MEMORY,
                Error::OutOfDeviceMemory => CL_OUT_OF_RESOURCES,
                _ => CL_DEVICE_NOT_AVAILABLE,
            }
        })?;
        Ok(opened.insert(device).clone())
    }
}
