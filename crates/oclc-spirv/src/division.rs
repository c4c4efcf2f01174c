//! Makes integer division safe for Vulkan.
//!
//! Ensures: no division is by zero or overflows, which SPIR-V leaves undefined and which can kill
//! a CPU driver's process; and there is no signed remainder, which Vulkan leaves undefined for
//! negative operands. The simplifier removes the guards that ranges make needless.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::edit::replace_insts;

pub fn guard_divisions(func: &mut Function) -> Changed {
    let divides = |op| matches!(op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem);
    let found = func.has_inst(divides);
    if found {
        replace_insts(func, |b, value| match b.def(value)? {
            (op, &[dividend, divisor]) if divides(op) => Some(guarded(b, op, dividend, divisor)),
            _ => None,
        });
    }
    found
}

fn guarded(b: &mut Builder, op: Op, dividend: Value, divisor: Value) -> Value {
    if matches!(op, Op::UDiv | Op::URem) {
        let divisor = b.binary_constant(Op::UMax, divisor, 1);
        return b.binary(op, dividend, divisor);
    }
    let ty = b.ty(divisor);
    let by_zero = b.binary_constant(Op::Eq, divisor, 0);
    let by_minus_one = b.binary_constant(Op::Eq, divisor, u64::MAX);
    let of_lowest = b.binary_constant(Op::Eq, dividend, 1 << (ty.bits() - 1));
    let overflows = b.binary(Op::And, by_minus_one, of_lowest);
    let undefined = b.binary(Op::Or, by_zero, overflows);
    let one = b.constant(ty, 1);
    let divisor = b.select(undefined, one, divisor);

    let quotient = b.binary(Op::SDiv, dividend, divisor);
    if op == Op::SDiv {
        return quotient;
    }
    let whole = b.binary(Op::Mul, quotient, divisor);
    b.binary(Op::Sub, dividend, whole)
}
