//! Sends the user's operations on doubles to `library/math/subnormal.cl` where the device would
//! flush subnormal numbers, which OpenCL forbids.

use oclc_builtins::Bindings;
use oclc_interface::{Feature, ScalarType};
use oclc_ir::Op;
use oclc_source::Span;
use rustc_hash::FxHashMap;

use super::instantiate;
use crate::Options;
use crate::check::Checker;
use crate::tree::{BinaryOp, FunctionId};
use crate::types::{Scalar, Type};

/// The library functions that stand in for the program's operations on doubles.
#[derive(Debug, Default)]
pub struct SoftOperators(FxHashMap<Op, FunctionId>);

impl SoftOperators {
    pub fn get(&self, op: Op) -> Option<FunctionId> {
        self.0.get(&op).copied()
    }
}

/// The library's `NEEDS_SOFT_SUBNORMALS`.
pub fn needs_soft_doubles(options: &Options) -> bool {
    let may_flush = options.denorms_are_zero || options.relaxed_math;
    !may_flush && !options.features.contains(&Feature::KeepsDenormals64)
}

/// The checker has met an operator whose operands have this type.
pub fn prepare_operator(checker: &mut Checker, op: BinaryOp, operand: Type) {
    let ops: &[Op] = match op {
        BinaryOp::Add => &[Op::FAdd],
        BinaryOp::Sub => &[Op::FSub],
        BinaryOp::Mul => &[Op::FMul, Op::Mad],
        BinaryOp::Eq => &[Op::FEq],
        BinaryOp::Ne => &[Op::FNe],
        BinaryOp::Lt | BinaryOp::Gt => &[Op::FLt],
        BinaryOp::Le | BinaryOp::Ge => &[Op::FLe],
        _ => &[],
    };
    if let Some(lane) = operand.lane() {
        prepare_ops(checker, ops, lane);
    }
}

/// The checker has met code that lowers to these operations, on lanes of this type.
pub fn prepare_ops(checker: &mut Checker, ops: &[Op], lane: Scalar) {
    if lane != Scalar::Double || checker.in_library || !needs_soft_doubles(checker.options) {
        return;
    }
    for (&op, name) in ops.iter().filter_map(|op| Some((op, stand_in(*op)?))) {
        let bindings = Bindings::of(ScalarType::Double);
        if let Some(function) = instantiate::function(checker, name, bindings, Span::NONE) {
            checker.library.soft_operators.0.insert(op, function);
        }
    }
}

fn stand_in(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::FAdd => "__oclc_add",
        Op::FSub => "__oclc_subtract",
        Op::FMul => "__oclc_multiply",
        Op::Mad => "__oclc_mad",
        Op::FMin => "__oclc_fmin",
        Op::FMax => "__oclc_fmax",
        Op::FEq => "__oclc_equal",
        Op::FNe => "__oclc_not_equal",
        Op::FLt => "__oclc_less",
        Op::FLe => "__oclc_less_equal",
        _ => return None,
    })
}
