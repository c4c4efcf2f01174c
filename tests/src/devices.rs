//! Shares open devices between tests.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use oclc_runtime::{Device, DeviceOptions, Mask};

use crate::setup::Checker;

/// A running test has a device to itself, so that a message of the validation layer has one culprit.
static IDLE: Mutex<Vec<(Option<Mask>, Device)>> = Mutex::new(Vec::new());

/// Lends a device with this mask, or else with `OCLC_MASK`, to `test`. The outer error is for a
/// missing device or a message of the layer.
pub fn with_device<T>(
    mask: Option<Mask>,
    test: impl FnOnce(&Device) -> Result<T>,
) -> Result<Result<T>> {
    let idle_devices = || IDLE.lock().expect("nothing panics under the lock");
    let idle = idle_devices().extract_if(.., |(its_mask, _)| *its_mask == mask).next();
    let device = match idle {
        Some((_, device)) => device,
        None => {
            let validation = Checker::ValidationLayer.is_enabled();
            Device::with_options(&DeviceOptions {
                validation,
                mask: mask.clone(),
                ..DeviceOptions::default()
            })?
        }
    };

    let result = test(&device);
    // A lost device is not worth keeping.
    device.queue().finish()?;
    let messages = device.take_validation_messages();
    idle_devices().push((mask, device));
    ensure!(messages.is_empty(), "the validation layer reports:\n{}", messages.join("\n"));
    Ok(result)
}
