//! Finds the box of ids round the middle of the range in which tests for edges all go one way.
//!
//! A *test* is a comparison, a clamp or a wrap-around that depends on one id alone, such as
//! `x + 1 < 640`, `max(y - 2, 0)` or `(x + 1) % 640`.
//! Each may shrink the box, which is found by bisection with the
//! simplifier's own range arithmetic. So the simplifier removes these tests inside the box.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::analysis::Range;

use super::grid::Extent;

/// A test that is more steps than this from its id is not about an edge.
const MAX_STEPS: u8 = 6;

pub fn find(work_item: &Function, global_size: [u32; 3]) -> Extent {
    std::array::from_fn(|d| {
        let (id, size) = (work_item.params[d], global_size[d]);
        let (mut interior, middle) = (0..size, size / 2);
        for test in tests_of(work_item, id) {
            let is_settled = |first, last| is_settled(work_item, test, first, last);
            if is_settled(interior.start, interior.end - 1) || !is_settled(middle, middle) {
                continue;
            }
            let first = partition_point(interior.start..middle, |first| !is_settled(first, middle));
            let end = partition_point(middle..interior.end, |last| is_settled(first, last));
            // A test such as `x % 2 == 0` would leave nothing.
            if end - first > size / 2 {
                interior = first..end;
            }
        }
        interior
    })
}

/// The first number of the range for which `holds` does not, or the range's end.
fn partition_point(mut range: std::ops::Range<u32>, holds: impl Fn(u32) -> bool) -> u32 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if holds(middle) { middle + 1..range.end } else { range.start..middle };
    }
    range.start
}

fn tests_of(func: &Function, id: Value) -> Vec<Value> {
    // How many steps each value that depends on the id alone is from it.
    let mut steps = SecondaryMap::<Value, Option<u8>>::new();
    steps[id] = Some(0);
    let mut tests = Vec::new();
    func.body.for_each_inst(|value| {
        let Inst { op, args } = func.inst(value);
        let mut variables = args.iter().filter(|&&arg| func.as_constant(arg).is_none());
        let (Some(&only), None) = (variables.next(), variables.next()) else { return };
        let Some(before) = steps[only].filter(|&before| before < MAX_STEPS) else { return };
        if op.is_comparison()
            || matches!(
                op,
                Op::UMin | Op::UMax | Op::SMin | Op::SMax | Op::URem | Op::SRem | Op::And
            )
        {
            tests.push(value);
        }
        if op.is_pure() && func.ty(value).is_int() {
            steps[value] = Some(before + 1);
        }
    });
    tests
}

fn is_settled(func: &Function, test: Value, first: u32, last: u32) -> bool {
    let ids = Range::wrapping(Type::I32, first.into(), last.into());
    let Inst { op, args } = func.inst(test);
    let [a, b] = [args[0], args[1]].map(|arg| range_of(func, arg, ids));
    let is_below = |op, a, b| Range::compare(op, a, b) == Some(true);
    match op {
        Op::UMin | Op::UMax => is_below(Op::ULe, a, b) || is_below(Op::ULe, b, a),
        Op::SMin | Op::SMax => is_below(Op::SLe, a, b) || is_below(Op::SLe, b, a),
        Op::URem | Op::SRem => a.only_quotient(b).is_some(),
        Op::And => a.only_high_part(b.min as u64).is_some(),
        _ => Range::compare(*op, a, b).is_some(),
    }
}

/// The range of a value that depends on the id alone.
fn range_of(func: &Function, value: Value, ids: Range) -> Range {
    let ty = func.ty(value);
    match (func.as_constant(value), func.def(value)) {
        (Some(bits), _) => Range::constant(ty, bits),
        (_, Some((op, args))) => Range::of_inst(func, op, ty, args, |a| range_of(func, a, ids)),
        _ => ids,
    }
}
