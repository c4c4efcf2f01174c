//! Tests of the runtime on a real driver, under the validation layer.

mod checks;
mod events;
mod floor;
mod images;
mod launches;
mod long_loops;
mod programs;
mod system;
mod tiers;
mod transfers;

use std::sync::LazyLock;

use oclc_runtime::interface::Addressing;
use oclc_runtime::{
    Arg, Command, Device, DeviceOptions, Event, Kernel, NdRange, Program, Queue, Result, compiler,
};

fn open(is_plain: bool) -> Device {
    let options = DeviceOptions {
        validation: true,
        staged_transfers: is_plain,
        descriptor_pools: is_plain,
        ..DeviceOptions::default()
    };
    Device::with_options(&options).unwrap_or_else(|error| panic!("{error}"))
}

/// The device as it is, and as one without unified memory or push descriptors.
static DEVICES: LazyLock<[Device; 2]> = LazyLock::new(|| [open(false), open(true)]);

fn on_each_device(test: impl Fn(&Device)) {
    for device in &*DEVICES {
        test(device);
        assert_valid(device);
    }
}

fn assert_valid(device: &Device) {
    let messages = device.take_validation_messages();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
}

fn compile(device: &Device, source: &str) -> compiler::Program {
    let source = compiler::Source::new("test.cl", source);
    compiler::compile(source, &Default::default(), device.target()).unwrap()
}

/// The only kernel of a source.
fn kernel_with(device: &Device, source: &str, addressing: Addressing) -> Kernel {
    let program =
        Program::from_compiled(device, compile(device, source), Some(addressing)).unwrap();
    program.kernel(&program.signatures()[0].name).unwrap()
}

fn kernel(device: &Device, source: &str) -> Kernel {
    kernel_with(device, source, Addressing::Descriptors)
}

fn command(kernel: &Kernel, range: impl Into<NdRange>, arguments: &[Arg]) -> Result<Command> {
    // SAFETY: Each test gives its kernel buffers that are large enough.
    unsafe { Command::launch_unchecked(kernel, range, arguments) }
}

fn launch(queue: &Queue, kernel: &Kernel, range: impl Into<NdRange>, arguments: &[Arg]) -> Event {
    queue.enqueue(command(kernel, range, arguments).unwrap(), &[]).unwrap()
}

/// Bytes with no short period, so that a misplaced one shows.
fn noise(len: usize) -> Vec<u8> {
    let block: Vec<u8> = (0..4099u32).map(|i| (i.wrapping_mul(0x9e37_79b9) >> 24) as u8).collect();
    let mut bytes = block.repeat(len.div_ceil(block.len()));
    bytes.truncate(len);
    bytes
}

const INCREMENT: &str = "kernel void increment(global int *a) { a[get_global_id(0)] += 1; }";
