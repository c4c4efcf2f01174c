//! Ordering, events, callbacks and timestamps.

use std::sync::mpsc;
use std::time::Duration;

use oclc_runtime::{
    Buffer, Command, Device, Error, Event, Queue, QueueOptions, Rect, Status, UserEvent, args,
    now_ns,
};

use crate::{DEVICES, INCREMENT, assert_valid, command, kernel, launch, on_each_device, open};

/// Long enough for any machine. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn set(queue: &Queue, buffer: &Buffer<i32>, value: i32, wait_for: &[Event]) -> Event {
    let fill = Command::fill(buffer.raw(), 0..buffer.raw().size_bytes(), &value.to_le_bytes());
    queue.enqueue(fill.unwrap(), wait_for).unwrap()
}

#[test]
fn a_user_event_holds_back_only_its_own_queue() {
    on_each_device(|device| {
        let (held, free) = (device.queue(), device.queue());
        let buffer = device.buffer::<i32>(4).unwrap();
        let gate = UserEvent::new();
        set(&held, &buffer, 1, &[gate.event()]);
        let behind = set(&held, &buffer, 2, &[]);
        assert_eq!(free.read(&buffer).unwrap(), [0; 4]);
        assert_eq!(behind.status(), Status::Queued);
        gate.complete();
        behind.wait().unwrap();
        assert_eq!(behind.status(), Status::Complete);
        assert_eq!(free.read(&buffer).unwrap(), [2; 4]);
    });
}

#[test]
fn a_failed_event_cancels_its_dependents() {
    on_each_device(|device| {
        let queue = device.queue();
        let buffer = device.buffer::<i32>(1).unwrap();
        let gate = UserEvent::new();
        let first = set(&queue, &buffer, 1, &[gate.event()]);
        let second = set(&queue, &buffer, 2, &[first]);
        gate.fail(-5);
        assert_eq!(second.wait(), Err(Error::Dependency(Box::new(Error::User(-5)))));
        assert_eq!(queue.read(&buffer).unwrap(), [0]);

        let dropped = UserEvent::new().event();
        let abandoned = Error::Dependency(Box::new(Error::Abandoned));
        assert_eq!(set(&queue, &buffer, 3, &[dropped]).wait(), Err(abandoned));
    });
}

#[test]
fn wait_lists_order_queues_and_devices() {
    let [near, far] = &*DEVICES;
    let (a, b, elsewhere) = (near.queue(), near.queue(), far.queue());
    let (buffer, remote) = (near.buffer::<i32>(1).unwrap(), far.buffer::<i32>(1).unwrap());
    let mut host = [0i32];
    let (pointer, rect) = (host.as_mut_ptr().cast(), Rect::linear(0, 0, 4));
    // SAFETY: The array is left alone until the last read has waited for both commands.
    let (read, write) = unsafe {
        (Command::read(buffer.raw(), pointer, rect), Command::write(pointer, remote.raw(), rect))
    };

    let gate = UserEvent::new();
    let filled = set(&a, &buffer, 42, &[gate.event()]);
    let read = b.enqueue(read.unwrap(), &[filled]).unwrap();
    elsewhere.enqueue(write.unwrap(), &[read]).unwrap();
    gate.complete();
    assert_eq!(elsewhere.read(&remote).unwrap(), [42]);
    DEVICES.iter().for_each(assert_valid);
}

#[test]
fn an_out_of_order_queue_passes_blocked_commands_but_not_barriers() {
    on_each_device(|device| {
        let queue = device.queue_with(QueueOptions { out_of_order: true, ..Default::default() });
        let [a, b] = [(); 2].map(|()| device.buffer::<i32>(1).unwrap());
        let gate = UserEvent::new();
        set(&queue, &a, 1, &[gate.event()]);
        let marker = queue.enqueue(Command::marker(), &[]).unwrap();
        set(&queue, &b, 2, &[]).wait().unwrap();
        assert_eq!(marker.status(), Status::Queued);

        queue.enqueue(Command::barrier(), &[]).unwrap();
        let behind = set(&queue, &a, 3, &[]);
        assert_eq!(behind.status(), Status::Queued);
        gate.complete();
        queue.finish().unwrap();
        assert_eq!(marker.status(), Status::Complete);
        assert_eq!(queue.read(&a).unwrap(), [3]);
    });
}

#[test]
fn flushed_work_finishes_with_no_further_call() {
    on_each_device(|device| {
        let queue = device.queue();
        let (sender, released) = mpsc::channel();
        let buffer = device.buffer::<i32>(1 << 20).unwrap();
        buffer.raw().on_release(move || sender.send(()).unwrap());
        let mut host = vec![0i32; buffer.len()];
        set(&queue, &buffer, 1, &[]);
        let rect = Rect::linear(0, 0, buffer.raw().size_bytes());
        // SAFETY: The vector is left alone until the queue has finished.
        let read = unsafe { Command::read(buffer.raw(), host.as_mut_ptr().cast(), rect) };
        queue.enqueue(read.unwrap(), &[]).unwrap();
        set(&queue, &buffer, 2, &[]);
        drop(buffer);
        queue.flush();
        released.recv_timeout(PATIENCE).unwrap();
        queue.finish().unwrap();
        assert!(host.iter().all(|&value| value == 1));
    });
}

#[test]
fn callbacks_get_the_outcome_and_may_enqueue() {
    on_each_device(|device| {
        let queue = device.queue();
        let buffer = device.buffer::<i32>(1).unwrap();
        let (sender, receiver) = mpsc::channel();
        let event = set(&queue, &buffer, 5, &[]);
        let report = || {
            let (sender, queue, buffer) = (sender.clone(), queue.clone(), buffer.clone());
            move |outcome| sender.send((outcome, queue.read(&buffer))).unwrap()
        };
        // Once before the event completes, and once after.
        for _ in 0..2 {
            event.on_complete(report());
            assert_eq!(receiver.recv_timeout(PATIENCE).unwrap(), (Ok(()), Ok(vec![5])));
        }
        let gate = UserEvent::new();
        gate.event().on_complete(report());
        gate.fail(-1);
        assert_eq!(receiver.recv_timeout(PATIENCE).unwrap().0, Err(Error::User(-1)));
    });
}

#[test]
fn timestamps_ascend_along_a_profiling_queue() {
    let test = |device: &Device| {
        let queue = device.queue_with(QueueOptions { profiling: true, ..Default::default() });
        let buffer = device.buffer::<i32>(1 << 20).unwrap();
        let increment = kernel(device, INCREMENT);
        let host = vec![0u8; 4 << 20];
        let mut previous_end = now_ns();
        let mut events = Vec::new();
        for size in [4, 4 << 20, 0] {
            // SAFETY: The vector is left alone until the queue has finished.
            let write =
                unsafe { Command::write(host.as_ptr(), buffer.raw(), Rect::linear(0, 0, size)) };
            let commands =
                [command(&increment, buffer.len(), &args![&buffer]), write, Ok(Command::marker())];
            events.extend(commands.map(|command| queue.enqueue(command.unwrap(), &[]).unwrap()));
        }
        queue.finish().unwrap();
        for times in events.iter().map(|event| event.timestamps().unwrap()) {
            assert!([times.queued, times.submitted, times.started, times.ended].is_sorted());
            assert!([previous_end, times.started, times.ended, now_ns()].is_sorted(), "{times:?}");
            previous_end = times.ended;
        }
        assert!(!events[0].timestamps().unwrap().duration().is_zero());

        let unprofiled = set(&device.queue(), &buffer, 0, &[]);
        unprofiled.wait().unwrap();
        assert_eq!(unprofiled.timestamps(), None);
    };
    on_each_device(test);
    crate::floor::on_floor(test);
}

#[test]
fn threads_share_a_device_a_queue_and_a_kernel() {
    on_each_device(|device| {
        let increment = kernel(device, INCREMENT);
        let (shared_queue, shared) = (device.queue(), device.buffer::<i32>(8).unwrap());
        let work = || {
            let (queue, own) = (device.queue(), device.buffer::<i32>(8).unwrap());
            for round in 1..=40 {
                launch(&shared_queue, &increment, 8, &args![&shared]);
                launch(&queue, &increment, 8, &args![&own]);
                assert_eq!(queue.read(&own).unwrap(), [round; 8]);
            }
        };
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
        assert_eq!(shared_queue.read(&shared).unwrap(), [320; 8]);
    });
}

#[test]
fn dropping_a_device_finishes_or_fails_its_work() {
    let gate = UserEvent::new();
    let (free, held) = {
        let device = open(true);
        let (queue, buffer) = (device.queue(), device.buffer::<i32>(1).unwrap());
        (set(&queue, &buffer, 1, &[]), set(&queue, &buffer, 2, &[gate.event()]))
    };
    assert_eq!(free.status(), Status::Complete);
    assert_eq!(held.wait(), Err(Error::Abandoned));
}
