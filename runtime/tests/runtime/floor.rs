//! A device that has only what Vulkan 1.0 guarantees.

use oclc_runtime::interface::{Feature, VulkanVersion};
use oclc_runtime::{Error, Mask, Placement, QueueOptions, args};

use super::*;

/// Runs a test on a device of its own, so that the validation layer's messages are the test's.
pub fn on_floor(test: impl Fn(&Device)) {
    let options =
        DeviceOptions { validation: true, mask: Some(Mask::floor()), ..Default::default() };
    let device = Device::with_options(&options).unwrap();
    test(&device);
    assert_valid(&device);
}

#[test]
fn the_device_has_nothing_optional() {
    on_floor(|device| {
        let (info, target) = (device.info(), device.target());
        assert_eq!((target.vulkan, target.features.len()), (VulkanVersion::V1_0, 0));
        assert_eq!((info.timestamp_period_ns, info.unified_memory), (None, false));
        assert_eq!(info.limits.max_buffer_bytes, 128 << 20, "no more than a kernel can reach");

        let source = "kernel void k(global double *a) { *a *= 3; }";
        let compiled = compile(&DEVICES[0], source);
        let target =
            oclc_runtime::interface::Target { vulkan: target.vulkan, ..Default::default() };
        let words = compiled.generate(&target, None, &Default::default()).unwrap().words;
        let error = Program::from_spirv(device, bytemuck::cast_slice(&words)).unwrap_err();
        assert_eq!(error, Error::MissingFeature(Feature::Float64));
    });
}

#[test]
fn a_mask_lowers_the_memory() {
    let options = DeviceOptions { mask: Some("memory=48".parse().unwrap()), ..Default::default() };
    let device = Device::with_options(&options).unwrap();
    let (size_bytes, limit) = (49 << 20, 48 << 20);
    assert_eq!(device.info().memory_bytes, limit);
    let error = device.raw_buffer(size_bytes, Placement::Device).unwrap_err();
    assert_eq!(error, Error::BufferTooLarge { size_bytes, limit });
}

/// Nine bindings: five arguments, the argument block, a table, a variable and `printf`.
const MANY_BUFFERS: &str = r#"
    typedef struct { int terms[64]; } Large;
    constant int squares[] = { 0, 1, 4, 9 };
    global int launches;
    kernel void k(global int *whole, global int *part, global const int4 *vector,
                  global int *twin, global int *absent, Large large) {
        part[1] = squares[vector->w] + large.terms[vector->x];
        twin[0] = whole[65] + (absent ? *absent : 1000);
        whole[1] += whole[0];
        printf("%d\n", ++launches);
    }"#;

#[test]
fn more_buffers_than_descriptors_may_overlap() {
    on_floor(|device| {
        let compiled = system::compile_3_0(device, MANY_BUFFERS);
        let words = compiled.generate(device.target(), None, &Default::default()).unwrap().words;
        let module = Program::from_spirv(device, bytemuck::cast_slice(&words)).unwrap();
        for program in [Program::from_compiled(device, compiled, None).unwrap(), module] {
            let queue =
                device.queue_with(QueueOptions { capture_printf: true, ..Default::default() });
            let whole = device.buffer_from(&[5; 128]).unwrap();
            let part = whole.sub_buffer(64..67).unwrap();
            let vector = device.buffer_from(&[60, 0, 0, 3]).unwrap();
            let large =
                Arg::bytes(bytemuck::bytes_of::<[i32; 64]>(&std::array::from_fn(|i| i as i32)));
            let arguments = args![&whole, &part, &vector, &whole, Arg::null(), large];
            for _ in 0..2 {
                launch(&queue, &program.kernel("k").unwrap(), 1, &arguments);
            }
            let mut expected = [5; 128];
            (expected[0], expected[1], expected[65]) = (1069, 5 + 2 * 1069, 69);
            assert_eq!(queue.read(&whole).unwrap(), expected);
            assert_eq!(queue.take_printed(), b"1\n2\n");
        }
    });
}

#[test]
fn too_much_for_one_descriptor_is_refused() {
    let source = "kernel void k(global int *a, global int *b, global int *c, global int *d,
                                global int *e) { *a = *b + *c + *d + *e + 1; }";
    on_floor(|device| {
        let (queue, kernel) = (device.queue(), kernel(device, source));
        let small = device.buffer::<i32>(1).unwrap();
        let large =
            device.raw_buffer(device.info().limits.max_buffer_bytes, Placement::Device).unwrap();
        let too_much = command(&kernel, 1, &args![&small, &large, &small, &small, &small]);
        let error = too_much.and_then(|command| queue.enqueue(command, &[])).unwrap_err();
        assert!(
            matches!(&error, Error::Unsupported(text) if text.contains("4 buffers")),
            "{error}"
        );

        launch(&queue, &kernel, 1, &args![&small, &small, &small, &small, &small]);
        assert_eq!(queue.read(&small).unwrap(), [1]);
    });
}
