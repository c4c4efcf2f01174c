//! Converts floats to unsigned integers by way of signed ones. lavapipe has one instruction for
//! those, and about eight for each lane of these.

use oclc_ir::*;
use oclc_opt::edit::replace_insts;

const HALF_RANGE: u64 = 1 << 31;

pub fn convert_as_signed(func: &mut Function) {
    replace_insts(func, |b, value| {
        let (Op::FToU, &[x]) = b.def(value)? else { return None };
        if b.ty(x) != Type::F32 || b.ty(value) != Type::I32 {
            return None;
        }
        let half = b.float(Type::F32, HALF_RANGE as f64);
        let is_high = b.binary(Op::FLe, half, x);
        let lowered = b.binary(Op::FSub, x, half);
        let low = b.select(is_high, lowered, x);
        let low = b.emit(Op::FToS, Type::I32, &[low]);
        let raised = b.binary_constant(Op::Or, low, HALF_RANGE);
        let not_negative = b.binary_constant(Op::SMax, low, 0);
        Some(b.select(is_high, raised, not_negative))
    });
}
