//! Sends the user's operations to `library/math/subnormal.cl` where the device would treat
//! subnormal numbers in a way that OpenCL forbids.

use oclc_builtins::Bindings;
use oclc_interface::{Feature, ScalarType};
use oclc_ir::{self as ir, Op};
use oclc_source::Span;
use rustc_hash::FxHashMap;

use super::instantiate;
use crate::Options;
use crate::check::Checker;
use crate::tree::{BinaryOp, FunctionId};
use crate::types::{Scalar, Type};

const STAND_INS: [(Op, &str); 10] = [
    (Op::FAdd, "__oclc_add"),
    (Op::FSub, "__oclc_subtract"),
    (Op::FMul, "__oclc_multiply"),
    (Op::Mad, "__oclc_mad"),
    (Op::FMin, "__oclc_fmin"),
    (Op::FMax, "__oclc_fmax"),
    (Op::FEq, "__oclc_equal"),
    (Op::FNe, "__oclc_not_equal"),
    (Op::FLt, "__oclc_less"),
    (Op::FLe, "__oclc_less_equal"),
];

/// The library functions that stand in for the program's operations, by operand type.
#[derive(Debug, Default)]
pub struct SoftOperators(FxHashMap<(Op, ir::Type), FunctionId>);

impl SoftOperators {
    pub fn get(&self, op: Op, operand: ir::Type) -> Option<FunctionId> {
        self.0.get(&(op, operand)).copied()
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
    let element = match (lane, ops) {
        _ if checker.in_library => return,
        (Scalar::Double, _) if needs_soft_doubles(checker.options) => ScalarType::Double,
        (Scalar::Float, [Op::FMin | Op::FMax])
            if !checker.options.features.contains(&Feature::ConsistentMinMax32) =>
        {
            ScalarType::Float
        }
        _ => return,
    };
    for (op, name) in STAND_INS.into_iter().filter(|(op, _)| ops.contains(op)) {
        let function = instantiate::function(checker, name, Bindings::of(element), Span::NONE);
        checker.library.soft_operators.0.extend(function.map(|id| ((op, lane.ir()), id)));
    }
}

/// Every definition that [`prepare_ops`] may ask for.
pub fn definitions() -> impl Iterator<Item = (&'static str, ScalarType)> {
    let for_floats = STAND_INS.into_iter().filter(|(op, _)| matches!(op, Op::FMin | Op::FMax));
    let for_floats = for_floats.map(|(_, name)| (name, ScalarType::Float));
    STAND_INS.into_iter().map(|(_, name)| (name, ScalarType::Double)).chain(for_floats)
}
