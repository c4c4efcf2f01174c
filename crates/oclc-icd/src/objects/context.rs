//! Contexts.

use oclc_runtime::{self as runtime, Error, log};
use opencl_sys::*;
use parking_lot::Mutex;

use super::Device;
use super::destructors::Destructors;
use crate::boundary::{ErrorCallback, Object, Shared};
use crate::error::{Result, code_of};

/// The objects of a context name a device by its index here.
pub struct Context {
    pub devices: Vec<Shared<Device>>,
    /// One for each device.
    pub opened: Vec<runtime::Device>,
    /// As the application gave them.
    pub properties: Vec<cl_context_properties>,
    on_error: Option<ErrorCallback>,
    /// Puts the commands in one order while they move memory between devices.
    pub(super) migration: Mutex<()>,
    pub destructors: Destructors,
}

impl Context {
    pub fn new(
        listed: &[&Object<Device>],
        properties: &[cl_context_properties],
        on_error: Option<ErrorCallback>,
    ) -> Result<Context> {
        let mut devices: Vec<Shared<Device>> = Vec::new();
        for device in listed {
            if !devices.iter().any(|known| known.is(device)) {
                devices.push(device.share());
            }
        }
        Ok(Context {
            opened: devices.iter().map(|device| device.open()).collect::<Result<_>>()?,
            devices,
            properties: properties.to_vec(),
            on_error,
            migration: Mutex::new(()),
            destructors: Destructors::default(),
        })
    }

    pub fn index_of(&self, device: &Object<Device>) -> Result<usize> {
        self.devices.iter().position(|known| known.is(device)).ok_or(CL_INVALID_DEVICE)
    }

    pub fn spans_devices(&self) -> bool {
        self.devices.len() > 1
    }

    /// The size of the largest buffer that one of the devices can hold.
    pub fn max_buffer_bytes(&self) -> u64 {
        self.devices.iter().map(|device| device.info().limits.max_buffer_bytes).max().unwrap_or(0)
    }

    /// Gives an error's code, and its text to the log and the application's callback.
    pub fn report(&self, error: Error) -> cl_int {
        log(format_args!("{error}"));
        if let Some(callback) = &self.on_error {
            callback.call(&error.to_string());
        }
        code_of(&error)
    }
}
