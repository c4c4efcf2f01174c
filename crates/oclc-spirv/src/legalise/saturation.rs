//! Keeps floats that are out of range from conversions to integers.
//!
//! SPIR-V leaves such a conversion undefined as a whole, not just its result, while OpenCL C asks
//! for some value and the optimiser moves conversions out of their guards. The results here are
//! those of a GPU's own instruction: the nearest integer of the type, and zero for NaN.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::edit::replace_insts;

pub fn saturate_conversions(func: &mut Function) -> Changed {
    let found = func.has_inst(|op| matches!(op, Op::FToU | Op::FToS));
    if found {
        replace_insts(func, |b, value| match b.def(value)? {
            (op @ (Op::FToU | Op::FToS), &[float]) => Some(saturated(b, op, float, b.ty(value))),
            _ => None,
        });
    }
    found
}

fn saturated(b: &mut Builder, op: Op, float: Value, ty: Type) -> Value {
    let most = if op == Op::FToS { ty.mask() >> 1 } else { ty.mask() };
    let least = !most & ty.mask();
    // The bounds are exact. Those of a half are its infinities.
    let from = b.ty(float);
    let [lower, zero, upper] =
        [ty.signed(least) as f64, 0.0, most as f64 + 1.0].map(|number| b.float(from, number));

    let (is_above, is_below) = (b.binary(Op::FLt, lower, float), b.binary(Op::FLt, float, upper));
    let fits = b.binary(Op::And, is_above, is_below);
    let operand = b.select(fits, float, zero);
    let mut result = b.emit(op, ty, &[operand]);
    for (smaller, larger, bits) in [(float, lower, least), (upper, float, most)] {
        if bits != 0 {
            let (is_beyond, bound) = (b.binary(Op::FLe, smaller, larger), b.constant(ty, bits));
            result = b.select(is_beyond, bound, result);
        }
    }
    result
}
