//! Hides constant zeros from drivers that treat them as identities.
//!
//! Lavapipe folds `x * 0.0` to zero and `x + 0.0` to `x` whatever the float controls say, which is
//! wrong for infinity, NaN and negative zero. A zero that comes from the work-group's id is one
//! that it cannot see. This must run after the simplifier.

use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use spirv::BuiltIn;

use crate::inputs::{Input, Inputs};

pub fn hide_zeros(func: &mut Function, inputs: &mut Inputs) {
    let mut found = false;
    func.body.for_each_inst(|value| found |= has_zero_operand(func, value));
    if !found {
        return;
    }
    replace_insts(func, |b, value| {
        if has_zero_operand(b, value) {
            let mut args = b.inst(value).args.clone();
            for arg in &mut args {
                if is_zero(b, *arg) {
                    *arg = hidden(b, inputs, *arg);
                }
            }
            b.inst_mut(value).args = args;
        }
        None
    });
}

fn has_zero_operand(func: &Function, value: Value) -> bool {
    let Inst { op, args } = func.inst(value);
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Mad | Op::Fma)
        && args.iter().any(|&arg| is_zero(func, arg))
}

fn is_zero(func: &Function, value: Value) -> bool {
    let ty = func.ty(value);
    func.is_undefined(value) || func.as_constant(value).is_some_and(|b| ty.float_value(b) == 0.0)
}

fn hidden(b: &mut Builder, inputs: &mut Inputs, zero: Value) -> Value {
    let group = inputs.read(b, Input::BuiltIn(BuiltIn::WorkgroupId, 2), Type::I32);
    let top_bit = b.binary_constant(Op::LShr, group, 31);
    let positive = b.emit(Op::UToF, b.ty(zero), &[top_bit]);
    if b.as_constant(zero).unwrap_or(0) == 0 { positive } else { b.unary(Op::FNeg, positive) }
}
