//! What kind of processor runs a device's kernels, and what code for it expects of memory.

use oclc_interface::{Feature, Processor};

use crate::{DeviceInfo, DeviceKind};

/// From this release on, lavapipe is known to compute once what all lanes share.
const LAVAPIPE_WITH_SCALARS: u32 = 26;

/// A multiple of any alignment that lavapipe asks of a buffer.
const MARGIN_BYTES: u64 = 256;

pub(crate) fn of(info: &DeviceInfo) -> Processor {
    let release = info.driver.strip_prefix("llvmpipe ").and_then(mesa_release);
    let needed = [Feature::Subgroups, Feature::BufferAddress];
    let has_eight_lanes = release >= Some(LAVAPIPE_WITH_SCALARS)
        && info.subgroup_size == 8
        && needed.iter().all(|feature| info.features.contains(feature));
    match info.kind {
        DeviceKind::Cpu if has_eight_lanes => Processor::EightLaneCpu,
        DeviceKind::Cpu => Processor::Cpu,
        _ => Processor::Gpu,
    }
}

/// The 22 of "Mesa 22.3.6". The driver's version number does not tell.
fn mesa_release(text: &str) -> Option<u32> {
    text.strip_prefix("Mesa ")?.split('.').next()?.parse().ok()
}

/// The bytes before and after each buffer that kernels may read and ignore.
pub(super) fn margin_bytes(processor: Processor) -> u64 {
    if processor == Processor::EightLaneCpu { MARGIN_BYTES } else { 0 }
}

/// What stands for the address of a null buffer. It has its margins like any other.
pub(crate) fn null_address(processor: Processor) -> u64 {
    // The device's addresses are this process's own.
    static MARGINS: [u128; MARGIN_BYTES as usize / 8] = [0; _];
    match margin_bytes(processor) {
        0 => 0,
        margin => MARGINS.as_ptr() as u64 + margin,
    }
}
