//! Converts floats to unsigned integers by way of signed ones. lavapipe has one instruction for
//! those, and about eight for each lane of these.

use oclc_ir::*;
use oclc_opt::edit::replace_insts;

const HALF_RANGE: u64 = 1 << 31;

/// Numbers out of range saturate and NaN gives zero, as they do in the driver.
pub fn convert_as_signed(func: &mut Function) {
    replace_insts(func, |b, value| {
        let (Op::FToU, &[x]) = b.def(value)? else { return None };
        let ty = b.ty(value);
        if b.ty(x) != Type::F32 || ty == Type::I64 {
            return None;
        }
        let [zero, half, whole] = [0, 1, 2].map(|n| b.float(Type::F32, (n * HALF_RANGE) as f64));
        let is_high = b.binary(Op::FLe, half, x);
        let lowered = b.binary(Op::FSub, x, half);
        let low = b.select(is_high, lowered, x);
        let low = b.emit(Op::FToS, Type::I32, &[low]);
        let raised = b.binary_constant(Op::Or, low, HALF_RANGE);
        let word = b.select(is_high, raised, low);

        let [least, most] = [0, ty.mask()].map(|bits| b.constant(Type::I32, bits));
        let (is_positive, is_huge) = (b.binary(Op::FLt, zero, x), b.binary(Op::FLe, whole, x));
        let word = b.select(is_positive, word, least);
        let word = b.select(is_huge, most, word);
        let word = b.binary(Op::UMin, word, most);
        Some(b.resize(word, ty, false))
    });
}
