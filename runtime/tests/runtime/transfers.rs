//! Buffers, and the commands that move their bytes.

use std::sync::mpsc;
use std::time::Duration;

use oclc_runtime::interface::ImageShape;
use oclc_runtime::{
    Command, Error, ImageDescription, ImageFormat, MapAccess, Mapping, Placement, Rect, RectLayout,
    UserEvent, args,
};

use crate::{DEVICES, kernel, launch, noise, on_each_device};

#[test]
fn new_buffers_do_not_show_freed_ones() {
    on_each_device(|device| {
        let queue = device.queue();
        for size in [0, 1, 17, 4096, 100_001] {
            drop(device.buffer_from(&vec![0xffu8; size]).unwrap());
            assert_eq!(queue.read(&device.buffer::<u8>(size).unwrap()).unwrap(), vec![0; size]);
        }
    });
}

#[test]
fn images_mappings_and_the_padding_that_kernels_reach_do_not_show_freed_buffers() {
    let last_word = "kernel void k(global const uint4 *a, global uint4 *out) { *out = a[1]; }";
    on_each_device(|device| {
        let (queue, last_word) = (device.queue(), kernel(device, last_word));
        let out = device.buffer::<u8>(16).unwrap();
        for placement in [Placement::Device, Placement::Host] {
            let leave_traces = || drop(device.raw_buffer_from(&[0xff; 4096], placement).unwrap());
            leave_traces();
            let padded = device.raw_buffer_from(&[0; 17], placement).unwrap();
            launch(&queue, &last_word, 1, &args![&padded, out.raw()]);
            assert_eq!(queue.read(&out).unwrap(), [0; 16]);

            leave_traces();
            let buffer = device.raw_buffer(4096, placement).unwrap();
            let mapping = Mapping::new(&buffer, 0..4096, MapAccess::Overwrite).unwrap();
            queue.enqueue(mapping.map(), &[]).unwrap().wait().unwrap();
            // SAFETY: The range is mapped.
            assert_eq!(unsafe { std::slice::from_raw_parts(mapping.as_ptr(), 4096) }, [0; 4096]);

            leave_traces();
            let plane =
                ImageDescription::packed(ImageShape::Plane, ImageFormat::RGBA8, [32, 32, 1]);
            let mut pixels = [1; 4096];
            queue.read_bytes(device.image(plane).unwrap().buffer(), 0, &mut pixels).unwrap();
            assert_eq!(pixels, [0; 4096]);
        }
    });
}

#[test]
fn reads_and_writes_work_at_any_offset() {
    on_each_device(|device| {
        let queue = device.queue();
        let mut model = noise(5_000_003);
        let buffer = device.buffer_from(&model).unwrap();
        for (offset, size) in [(0, 1), (1, 2), (3, 70_001), (7, 4_999_990), (5_000_003, 0)] {
            let data = noise(size);
            queue.write(&buffer, offset, &data).unwrap();
            model[offset..offset + size].copy_from_slice(&data);
            let mut part = vec![0; size / 2];
            queue.read_bytes(buffer.raw(), offset as u64, &mut part).unwrap();
            assert!(part == data[..size / 2]);
            assert!(queue.read(&buffer).unwrap() == model, "{size} bytes at {offset}");
        }
    });
}

#[test]
fn a_transfer_may_exceed_all_staging_memory() {
    on_each_device(|device| {
        let data = noise(80 << 20);
        let buffer = device.buffer_from(&data).unwrap();
        assert!(device.queue().read(&buffer).unwrap() == data);
    });
}

#[test]
fn fills_take_any_pattern_and_offset() {
    on_each_device(|device| {
        let queue = device.queue();
        let mut model = noise(400_000);
        let buffer = device.buffer_from(&model).unwrap();
        for pattern in [1, 2, 3, 4, 8, 128].map(|len| noise(len + 1).split_off(1)) {
            for (offset, count) in [(0, 4), (1, 1), (6, 3), (5, 0), (128, 300_000 / pattern.len())]
            {
                let end = offset + count * pattern.len();
                let fill = Command::fill(buffer.raw(), offset as u64..end as u64, &pattern);
                queue.enqueue(fill.unwrap(), &[]).unwrap();
                model[offset..end].copy_from_slice(&pattern.repeat(count));
                assert!(queue.read(&buffer).unwrap() == model, "{pattern:?} at {offset}..{end}");
            }
        }
    });
}

fn copy_rect(rect: Rect, from: &[u8], to: &mut [u8]) {
    let [width, rows, slices] = rect.size;
    for (z, y) in (0..slices).flat_map(|z| (0..rows).map(move |y| (z, y))) {
        let row = |side: RectLayout| {
            let start = (side.offset + z * side.slice_pitch + y * side.row_pitch) as usize;
            start..start + width as usize
        };
        to[row(rect.destination)].copy_from_slice(&from[row(rect.source)]);
    }
}

#[test]
fn rectangles_are_read_written_and_copied() {
    let layout = |offset, row_pitch, slice_pitch| RectLayout { offset, row_pitch, slice_pitch };
    let rects = [
        Rect { size: [5, 3, 2], source: layout(1, 7, 30), destination: layout(9, 5, 15) },
        Rect { size: [3, 700, 2], source: layout(0, 4, 2800), destination: layout(2, 5, 3600) },
        Rect { size: [8, 4, 4], source: layout(3, 8, 32), destination: layout(1, 8, 32) },
    ];
    on_each_device(|device| {
        let queue = device.queue();
        let data = noise(8000);
        let source = device.buffer_from(&data).unwrap();
        for rect in rects {
            let mut expected = vec![0; 8000];
            copy_rect(rect, &data, &mut expected);
            let [copied, written] = [(); 2].map(|()| device.buffer::<u8>(8000).unwrap());
            let mut read = vec![0; 8000];
            // SAFETY: The vectors hold every row, and are left alone until the queue has finished.
            let commands = unsafe {
                [
                    Command::copy(source.raw(), copied.raw(), rect),
                    Command::write(data.as_ptr(), written.raw(), rect),
                    Command::read(source.raw(), read.as_mut_ptr(), rect),
                ]
            };
            for command in commands {
                queue.enqueue(command.unwrap(), &[]).unwrap();
            }
            queue.finish().unwrap();
            assert_eq!(read, expected);
            assert_eq!(queue.read(&copied).unwrap(), expected);
            assert_eq!(queue.read(&written).unwrap(), expected);
        }
    });
}

#[test]
fn a_buffer_is_copied_to_itself_only_without_overlap() {
    on_each_device(|device| {
        let queue = device.queue();
        let buffer = device.buffer_from(&[1u8, 2, 0, 0, 3, 4, 0, 0]).unwrap();
        let copy = |rect| Command::copy(buffer.raw(), buffer.raw(), rect);
        let columns = |offset| RectLayout { offset, row_pitch: 4, slice_pitch: 8 };
        let shifted = |by| Rect { size: [2, 2, 1], source: columns(0), destination: columns(by) };
        assert_eq!(copy(shifted(1)).err(), Some(Error::CopyOverlap));
        assert_eq!(copy(Rect::linear(3, 0, 4)).err(), Some(Error::CopyOverlap));
        queue.enqueue(copy(shifted(2)).unwrap(), &[]).unwrap();
        assert_eq!(queue.read(&buffer).unwrap(), [1, 2, 1, 2, 3, 4, 3, 4]);
    });
}

#[test]
fn a_write_sees_an_earlier_read_into_its_source() {
    on_each_device(|device| {
        let queue = device.queue();
        for size in [16, 3 << 20] {
            let [first, second] = [(); 2].map(|()| device.buffer::<u8>(size).unwrap());
            let mut host = vec![0u8; size];
            let (pointer, rect) = (host.as_mut_ptr(), Rect::linear(0, 0, size as u64));
            // SAFETY: The vector is left alone until the last read has waited for the queue.
            let commands = unsafe {
                [
                    Command::fill(first.raw(), 0..size as u64, &[7]),
                    Command::read(first.raw(), pointer, rect),
                    Command::write(pointer, second.raw(), rect),
                ]
            };
            for command in commands {
                queue.enqueue(command.unwrap(), &[]).unwrap();
            }
            assert!(queue.read(&second).unwrap() == vec![7; size]);
        }
    });
}

#[test]
fn sub_buffers_share_their_parents_memory() {
    on_each_device(|device| {
        let queue = device.queue();
        let parent = device.buffer::<u8>(1024).unwrap();
        let child = parent.sub_buffer(256..800).unwrap().sub_buffer(256..259).unwrap();
        queue.write(&child, 1, &[5, 6]).unwrap();
        assert_eq!(queue.read(&parent).unwrap()[511..516], [0, 0, 5, 6, 0]);
        assert!(child.raw().overlaps(parent.raw()));
        assert!(!child.raw().overlaps(parent.sub_buffer(0..512).unwrap().raw()));
    });
}

#[test]
fn mappings_show_and_change_the_buffer() {
    on_each_device(|device| {
        let queue = device.queue();
        for placement in [Placement::Device, Placement::Host] {
            let buffer = device.raw_buffer(8, placement).unwrap();
            assert!(placement == Placement::Device || buffer.host_pointer().is_some());
            queue.enqueue(Command::fill(&buffer, 0..8, &[1, 2]).unwrap(), &[]).unwrap();
            let steps = [
                (MapAccess::ReadWrite, Some([2, 1]), Some([8, 9])),
                (MapAccess::Read, Some([8, 9]), None),
                (MapAccess::Overwrite, None, Some([4, 5])),
            ];
            for (access, expected, new) in steps {
                let mapping = Mapping::new(&buffer, 3..5, access).unwrap();
                queue.enqueue(mapping.map(), &[]).unwrap().wait().unwrap();
                // SAFETY: The two bytes are mapped.
                let view = unsafe { &mut *mapping.as_ptr().cast::<[u8; 2]>() };
                assert_eq!(expected.unwrap_or(*view), *view);
                *view = new.unwrap_or(*view);
                queue.enqueue(mapping.unmap(), &[]).unwrap();
            }
            let mut bytes = [0; 8];
            queue.read_bytes(&buffer, 0, &mut bytes).unwrap();
            assert_eq!(bytes, [1, 2, 1, 4, 5, 2, 1, 2]);
        }
    });
}

#[test]
fn memory_outlives_its_commands() {
    on_each_device(|device| {
        let queue = device.queue();
        let (source, copy) = (device.buffer_from(&[9u8]).unwrap(), device.buffer::<u8>(1).unwrap());
        let (sender, released) = mpsc::channel();
        source.raw().on_release(move || sender.send(()).unwrap());
        let gate = UserEvent::new();
        let command = Command::copy(source.raw(), copy.raw(), Rect::linear(0, 0, 1)).unwrap();
        queue.enqueue(command, &[gate.event()]).unwrap();
        drop(source);
        assert!(released.recv_timeout(Duration::from_millis(20)).is_err());
        gate.complete();
        assert_eq!(queue.read(&copy).unwrap(), [9]);
        released.recv_timeout(Duration::from_secs(60)).unwrap();
    });
}

#[test]
fn bad_regions_are_errors() {
    let [device, other] = &*DEVICES;
    let queue = device.queue();
    let buffer = device.buffer::<u8>(300).unwrap();
    let raw = buffer.raw();
    let outside = Some(Error::OutOfBounds { size_bytes: 300 });
    assert_eq!(queue.write(&buffer, 299, &[1, 2]).err(), outside);
    assert_eq!(raw.sub_buffer(256, u64::MAX).err(), outside);
    assert_eq!(Command::fill(raw, 0..301, &[0]).err(), outside);
    assert_eq!(Mapping::new(raw, 200..301, MapAccess::Read).err(), outside);
    assert!(matches!(raw.sub_buffer(4, 4), Err(Error::MisalignedSubBuffer { offset: 4, .. })));
    assert!(matches!(device.buffer::<u64>(usize::MAX), Err(Error::BufferTooLarge { .. })));
    assert_eq!(other.queue().read(&buffer), Err(Error::WrongDevice));

    let tight = RectLayout { offset: 0, row_pitch: 3, slice_pitch: 0 };
    let invalid = [
        Command::fill(raw, 0..5, &[0, 0]),
        Command::fill(raw, 0..4, &[]),
        Command::copy(raw, raw, Rect::linear(u64::MAX, 0, 2)),
        Command::copy(raw, raw, Rect { size: [4, 2, 1], source: tight, destination: tight }),
    ];
    for command in invalid {
        assert!(matches!(command, Err(Error::InvalidRegion(_))));
    }
}
