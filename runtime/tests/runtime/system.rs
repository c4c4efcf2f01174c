//! What a launch needs besides its arguments: printf, program variables and non-uniform groups.

use oclc_runtime::{Error, NdRange, QueueOptions, args};

use super::*;

pub fn compile_3_0(device: &Device, source: &str) -> compiler::Program {
    let options = "-cl-std=CL3.0".parse().unwrap();
    compiler::compile(compiler::Source::new("test.cl", source), &options, device.target()).unwrap()
}

/// The program from source with each addressing, and as a module.
fn programs(device: &Device, source: &str) -> [Program; 3] {
    let compiled = compile_3_0(device, source);
    let words = compiled.generate(device.target(), None, &Default::default()).unwrap().words;
    let with = |mode| Program::from_compiled(device, compiled.clone(), Some(mode)).unwrap();
    let module = Program::from_spirv(device, bytemuck::cast_slice(&words)).unwrap();
    [with(Addressing::Descriptors), with(Addressing::Addresses), module]
}

#[test]
fn launches_print_in_order_and_a_full_buffer_loses_only_whole_calls() {
    let source =
        r#"kernel void say(int n) { printf("%d %v4hld %s\n", n, (int4)(1, 2, 3, n), "ok"); }"#;
    on_each_device(|device| {
        let queue = device.queue_with(QueueOptions { capture_printf: true, ..Default::default() });
        for program in programs(device, source) {
            let say = program.kernel("say").unwrap();
            launch(&queue, &say, 2, &args![7]);
            launch(&queue, &say, 1, &args![-8]).wait().unwrap();
            assert_eq!(queue.take_printed(), b"7 1,2,3,7 ok\n7 1,2,3,7 ok\n-8 1,2,3,-8 ok\n");
        }
    });

    let source = r#"kernel void flood() { printf("%.1s", TEXT); }"#;
    let source = source.replace("TEXT", &format!("{:?}", "x".repeat(1000)));
    let queue = DEVICES[0].queue_with(QueueOptions { capture_printf: true, ..Default::default() });
    launch(&queue, &kernel(&DEVICES[0], &source), 8192, &[]).wait().unwrap();
    let calls_that_fit = (oclc_runtime::PRINTF_BUFFER_BYTES as usize - 8) / 1008;
    assert_eq!(queue.take_printed(), b"x".repeat(calls_that_fit));
}

const COUNTERS: &str = "
    global int counters[2] = {10, 20};
    global int *global current = &counters[1];
    kernel void count(global int *out) { *out = ++*current; }
    kernel void rewind(global int *unused) { current -= 1; *unused = 0; }";

#[test]
fn the_kernels_of_one_program_share_its_variables() {
    on_each_device(|device| {
        let (queue, out) = (device.queue(), device.buffer::<i32>(1).unwrap());
        for program in programs(device, COUNTERS) {
            let results = ["count", "count", "rewind", "count"].map(|name| {
                launch(&queue, &program.kernel(name).unwrap(), 1, &args![&out]);
                queue.read(&out).unwrap()[0]
            });
            assert_eq!(results, [21, 22, 0, 11]);
        }
    });
}

#[test]
fn pointers_to_variables_survive_a_switch_to_addresses() {
    let device = &DEVICES[0];
    let ([program, ..], queue) = (programs(device, COUNTERS), device.queue());
    let small = device.buffer::<i32>(1).unwrap();
    let large =
        device.buffer::<i32>(device.info().limits.max_descriptor_bytes as usize / 4 + 1).unwrap();
    launch(&queue, &program.kernel("rewind").unwrap(), 1, &args![&small]);
    launch(&queue, &program.kernel("count").unwrap(), 1, &args![&large]);
    assert_eq!(queue.read(&large.sub_buffer(0..1).unwrap()).unwrap(), [11]);
    assert_valid(device);
}

#[test]
fn the_last_groups_of_a_range_may_be_smaller() {
    let source = "kernel void describe(global uint4 *out) {
        for (uint d = 0; d < 3; d++) {
            uint sizes = 100 * get_enqueued_local_size(d) + 10 * get_num_groups(d) + get_local_size(d);
            out[3 * get_global_linear_id() + d] +=
                (uint4)(get_global_id(d), get_group_id(d), get_local_id(d), sizes);
        }
    }";
    let (global, local, offset) = ([5, 3, 7], [3, 2, 4], [100, 0, 9]);
    let range = NdRange::new(global).local(local).offset(offset);
    let expected = (0..105).flat_map(|item| {
        let position = [item % 5, item / 5 % 3, item / 15];
        (0..3).map(move |d| {
            let (group, id) = (position[d] / local[d], position[d] % local[d]);
            let size = local[d].min(global[d] - group * local[d]);
            [offset[d] + position[d], group, id, 100 * local[d] + 20 + size].map(|n| n as u32)
        })
    });
    let (device, expected) = (&DEVICES[0], expected.collect::<Vec<_>>());
    let queue = device.queue();
    for program in programs(device, source) {
        let out = device.buffer::<[u32; 4]>(expected.len()).unwrap();
        launch(&queue, &program.kernel("describe").unwrap(), range, &args![&out]);
        assert_eq!(queue.read(&out).unwrap(), expected);
    }
    assert_valid(device);

    let out = device.buffer::<i32>(5).unwrap();
    let before_2_0 =
        command(&kernel(device, INCREMENT), NdRange::new([5]).local([3]), &args![&out]);
    assert!(matches!(before_2_0, Err(Error::InvalidLocalSize(_))));
}
