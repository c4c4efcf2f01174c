//! Ranges and arguments.

use oclc_runtime::interface::{Addressing, Reflection};
use oclc_runtime::{Arg, ArgumentError, Device, Element, Error, Kernel, NdRange, args};

use crate::{DEVICES, INCREMENT, command, kernel, kernel_with, launch, on_each_device};

fn in_each_mode(source: &str, test: impl Fn(&Device, &Kernel)) {
    on_each_device(|device| {
        for addressing in [Addressing::Descriptors, Addressing::Addresses] {
            test(device, &kernel_with(device, source, addressing));
        }
    });
}

fn has_address_variant(kernel: &Kernel) -> bool {
    let modules = kernel.program().modules();
    modules.iter().any(|m| Reflection::from_spirv(m).unwrap().addressing == Addressing::Addresses)
}

#[test]
fn dependent_launches_run_in_order_across_batches() {
    in_each_mode(INCREMENT, |device, increment| {
        let (queue, buffer) = (device.queue(), device.buffer::<i32>(16).unwrap());
        for _ in 0..1000 {
            launch(&queue, increment, 16, &args![&buffer]);
        }
        launch(&queue, increment, 0, &args![&buffer]);
        assert_eq!(queue.read(&buffer).unwrap(), [1000; 16]);
    });
}

#[test]
fn the_kernel_sees_its_range() {
    let source = "kernel void describe(global ulong *out) {
        for (int d = 0; d < 3; d++)
            if (get_global_id(d) != get_global_offset(d) + get_global_size(d) - 1) return;
        out[0] = get_work_dim();
        for (int d = 0; d < 3; d++) {
            out[1 + d] = get_global_id(d);
            out[4 + d] = get_group_id(d);
            out[7 + d] = get_num_groups(d);
            out[10 + d] = get_local_size(d);
        }
    }";
    on_each_device(|device| {
        let describe = kernel(device, source);
        let last_item = |range: NdRange| {
            let (queue, out) = (device.queue(), device.buffer::<u64>(13).unwrap());
            launch(&queue, &describe, range, &args![&out]);
            queue.read(&out).unwrap()
        };
        let range = NdRange::new([8, 6, 4]).local([4, 2, 1]).offset([10, 20, 30]);
        assert_eq!(last_item(range), [3, 17, 25, 33, 1, 2, 3, 2, 3, 4, 4, 2, 1]);
        let wide = NdRange::new([4]).local([2]).offset([1 << 40]);
        assert_eq!(last_item(wide), [1, (1 << 40) + 3, 0, 0, 1, 0, 0, 2, 1, 1, 2, 1, 1]);

        let rows = u64::from(device.info().limits.max_group_count[1]) + 3;
        let split = NdRange::new([1, 2 * rows as usize]).local([1, 2]).offset([0, 5]);
        assert_eq!(last_item(split), [2, 0, 2 * rows + 4, 0, 0, rows - 1, 0, 1, rows, 1, 1, 2, 1]);

        for size in [[1021, 1], [6, 35], [640, 480]] {
            let [x, y, _] = last_item(size.into())[10..] else { panic!() };
            assert!((size[0] as u64).is_multiple_of(x) && (size[1] as u64).is_multiple_of(y));
            assert!(x * y <= 256 && (x * y > 1 || size[0] == 1021), "{x} x {y} for {size:?}");
        }
    });
}

#[test]
fn a_range_beyond_one_dispatch_runs_each_item_once() {
    let source = "kernel void count(global int *a) { a[get_global_id(1)] += 1; }";
    in_each_mode(source, |device, count| {
        let len = device.info().limits.max_group_count[1] as usize + 10;
        let (queue, buffer) = (device.queue(), device.buffer::<i32>(len).unwrap());
        launch(&queue, count, NdRange::new([1, len]).local([1, 1]), &args![&buffer]);
        assert!(queue.read(&buffer).unwrap() == vec![1; len]);
    });
}

#[test]
fn arguments_may_be_null_aliased_or_sub_buffers() {
    let source = "kernel void relate(global long *out, global int *a, global int *b) {
        *a = 1;
        if (b) *b = 2;
        out[0] = *a;
        out[1] = b ? b - a : -1;
    }";
    in_each_mode(source, |device, relate| {
        let queue = device.queue();
        let (out, a) = (device.buffer::<i64>(2).unwrap(), device.buffer::<i32>(65).unwrap());
        let tail = a.sub_buffer(64..65).unwrap();
        for (b, expected) in
            [(Arg::null(), [1, -1]), ((&a).into(), [2, 0]), ((&tail).into(), [1, 64])]
        {
            launch(&queue, relate, 1, &args![&out, &a, b]);
            assert_eq!(queue.read(&out).unwrap(), expected);
        }
        assert_eq!(queue.read(&a).unwrap()[63..], [0, 2]);
    });
}

#[test]
fn values_of_any_size_and_program_data_reach_the_kernel() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Table([i32; 200]);
    impl Element for Table {}

    let source = "typedef struct { int entries[200]; } Table;
    constant int primes[4] = {2, 3, 5, 7};
    kernel void pick(global int *out, char index, Table table, int3 v) {
        out[index] = table.entries[50 * index] + v.z * primes[index];
    }";
    in_each_mode(source, |device, pick| {
        let (queue, out) = (device.queue(), device.buffer::<i32>(4).unwrap());
        for index in 0..4i8 {
            let table = Table(std::array::from_fn(|i| i as i32 + i32::from(index)));
            launch(&queue, pick, 1, &args![&out, index, table, [0, 0, 1000i32, 0]]);
        }
        assert_eq!(queue.read(&out).unwrap(), [2000, 3051, 5102, 7153]);
    });
}

const REVERSE: &str = "kernel void reverse(global int *a, local int *scratch) {
    size_t i = get_local_id(0);
    scratch[i] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = scratch[get_local_size(0) - 1 - i];
}";

#[test]
fn local_sizes_may_change_between_launches() {
    in_each_mode(REVERSE, |device, reverse| {
        let queue = device.queue();
        for len in [3, 64, 3] {
            let buffer = device.buffer_from(&Vec::from_iter(0..len as i32)).unwrap();
            let range = NdRange::new([len]).local([len]);
            launch(&queue, reverse, range, &args![&buffer, Arg::local::<i32>(len)]);
            assert_eq!(queue.read(&buffer).unwrap(), Vec::from_iter((0..len as i32).rev()));
        }
        assert_eq!(reverse.program().modules().len(), 2);
    });
}

#[test]
fn a_buffer_beyond_the_descriptor_limit_uses_addresses() {
    let device = &DEVICES[0];
    let (queue, increment) = (device.queue(), kernel(device, INCREMENT));
    let last = device.info().limits.max_descriptor_bytes as usize / 4;
    let buffer = device.buffer::<i32>(last + 1).unwrap();
    launch(&queue, &increment, NdRange::new([1]).offset([last]), &args![&buffer]);
    assert_eq!(queue.read(&buffer.sub_buffer(last..last + 1).unwrap()).unwrap(), [1]);
    assert!(has_address_variant(&increment));
}

#[test]
fn a_kernel_may_have_more_buffers_than_descriptors() {
    let parameters: String = (0..40).map(|i| format!(", global const int *in{i}")).collect();
    let terms: String = (0..40).map(|i| format!(" + *in{i}")).collect();
    let source = format!("kernel void sum(global int *out{parameters}) {{ *out = 0{terms}; }}");
    on_each_device(|device| {
        let queue = device.queue();
        let buffers: Vec<_> = (0..=40).map(|i| device.buffer_from(&[i]).unwrap()).collect();
        launch(&queue, &kernel(device, &source), 1, &Vec::from_iter(buffers.iter().map(Arg::from)));
        assert_eq!(queue.read(&buffers[0]).unwrap(), [820i32]);
    });
}

#[test]
fn overlapping_buffers_that_work_items_share_use_addresses() {
    let source = "kernel void swap(global int *a, global int *b) {
        size_t i = get_local_id(0);
        a[i] = i;
        barrier(CLK_GLOBAL_MEM_FENCE);
        a[2 + i] = b[1 - i];
    }";
    on_each_device(|device| {
        let (queue, swap) = (device.queue(), kernel(device, source));
        let [a, b] = [(); 2].map(|()| device.buffer::<i32>(4).unwrap());
        launch(&queue, &swap, NdRange::new([2]).local([2]), &args![&a, &b]);
        assert!(!has_address_variant(&swap));
        launch(&queue, &swap, NdRange::new([2]).local([2]), &args![&a, &a]);
        assert!(has_address_variant(&swap));
        assert_eq!(queue.read(&a).unwrap(), [0, 1, 1, 0]);
    });
}

#[test]
fn arguments_are_checked_against_the_parameters() {
    let [device, other] = &*DEVICES;
    let source = "kernel void k(global float4 *a, int n, local int *l) { a[0].x = n; }";
    let k = kernel(device, source);
    let problem = |index, argument: Arg| match k.check_argument(index, &argument) {
        Err(Error::Argument { problem, .. }) => Some(problem),
        other => other.map(|()| None).unwrap(),
    };
    let (floats, integers) = (device.buffer::<f32>(4).unwrap(), device.buffer::<i32>(4).unwrap());
    assert_eq!(problem(0, (&floats).into()), None);
    assert_eq!(problem(0, (&device.buffer::<[f32; 4]>(1).unwrap()).into()), None);
    assert_eq!(problem(0, integers.raw().into()), None);
    let pairs = device.buffer::<[f32; 2]>(2).unwrap();
    assert!(matches!(problem(0, (&pairs).into()), Some(ArgumentError::Type { .. })));
    assert!(matches!(problem(0, 1i32.into()), Some(ArgumentError::Kind { .. })));
    assert!(matches!(problem(1, 1f32.into()), Some(ArgumentError::Type { .. })));
    assert_eq!(
        problem(1, Arg::bytes(&[0; 8])),
        Some(ArgumentError::Size { expected: 4, given: 8 })
    );
    assert_eq!(problem(2, Arg::local_bytes(0)), Some(ArgumentError::EmptyLocal));
    assert_eq!(
        k.check_argument(0, &(&other.buffer::<f32>(4).unwrap()).into()),
        Err(Error::WrongDevice)
    );

    let message = |arguments: &[Arg]| command(&k, 1, arguments).err().unwrap().to_string();
    assert_eq!(message(&args![&floats]), "kernel `k` takes 3 arguments, but 1 were given");
    assert_eq!(
        message(&args![&integers, 1, Arg::local::<i32>(1)]),
        "argument 0 of kernel `k` (`float4* a`) was given a buffer of i32"
    );
}

#[test]
fn ranges_and_local_memory_are_checked_against_the_device() {
    let device = &DEVICES[0];
    let limits = device.info().limits;
    let (reverse, buffer) = (kernel(device, REVERSE), device.buffer::<i32>(4).unwrap());
    let error =
        |range, bytes| command(&reverse, range, &args![&buffer, Arg::local_bytes(bytes)]).err();
    let group = |size: [usize; 2]| NdRange::new(size).local(size);
    let widest = limits.max_local_size[0] as usize;

    for range in [NdRange::new([10]).local([4]), NdRange::new([4]).local([0]), group([widest, 64])]
    {
        assert!(matches!(error(range, 4), Some(Error::InvalidLocalSize(_))), "{range:?}");
    }
    assert!(matches!(
        error(group([widest + 1, 1]), 4),
        Some(Error::LocalExtent { dimension: 0, .. })
    ));
    assert!(matches!(
        error(NdRange::new([2]).offset([usize::MAX]), 4),
        Some(Error::InvalidRange(_))
    ));
    assert_eq!(error(group([1, 1]), limits.local_memory_bytes.into()), None);
    for bytes in [u64::from(limits.local_memory_bytes) + 4, 1 << 32, u64::MAX] {
        assert!(matches!(error(group([1, 1]), bytes), Some(Error::LocalMemory { .. })));
    }
}

#[test]
fn local_memory_is_counted_with_its_padding() {
    let source = "kernel void mix(global int4 *out, local int4 *wide, local char *narrow) {
        wide[get_local_id(0)] = *out;
        narrow[get_local_id(0)] = out->y;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = wide[out->x] + narrow[out->z];
    }";
    let device = &DEVICES[0];
    let limit = u64::from(device.info().limits.local_memory_bytes);
    let (mix, out) = (kernel(device, source), device.buffer::<i32>(4).unwrap());
    let error = |wide, narrow| {
        command(&mix, 1, &args![&out, Arg::local_bytes(wide), Arg::local_bytes(narrow)]).err()
    };
    assert_eq!(error(limit - 32, 16), None);
    // The first is rounded up to whole vectors, and the second may lie before it.
    for (wide, narrow) in [(limit - 15, 1), (limit - 31, 17)] {
        assert!(matches!(error(wide, narrow), Some(Error::LocalMemory { .. })), "{wide}");
    }
}

#[test]
fn a_required_local_size_is_used_and_enforced() {
    let source = "__attribute__((reqd_work_group_size(3, 1, 1)))
    kernel void size(global int *out) { *out = get_local_size(0); }";
    on_each_device(|device| {
        let (queue, size, out) =
            (device.queue(), kernel(device, source), device.buffer::<i32>(1).unwrap());
        launch(&queue, &size, 12, &args![&out]);
        assert_eq!(queue.read(&out).unwrap(), [3]);
        let other = command(&size, NdRange::new([12]).local([4]), &args![&out]);
        assert!(matches!(other, Err(Error::InvalidLocalSize(_))));
    });
}
