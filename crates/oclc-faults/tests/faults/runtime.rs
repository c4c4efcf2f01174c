//! Through the Rust API, under the validation layer, which reports what a device leaves behind.

use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use oclc_runtime::{
    Adapter, Command, Device, DeviceOptions, Error, Kernel, Mask, Placement, Program, QueueOptions,
    Rect, Result, UserEvent, args,
};

use super::*;

/// An adapter, and a device that outlives the others to give the validation layer's messages.
fn open(mask: Mask) -> (Adapter, Device) {
    let options = DeviceOptions { validation: true, mask: Some(mask), ..DeviceOptions::default() };
    let mut adapters = Adapter::all(&options).unwrap();
    let adapter = adapters.remove(Adapter::select(&adapters, &options).unwrap());
    let device = adapter.open().unwrap();
    (adapter, device)
}

fn staged() -> Mask {
    "-unified-memory".parse().unwrap()
}

fn kernel(device: &Device, source: &str) -> Result<Kernel> {
    let program = Program::from_source(device, source)?;
    program.kernel(&program.signatures()[0].name)
}

/// Commands that are recorded at once and others that are held back, with every kind of waiter.
/// Like many programs, it looks at few of its events, and trusts a read that succeeds.
fn work(device: &Device) -> Result<()> {
    let source = "kernel void sum(global int *a, global int *b, global int *c, global int *d,
                                  global int *e) { *a += *b + *c + *d + *e; }";
    let sum = kernel(device, source)?;
    let queue = device.queue_with(QueueOptions { profiling: true, ..QueueOptions::default() });
    let (total, term) = (device.buffer::<i32>(1)?, device.buffer_from(&[1])?);
    let launch = || {
        // SAFETY: Each buffer has an element.
        unsafe { Command::launch_unchecked(&sum, 1, &args![&total, &term, &term, &term, &term]) }
    };
    let write = |value: &'static i32| {
        // SAFETY: The value is a constant.
        unsafe {
            Command::write(std::ptr::from_ref(value).cast(), term.raw(), Rect::linear(0, 0, 4))
        }
    };
    queue.enqueue(write(&10)?, &[])?;
    queue.enqueue(launch()?, &[])?;

    let gate = UserEvent::new();
    queue.enqueue(write(&100)?, &[gate.event()])?;
    let last = queue.enqueue(launch()?, &[])?;
    let (sender, receiver) = channel();
    last.on_complete(move |outcome| sender.send(outcome).unwrap());
    let waiter = std::thread::spawn(move || last.wait());
    gate.complete();
    let result = queue.read(&total);

    let called_back = receiver.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(waiter.join().unwrap(), called_back);
    assert_eq!(result?, [440]);
    called_back
}

/// Fails the first call that can fail, then the second and so on, each on a new device.
fn fail_each_call(mask: Mask, error: vk::Result, failing_calls: u64, expected: &[Error]) {
    let layer = layer();
    let (adapter, witness) = open(mask);
    work(&witness).unwrap();
    let devices = layer.state().devices;
    let mut failures = 0;
    for first in 0.. {
        let calls = first..failing_calls.saturating_add(first);
        layer.state().inject(Fault { error, function: None, calls });
        let device = adapter.open();
        let result = device.clone().and_then(|device| work(&device));
        let was_reached = layer.state().calls > first;
        layer.state().heal();

        if let Err(error) = result {
            failures += 1;
            let cause = if let Error::Dependency(cause) = error { *cause } else { error };
            assert!(expected.contains(&cause), "call {first}: {cause:?}");
            if let Ok(device) = &device {
                assert_eq!(work(device).err(), device.failure(), "after call {first}");
            }
        }
        drop(device);
        assert_eq!(witness.take_validation_messages(), [""; 0], "call {first}");
        assert_eq!(layer.state().devices, devices, "call {first}");
        if !was_reached {
            break;
        }
    }
    assert!(failures > 2, "only {failures} calls made the work fail");
}

#[test]
fn any_call_may_lack_device_memory_once() {
    // A mapping that fails counts against the host, whatever the driver blames.
    let expected = [Error::OutOfDeviceMemory, Error::OutOfHostMemory];
    fail_each_call(staged(), NO_DEVICE_MEMORY, 1, &expected);
}

#[test]
fn host_memory_may_run_out_at_any_call() {
    fail_each_call(Mask::floor(), NO_HOST_MEMORY, u64::MAX, &[Error::OutOfHostMemory]);
}

#[test]
fn the_device_may_be_lost_at_any_call() {
    fail_each_call(Mask::default(), LOST, u64::MAX, &[Error::DeviceLost]);
}

#[test]
fn a_buffer_needs_no_more_room_than_its_size() {
    let layer = layer();
    let (_, device) = open(Mask::default());
    let allocated_bytes = layer.state().allocated_bytes();
    // More than the blocks that probing may have left, and less than a new block beyond that.
    layer.state().budget_bytes = Some(allocated_bytes + 35 * MIB);
    let mut buffers = Vec::new();
    let error = loop {
        match device.raw_buffer(MIB, Placement::Host) {
            Ok(buffer) => buffers.push(buffer),
            Err(error) => break error,
        }
    };
    assert_eq!(error, Error::OutOfDeviceMemory);
    assert!(buffers.len() >= 35, "{} buffers", buffers.len());
    buffers.pop();
    device.raw_buffer(MIB, Placement::Host).unwrap();
    assert_eq!(device.take_validation_messages(), [""; 0]);
}

#[test]
fn memory_that_only_commands_hold_is_waited_for() {
    let layer = layer();
    let (_, device) = open(Mask::default());
    let (queue, increment) = (device.queue(), kernel(&device, INCREMENT).unwrap());
    let allocated_bytes = layer.state().allocated_bytes();
    layer.state().budget_bytes = Some(allocated_bytes + 70 * MIB);
    for _ in 0..3 {
        let buffer = device.raw_buffer(40 * MIB, Placement::Device).unwrap();
        // SAFETY: The buffer has an element.
        unsafe { queue.launch_unchecked(&increment, 1, &args![&buffer]) }.unwrap();
    }
    queue.finish().unwrap();
    assert_eq!(device.take_validation_messages(), [""; 0]);
}

#[test]
fn temporary_buffers_reuse_memory_which_is_then_given_back() {
    let layer = layer();
    for mask in [Mask::default(), staged()] {
        let (_, device) = open(mask);
        let (queue, increment) = (device.queue(), kernel(&device, INCREMENT).unwrap());
        let use_temporary = |size_bytes: u64| {
            let buffer = device.raw_buffer(size_bytes, Placement::Device).unwrap();
            queue.launch(&increment, 1, &args![&buffer]).unwrap();
            let mut first = [0];
            queue.read_bytes(&buffer, 0, &mut first).unwrap();
            assert_eq!(first, [1]);
            layer.state().allocated_bytes()
        };
        use_temporary(4);

        // This only counts.
        layer.state().inject(Fault { calls: 0..0, ..fail("vkAllocateMemory", NO_DEVICE_MEMORY) });
        // These are too large to share a block.
        let [.., peak_bytes] =
            [70, 70, 66, 70, 68, 70, 65, 70].map(|size| use_temporary(size * MIB));
        // Staging may take some too.
        let calls = layer.state().calls;
        assert!((1..=4).contains(&calls), "8 buffers took {calls} allocations");

        let deadline = Instant::now() + Duration::from_secs(60);
        while layer.state().allocated_bytes() > peak_bytes - 70 * MIB {
            assert!(Instant::now() < deadline, "an idle device keeps the memory");
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(device.take_validation_messages(), [""; 0]);
    }
}

#[test]
fn kept_memory_gives_way_to_a_buffer_of_another_size() {
    let layer = layer();
    let (_, device) = open(Mask::default());
    let allocated_bytes = layer.state().allocated_bytes();
    layer.state().budget_bytes = Some(allocated_bytes + 50 * MIB);
    for size in [20, 40, 20] {
        device.raw_buffer(size * MIB, Placement::Device).unwrap();
    }
}

#[test]
fn a_command_without_memory_is_refused_or_spoils_its_queue() {
    let layer = layer();
    let (_, device) = open(staged());
    let (queue, buffer) = (device.queue(), device.buffer::<u8>(1).unwrap());
    // SAFETY: The byte is a constant.
    let write = || unsafe { Command::write(&7, buffer.raw(), Rect::linear(0, 0, 1)) }.unwrap();
    let starve = || {
        layer.state().inject(fail("vkCreateBuffer", NO_DEVICE_MEMORY));
        // This makes the device give up the staging memory that it has.
        assert_eq!(device.buffer::<u8>(1).unwrap_err(), Error::OutOfDeviceMemory);
    };

    starve();
    assert_eq!(queue.enqueue(write(), &[]).unwrap_err(), Error::OutOfDeviceMemory);
    layer.state().heal();
    assert_eq!(queue.read(&buffer), Ok(vec![0]));

    let gate = UserEvent::new();
    let held = queue.enqueue(write(), &[gate.event()]).unwrap();
    starve();
    gate.complete();
    assert_eq!(held.wait(), Err(Error::OutOfDeviceMemory));
    layer.state().heal();
    assert_eq!(queue.read(&buffer), Err(Error::OutOfDeviceMemory));
    assert_eq!(device.queue().read(&buffer), Ok(vec![0]));
}
