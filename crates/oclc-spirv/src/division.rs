//! Makes integer division safe for Vulkan.
//!
//! Ensures: no division is by zero or overflows, which SPIR-V leaves undefined and which can kill
//! a CPU driver's process; and there is no signed remainder, which Vulkan leaves undefined for
//! negative operands. The simplifier removes the guards that ranges make needless.
//!
//! A 64-bit division by a constant becomes a multiplication, which not every driver does itself.
//! Any other is done in 32 bits when its operands fit, as indices do: GPUs divide longs in software,
//! and NVIDIA's driver has got such remainders wrong in unrolled loops.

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
    if let Some(constant) = b.as_constant(divisor)
        && b.ty(divisor) == Type::I64
        && constant as i64 > 1
    {
        return by_long_constant(b, op, dividend, constant);
    }
    if b.ty(divisor) != Type::I64 {
        return by_any(b, op, dividend, divisor);
    }
    let either = b.binary(Op::Or, dividend, divisor);
    let are_short = b.binary_constant(Op::ULe, either, u32::MAX.into());
    let divide = |b: &mut Builder, are_short: bool| {
        if !are_short {
            return Values::from_slice(&[by_any(b, op, dividend, divisor)]);
        }
        let op = if matches!(op, Op::UDiv | Op::SDiv) { Op::UDiv } else { Op::URem };
        let [dividend, divisor] = [dividend, divisor].map(|it| b.resize(it, Type::I32, false));
        let result = by_any(b, op, dividend, divisor);
        Values::from_slice(&[b.resize(result, Type::I64, false)])
    };
    b.branch(are_short, divide)[0]
}

fn by_any(b: &mut Builder, op: Op, dividend: Value, divisor: Value) -> Value {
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

fn by_long_constant(b: &mut Builder, op: Op, dividend: Value, divisor: u64) -> Value {
    let quotient = if matches!(op, Op::UDiv | Op::URem) {
        unsigned_quotient(b, dividend, divisor)
    } else {
        let sign = b.binary_constant(Op::AShr, dividend, 63);
        let magnitude = negate_if(b, dividend, sign);
        let quotient = unsigned_quotient(b, magnitude, divisor);
        negate_if(b, quotient, sign)
    };
    if matches!(op, Op::UDiv | Op::SDiv) {
        return quotient;
    }
    let whole = b.binary_constant(Op::Mul, quotient, divisor);
    b.binary(Op::Sub, dividend, whole)
}

/// `sign` is zero, or all ones to negate.
pub fn negate_if(b: &mut Builder, value: Value, sign: Value) -> Value {
    let flipped = b.binary(Op::Xor, value, sign);
    b.binary(Op::Sub, flipped, sign)
}

/// Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994), figure 4.1.
fn unsigned_quotient(b: &mut Builder, dividend: Value, divisor: u64) -> Value {
    if divisor.is_power_of_two() {
        return b.binary_constant(Op::LShr, dividend, divisor.ilog2().into());
    }
    let excess = u128::from(divisor.next_power_of_two() - divisor);
    let multiplier = ((excess << 64) / u128::from(divisor) + 1) as u64;
    let high = upper_product(b, dividend, multiplier);
    let rest = b.binary(Op::Sub, dividend, high);
    let half_rest = b.binary_constant(Op::LShr, rest, 1);
    let sum = b.binary(Op::Add, high, half_rest);
    b.binary_constant(Op::LShr, sum, divisor.ilog2().into())
}

/// The upper 64 bits of a product, by long multiplication of halves.
fn upper_product(b: &mut Builder, value: Value, factor: u64) -> Value {
    const LOW: u64 = u32::MAX as u64;
    let halves = |b: &mut Builder, whole| {
        (b.binary_constant(Op::And, whole, LOW), b.binary_constant(Op::LShr, whole, 32))
    };
    let multiply_add = |b: &mut Builder, half, by, carry| {
        let product = b.binary_constant(Op::Mul, half, by);
        b.binary(Op::Add, product, carry)
    };
    let (low, high) = halves(b, value);
    let first = b.binary_constant(Op::Mul, low, factor & LOW);
    let (_, carry) = halves(b, first);
    let second = multiply_add(b, high, factor & LOW, carry);
    let (middle, second_carry) = halves(b, second);
    let third = multiply_add(b, low, factor >> 32, middle);
    let (_, third_carry) = halves(b, third);
    let carries = b.binary(Op::Add, second_carry, third_carry);
    multiply_add(b, high, factor >> 32, carries)
}
