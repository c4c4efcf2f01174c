//! Makes comparisons, minima and maxima find NaN and infinity by their bits, for the float types
//! whose special values the target does not promise to preserve.
//!
//! Its driver may assume that there are none: it may fold `x != x` and `x < INFINITY`, and turn
//! `!(x < y)` into `x >= y`. Programs and the math library tell special values apart in all those
//! ways.

use oclc_interface::{Feature, Target as Device};
use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::analysis::evaluate;
use oclc_opt::edit::replace_insts;

pub fn test_specials_by_bits(func: &mut Function, target: &Device) -> Changed {
    let mut changed = false;
    replace_insts(func, |b, value| {
        let (op, &[x, y]) = b.def(value)? else { return None };
        let preserved = match b.ty(x) {
            Type::F16 => Feature::PreserveSpecials16,
            Type::F32 => Feature::PreserveSpecials32,
            Type::F64 => Feature::PreserveSpecials64,
            _ => return None,
        };
        let result = match op {
            _ if target.has(preserved) => return None,
            Op::FEq | Op::FLt | Op::FLe => compare(b, op, x, y),
            Op::FNe => {
                let equal = compare(b, Op::FEq, x, y);
                b.not(equal)
            }
            Op::FMin | Op::FMax => {
                let extreme = b.binary(op, x, y);
                let [x_is_number, y_is_number] = [x, y].map(|it| is_number(b, it));
                let with_x = b.select(y_is_number, extreme, x);
                b.select(x_is_number, with_x, y)
            }
            _ => return None,
        };
        changed = true;
        Some(result)
    });
    changed
}

/// A comparison that is false for NaN.
fn compare(b: &mut Builder, op: Op, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    let holds_if_equal = b.boolean(op != Op::FLt);
    let infinity = |it| b.as_constant(it).filter(|&bits| ty.float_value(bits).is_infinite());
    let for_numbers = match [x, y].map(infinity) {
        _ if x == y => holds_if_equal,
        [None, None] => b.binary(op, x, y),
        // Every other number compares with an infinity as zero does.
        infinities => {
            let with_zero = evaluate(op, Type::BOOL, ty, &infinities.map(|it| it.unwrap_or(0)));
            let holds_otherwise = b.boolean(with_zero == Some(1));
            let [x, y] = [x, y].map(|it| bits(b, it));
            let equal = b.binary(Op::Eq, x, y);
            b.select(equal, holds_if_equal, holds_otherwise)
        }
    };
    let [x_is_number, y_is_number] = [x, y].map(|it| is_number(b, it));
    let ordered = b.binary(Op::And, x_is_number, y_is_number);
    b.binary(Op::And, ordered, for_numbers)
}

/// Whether a float is not NaN.
fn is_number(b: &mut Builder, float: Value) -> Value {
    let (ty, bits) = (b.ty(float), bits(b, float));
    let magnitude = b.binary_constant(Op::And, bits, ty.mask() >> 1);
    b.binary_constant(Op::ULe, magnitude, ty.float_bits(f64::INFINITY))
}

fn bits(b: &mut Builder, float: Value) -> Value {
    b.reinterpret(float, Type::int_of_size(b.ty(float).size_bytes()))
}
