//! What the runtime and the OpenCL platform do when the driver fails.

mod opencl;
mod runtime;

use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard};

use ash::vk;
use oclc_faults::{Fault, Layer};

const NO_DEVICE_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
const NO_HOST_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_HOST_MEMORY;
const LOST: vk::Result = vk::Result::ERROR_DEVICE_LOST;
const ALWAYS: Range<u64> = 0..u64::MAX;
const MIB: u64 = 1 << 20;

const INCREMENT: &str = "kernel void increment(global int *a) { a[get_global_id(0)] += 1; }";

static LAYER: LazyLock<Mutex<Layer>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults");
    let platform =
        std::env::current_exe().unwrap().with_file_name(libloading::library_filename("oclc_icd"));
    // SAFETY: Every test starts by waiting for this.
    unsafe {
        std::env::set_var("OCL_ICD_VENDORS", platform);
        Mutex::new(Layer::install(&folder).unwrap())
    }
});

/// The layer serves the whole process, so tests take turns.
fn layer() -> MutexGuard<'static, Layer> {
    let layer = LAYER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    layer.state().heal();
    layer
}

fn fail(function: &'static str, error: vk::Result) -> Fault {
    Fault { error, function: Some(function), calls: ALWAYS }
}
