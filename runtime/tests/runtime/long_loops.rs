//! Launches whose loops are longer than the lavapipe of Mesa 22.3 allows in one dispatch.

use oclc_runtime::interface::{LaunchFacts, Loops, Processor, Reflection, Target, VulkanVersion};
use oclc_runtime::{Command, Device, Error, Kernel, NdRange, Program, QueueOptions, args};

use crate::programs::module;
use crate::{DEVICES, INCREMENT, command, compile, kernel, launch, on_each_device};

pub const HASH: &str = "kernel void hash(global uint *state, uint count) {
    uint hash = *state;
    for (uint i = 0; i < count; i++) hash = (hash ^ hash >> 9) * 69069 + i;
    *state = hash;
}";
const LONG: u32 = 1_000_000;

fn hash(start: u32, count: u32) -> u32 {
    (0..count).fold(start, |hash, i| (hash ^ hash >> 9).wrapping_mul(69069).wrapping_add(i))
}

fn resumable() -> LaunchFacts {
    LaunchFacts { resumable: true, ..LaunchFacts::default() }
}

#[test]
fn later_commands_wait_for_all_rounds() {
    on_each_device(|device| {
        let (long, increment) =
            (kernel(device, HASH), kernel(device, &INCREMENT.replace("int", "uint")));
        let (queue, state) = (device.queue(), device.buffer::<u32>(1).unwrap());
        launch(&queue, &long, 1, &args![&state, LONG]);
        launch(&queue, &increment, 1, &args![&state]);
        let last = launch(&queue, &long, 1, &args![&state, LONG]);

        let other = device.queue();
        other.enqueue(command(&increment, 1, &args![&state]).unwrap(), &[last]).unwrap();
        assert_eq!(other.read(&state), Ok(vec![hash(hash(0, LONG) + 1, LONG) + 1]));
    });
}

#[test]
fn profiled_launches_overlap_on_an_out_of_order_queue() {
    on_each_device(|device| {
        let options = QueueOptions { out_of_order: true, profiling: true, ..Default::default() };
        let (queue, long) = (device.queue_with(options), kernel(device, HASH));
        let states: Vec<_> = (0..40u32).map(|n| device.buffer_from(&[n]).unwrap()).collect();
        let start = |state| launch(&queue, &long, 1, &args![state, LONG / 4]);
        let events: Vec<_> = states.iter().map(start).collect();
        queue.finish().unwrap();
        for (n, (state, event)) in (0..).zip(states.iter().zip(events)) {
            assert_eq!(queue.read(state), Ok(vec![hash(n, LONG / 4)]));
            let times = event.timestamps().unwrap();
            assert!(times.started < times.ended);
        }
    });
}

#[test]
fn each_part_of_a_non_uniform_range_is_resumed() {
    let source = "kernel void hash(global uint *states, uint count) {
        uint hash = get_global_id(0) + get_local_size(0);
        for (uint i = 0; i < count; i++) hash = (hash ^ hash >> 9) * 69069 + i;
        states[get_global_id(0)] = hash;
    }";
    let device = &DEVICES[0];
    let source = oclc_runtime::compiler::Source::new("test.cl", source);
    let options = "-cl-std=CL3.0".parse().unwrap();
    let compiled = oclc_runtime::compiler::compile(source, &options, device.target()).unwrap();
    let long = Program::from_compiled(device, compiled, None).unwrap().kernel("hash").unwrap();
    let (queue, states) = (device.queue(), device.buffer::<u32>(7).unwrap());
    launch(&queue, &long, NdRange::new([7]).local([4]), &args![&states, LONG]);
    assert_eq!(queue.read(&states), Ok([4, 5, 6, 7, 7, 8, 9].map(|n| hash(n, LONG)).to_vec()));
}

fn from_module(device: &Device, target: &Target, facts: &LaunchFacts) -> Result<Kernel, Error> {
    Program::from_spirv(device, &module(device, HASH, target, facts))?.kernel("hash")
}

#[test]
fn a_module_for_all_drivers_gives_the_right_result_or_fails() {
    on_each_device(|device| {
        let old = Target { vulkan: VulkanVersion::V1_0, ..device.target().clone() };
        for target in [device.target(), &old] {
            let long = from_module(device, target, &LaunchFacts::default()).unwrap();
            let (queue, state) = (device.queue(), device.buffer::<u32>(1).unwrap());
            launch(&queue, &long, 1, &args![&state, 60_000u32]);
            assert_eq!(queue.read(&state), Ok(vec![hash(0, 60_000)]));

            let event = launch(&queue, &long, 1, &args![&state, LONG]);
            let dependent = device.queue().enqueue(Command::marker(), std::slice::from_ref(&event));
            if !device.caps_loops() {
                assert_eq!(queue.read(&state), Ok(vec![hash(hash(0, 60_000), LONG)]));
                continue;
            }
            let fault = Error::LoopCap("hash".into());
            assert_eq!(queue.read(&state), Err(fault.clone()));
            assert_eq!(event.wait(), Err(fault.clone()));
            assert_eq!(queue.finish(), Err(fault.clone()));
            assert_eq!(dependent.unwrap().wait(), Err(Error::Dependency(Box::new(fault))));
        }
    });
}

#[test]
fn a_resumable_module_runs_only_where_it_is_needed() {
    on_each_device(|device| {
        let long = from_module(device, device.target(), &resumable());
        if !device.caps_loops() {
            return assert!(matches!(long, Err(Error::Unsupported(_))));
        }
        let (queue, state) = (device.queue(), device.buffer::<u32>(1).unwrap());
        launch(&queue, &long.unwrap(), 1, &args![&state, LONG]);
        assert_eq!(queue.read(&state), Ok(vec![hash(0, LONG)]));
    });
}

#[test]
fn only_loops_that_may_reach_the_limit_are_resumed() {
    let device = &DEVICES[0];
    // As that driver is, whichever this one is.
    let target = Target { processor: Processor::Cpu, ..device.target().clone() };
    let is_short = |head: &str, known: Option<u64>| {
        let source = format!(
            "kernel void k(global uint *a, uint n) {{
                _Pragma(\"nounroll\") {head} a[a[i] % 9] += i;
            }}"
        );
        let arguments = known.map(|bits| (1, bits)).into_iter().collect();
        let facts = LaunchFacts { arguments, local_size: Some([64, 1, 1]), ..resumable() };
        let output = compile(device, &source).generate(&target, None, &facts).unwrap();
        let reflection = Reflection::from_spirv(&output.words).unwrap();
        reflection.kernels[0].loops.expect("the kernel is small") == Loops::Short
    };
    let counted = "for (uint i = 0; i < n; i++)";
    assert!(is_short(counted, Some(65_000)));
    assert!(!is_short(counted, Some(65_535)));
    assert!(!is_short(counted, None));
    assert!(is_short("for (uint i = n; i > 0; i /= 2)", None));
    assert!(is_short("for (int i = 1; i < get_local_size(0); i *= 2)", None));
    assert!(is_short("for (int i = get_local_id(0); i < 5000; i += get_local_size(0))", None));
    assert!(is_short("for (uint j = 0; j < 200; j++) for (uint i = 0; i < j; i++)", None));
    assert!(!is_short("for (uint j = 0; j < 900; j++) for (uint i = 0; i < 900; i++)", None));
    // These can wrap round.
    assert!(!is_short("for (uint i = 1; i < n; i *= 2)", None));
    assert!(!is_short("for (uint i = 0xfffffff0; i < n; i += 7)", None));
}

#[test]
fn a_kernel_with_too_much_state_is_left_to_the_guard() {
    let device = &DEVICES[0];
    let source = "kernel void k(global uint *a, uint n) {
        uint large[40000];
        for (uint i = 0; i < n; i++) large[a[i]] = i;
        *a = large[n];
    }";
    let loops_in_groups_of = |size| {
        let facts = LaunchFacts { local_size: Some([size, 1, 1]), ..resumable() };
        let output = compile(device, source).generate(device.target(), None, &facts).unwrap();
        output.reflection.kernels[0].loops
    };
    assert!(matches!(loops_in_groups_of(64), Some(Loops::Resumed(_))));
    assert_eq!(loops_in_groups_of(1024), None);
}
