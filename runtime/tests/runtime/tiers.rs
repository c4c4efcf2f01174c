//! Specialised variants give what the general one gives, and only serve the launches they are for.

use oclc_runtime::{Buffer, DeviceKind, Specialize, args};

use super::*;

/// Work-items touch only their own elements of `a` and `b`, so any overlap of the two by whole
/// buffers has one right result.
const MIX: &str = "
    kernel void mix(global uint *a, global const uint *b, global const uint *table, int width, uint n) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x >= width) return;
        uint i = y * width + x;
        for (uint k = 0; k < n; k++) {
            a[i] += b[i] % (n + 1) + table[(x + k) % 64] * table[y % 64] + get_local_id(0);
        }
    }";

fn mix_kernel(device: &Device, policy: Specialize) -> Kernel {
    let kernel = kernel(device, MIX);
    kernel.program().specialize(policy);
    kernel
}

/// A launch of [`MIX`].
#[derive(Clone, Copy, Debug)]
struct Case {
    range: NdRange,
    width: i32,
    n: u32,
    /// Where `b` starts in the memory that starts with `a`.
    b_start: usize,
}

const ELEMENTS: usize = 1 << 14;

impl Case {
    fn random(random: &mut fastrand::Rng) -> Case {
        let local = [[1, 1], [4, 2], [16, 1], [8, 8]][random.usize(..4)];
        let global = local.map(|extent| extent * random.usize(1..=96 / extent));
        let offset =
            if random.u8(..4) == 0 { [random.usize(..9), random.usize(..9)] } else { [0; 2] };
        Case {
            range: NdRange::new(global).local(local).offset(offset),
            width: (global[0] as i32 - random.i32(0..3)).max(1),
            n: random.u32(0..12),
            b_start: if random.u8(..4) == 0 { 0 } else { ELEMENTS },
        }
    }

    fn run(self, kernel: &Kernel) -> Vec<u32> {
        let device = kernel.program().device();
        let memory = device.raw_buffer_from(&noise(12 * ELEMENTS), Default::default()).unwrap();
        let (memory, queue) = (Buffer::<u32>::from_raw(memory), device.queue());
        let part = |start| memory.sub_buffer(start..start + ELEMENTS).unwrap();
        let arguments =
            args![&part(0), &part(self.b_start), &part(2 * ELEMENTS), self.width, self.n];
        launch(&queue, kernel, self.range, &arguments);
        queue.read(&memory).unwrap()
    }
}

#[test]
fn specialised_code_agrees_with_plain_code() {
    let device = &DEVICES[0];
    let plain = mix_kernel(device, Specialize::Never);
    let forced = mix_kernel(device, Specialize::Always { seed: 1 });
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let case = Case::random(&mut random);
        let expected = case.run(&plain);
        // The second launch gets another schedule.
        assert!((0..2).all(|_| case.run(&forced) == expected), "{case:?}");
    }
    assert_valid(device);
}

#[test]
fn a_launch_that_breaks_a_fact_gets_another_variant() {
    let device = &DEVICES[0];
    let plain = mix_kernel(device, Specialize::Never);
    let tiered = mix_kernel(device, Specialize::WhenItPays);
    let range = NdRange::new([96, 64]).local([16, 1]);
    let first = Case { range, width: 96, n: 3, b_start: ELEMENTS };
    let cases = [
        first,
        Case { n: 4, ..first },
        Case { width: 90, ..first },
        Case { range: NdRange::new([96, 50]).local([16, 1]), ..first },
        Case { range: range.offset([0, 1]), ..first },
        Case { b_start: 0, ..first },
        first,
    ];
    for case in cases {
        assert!(case.run(&tiered) == case.run(&plain), "{case:?}");
    }
    assert_valid(device);
}

#[test]
fn buffers_and_tables_can_be_read_by_address() {
    use oclc_runtime::interface::{Feature, LaunchFacts};

    const SOURCE: &str = "
        constant short squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
        kernel void look_up(global const uchar *keys, global const int *sums, global int *out) {
            int i = get_global_id(0) + 2;
            out[i - 2] = squares[keys[i - 2]] + 100 * keys[i + 1] + sums[1 - i + 4];
        }";
    on_each_device(|device| {
        let mut target = device.target().clone();
        target.features.extend([Feature::ChecksDescriptors, Feature::SkipsUntakenLoads]);
        let facts = LaunchFacts { distinct_buffers: true, ..LaunchFacts::default() };
        let module = compile(device, SOURCE).generate(&target, None, &facts).unwrap();
        assert!(module.reflection.features.contains(&Feature::BufferAddress));
        let program = Program::from_spirv(device, bytemuck::cast_slice(&module.words)).unwrap();

        let keys = device.buffer_from(&[7u8, 2, 0, 3, 1, 5, 4]).unwrap();
        let sums = device.buffer_from(&[1000, 2000, 3000, 4000]).unwrap();
        let (queue, out) = (device.queue(), device.buffer_from(&[0; 4]).unwrap());
        launch(&queue, &program.kernel("look_up").unwrap(), [4], &args![&keys, &sums, &out]);
        assert_eq!(queue.read(&out).unwrap(), [4349, 3104, 2500, 1409]);
    });
}

#[test]
fn the_disk_cache_tells_programs_apart() {
    let device = &DEVICES[0];
    let (queue, out) = (device.queue(), device.buffer::<i32>(1).unwrap());
    // Each has the same length and the same names as the one before it.
    for (table, operator, expected) in [(5, '+', 7), (6, '+', 8), (6, '*', 12), (5, '+', 7)] {
        let source = format!(
            "constant int table[] = {{{table}, 0}};
             kernel void k(global int *out) {{ *out = table[get_global_id(0)] {operator} 2; }}"
        );
        launch(&queue, &kernel(device, &source), [1], &args![&out]);
        assert_eq!(queue.read(&out).unwrap(), [expected]);
    }
}

#[test]
fn groups_narrower_than_a_cpu_run_side_by_side() {
    const SOURCE: &str = "kernel void ids(global uint *out) {
        out[get_global_id(0)] = get_group_id(0) * 100 + get_local_size(0) * 10 + get_local_id(0);
    }";
    let device = &DEVICES[0];
    let (kernel, queue) = (kernel(device, SOURCE), device.queue());
    for local in [1u32, 2, 3] {
        let out = device.buffer::<u32>(48).unwrap();
        launch(&queue, &kernel, NdRange::new([42]).local([local as usize]), &args![&out]);
        let seen = |id| if id < 42 { id / local * 100 + local * 10 + id % local } else { 0 };
        assert_eq!(queue.read(&out).unwrap(), (0..48).map(seen).collect::<Vec<_>>());
    }
    let is_cpu = device.info().kind == DeviceKind::Cpu;
    assert_eq!(kernel.program().modules().len(), if is_cpu { 1 } else { 3 });
    assert_valid(device);
}

#[test]
fn groups_of_one_may_take_a_lock() {
    const SOURCE: &str = "kernel void take_turns(global uint *state) {
        uint ticket = atomic_inc(&state[0]);
        while (atomic_add(&state[1], 0) != ticket) {}
        atomic_add(&state[2], ticket);
        atomic_inc(&state[1]);
    }";
    let device = &DEVICES[0];
    for policy in [Specialize::WhenItPays, Specialize::Always { seed: 0 }] {
        let (queue, state) = (device.queue(), device.buffer::<u32>(3).unwrap());
        let kernel = kernel(device, SOURCE);
        kernel.program().specialize(policy);
        launch(&queue, &kernel, NdRange::new([20]).local([1]), &args![&state]);
        assert_eq!(queue.read(&state).unwrap(), [20, 20, 190]);
    }
}

#[test]
fn one_pipeline_of_a_large_kernel_serves_every_local_size() {
    const SOURCE: &str = "
        #define TIMES_16(x) x x x x x x x x x x x x x x x x
        uint small(uint x) { TIMES_16(x = ~x;) return x; }
        uint large(uint x) { TIMES_16(x = small(x);) return x; }
        kernel void ids(global uint4 *out, uint dimension) {
            uint id = get_global_id(0);
            TIMES_16(id = large(large(large(large(id))));)
            out[id] = (uint4)(get_local_id(0), get_group_id(0), get_num_groups(0),
                              get_local_size(0) * 10 + get_local_size(dimension));
        }";
    let device = &DEVICES[0];
    for policy in [Specialize::Never, Specialize::Always { seed: 0 }] {
        let (kernel, queue) = (kernel(device, SOURCE), device.queue());
        kernel.program().specialize(policy);
        for (groups, local) in [(1, 1), (5, 3), (2, 64), (7, 100)] {
            let (items, out) = (groups * local, device.buffer::<[u32; 4]>(800).unwrap());
            let range = NdRange::new([items as usize]).local([local as usize]);
            launch(&queue, &kernel, range, &args![out.raw(), 1u32]);
            let seen = |id| [id % local, id / local, groups, local * 10 + 1];
            let expected: Vec<_> =
                (0..800).map(|id| if id < items { seen(id) } else { [0; 4] }).collect();
            assert_eq!(queue.read(&out).unwrap(), expected);
        }
        assert!(policy != Specialize::Never || kernel.program().modules().len() == 1);
    }
    assert_valid(device);
}
