//! Shares open devices between tests.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use oclc_runtime::{Device, DeviceOptions};

use crate::setup::Checker;

/// A running test has a device to itself, so that a message of the validation layer has one culprit.
static IDLE: Mutex<Vec<Device>> = Mutex::new(Vec::new());

/// Lends a device to `test`. The outer error is for a missing device or a message of the layer.
pub fn with_device<T>(test: impl FnOnce(&Device) -> Result<T>) -> Result<Result<T>> {
    let idle = IDLE.lock().expect("nothing panics under the lock").pop();
    let device = match idle {
        Some(device) => device,
        None => {
            let validation = Checker::ValidationLayer.is_enabled();
            Device::with_options(&DeviceOptions { validation, ..DeviceOptions::default() })?
        }
    };

    let result = test(&device);
    // A lost device is not worth keeping.
    device.queue().finish()?;
    let messages = device.take_validation_messages();
    IDLE.lock().expect("nothing panics under the lock").push(device);
    ensure!(messages.is_empty(), "the validation layer reports:\n{}", messages.join("\n"));
    Ok(result)
}
