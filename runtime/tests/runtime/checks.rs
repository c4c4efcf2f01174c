//! Checked launches. `tests/cases/fault` has the kinds of fault.

use oclc_runtime::{CheckLevel, Error, NdRange, Program, args};

use crate::{DEVICES, INCREMENT, assert_valid, kernel};

fn report<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Fault(report)) => report,
        other => panic!("{other:?} is no fault"),
    }
}

#[test]
fn a_module_needs_an_unsafe_launch() {
    let device = &DEVICES[0];
    let program = Program::from_spirv(device, include_bytes!("stored/version1.spv")).unwrap();
    let kernel = program.kernel(&program.signatures()[0].name).unwrap();
    assert_eq!(device.queue().launch(&kernel, 1, &[]).err(), Some(Error::UncheckedModule));
}

#[test]
fn a_variant_for_one_size_does_not_serve_a_smaller_buffer() {
    const ITEMS: usize = 1 << 13;
    let device = &DEVICES[0];
    let (kernel, queue) = (kernel(device, INCREMENT), device.queue());
    let whole = device.buffer::<i32>(ITEMS).unwrap();
    queue.launch(&kernel, ITEMS, &args![&whole]).unwrap();
    let part = whole.sub_buffer(0..ITEMS - 3).unwrap();
    let report = report(queue.launch(&kernel, ITEMS, &args![&part]));
    assert!(report.ends_with("3 of 8192 work-items had a fault"), "{report}");
    assert_eq!(queue.read(&whole).unwrap()[ITEMS - 4..], [2, 1, 1, 1]);
    assert_valid(device);
}

#[test]
fn more_groups_than_the_shadow_holds_are_each_watched() {
    let source = "kernel void k(global int *out, int forgetful) {
        local char bytes[20000];
        int i = get_local_id(0), group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
        if (group != forgetful || i > 0) bytes[i * 300] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[group] = bytes[(63 - i) * 300];
    }";
    let device = &DEVICES[0];
    let (kernel, out) = (kernel(device, source), device.buffer::<i32>(240).unwrap());
    kernel.program().check(Some(CheckLevel::Races));
    let range = NdRange::new([64 * 20, 12]).local([64, 1]);
    let report = report(device.queue().launch(&kernel, range, &args![&out, 225]));
    assert!(report.contains("(383, 11), which has local id (63, 0) in group (5, 11)"), "{report}");
    assert!(report.ends_with("1 of 15360 work-items had a fault"), "{report}");
    assert_valid(device);
}
