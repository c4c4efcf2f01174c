//! How library code reaches IR operations and asks about the device.

use oclc_grammar::ast::Ident;
use oclc_interface::{Feature, SystemBuffer};
use oclc_ir::{self as ir, Op, Subgroup, Values};
use oclc_source::Span;

use super::check::call_node;
use super::{Argument, Operation};
use crate::check::Checker;
use crate::lower::Lowering;
use crate::tree::ExprId;
use crate::types::{Scalar, Space, Type};

const OPERATION: &str = "__ir_";
const FEATURE: &str = "__has_feature_";

pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with(OPERATION) || name.starts_with(FEATURE)
}

pub fn check_call(checker: &mut Checker, name: Ident, arguments: &[ExprId], span: Span) -> ExprId {
    if let Some(feature) = feature_named(checker.name(name.symbol)) {
        // A constant, so that the code for other devices is never instantiated.
        checker.library.asked_features.insert(feature);
        let has_feature = checker.options.features.contains(&feature);
        return checker.integer_node(has_feature.into(), Type::INT, span);
    }
    let Some(op) = op_named(checker.name(name.symbol)) else {
        return checker.fail(name.span, "unknown intrinsic");
    };
    let operand = arguments.first().map_or(Type::INT, |&first| checker.ty(first));
    let convert = |(index, &value): (usize, &ExprId)| {
        checker.convert_argument(value, parameter_type(op, index, operand))
    };
    let arguments = arguments.iter().enumerate().map(convert).collect();

    let (operation, result) = match op {
        Op::Pixels | Op::System(_) => {
            let pointer = checker.program.types.pointer_to(Type::Void.in_space(Space::Global));
            (Operation::Instruction(op), pointer)
        }
        Op::Image(_) => (Operation::Instruction(op), Type::UINT),
        Op::Subgroup(kind) => (Operation::Instruction(op), subgroup_result(kind, operand)),
        _ if op.is_comparison() => (Operation::Ir(op), Type::INT),
        _ => (Operation::Ir(op), operand),
    };
    call_node(checker, operation, arguments, result, span)
}

fn feature_named(intrinsic: &str) -> Option<Feature> {
    intrinsic.strip_prefix(FEATURE)?.replace('_', "-").parse().ok()
}

fn op_named(intrinsic: &str) -> Option<Op> {
    let name = intrinsic.strip_prefix(OPERATION)?;
    match name.split_once('_') {
        Some(("image", field)) => field.parse().map(Op::Image).ok(),
        Some(("subgroup", kind)) => subgroup_named(kind).map(Op::Subgroup),
        Some(("printf", "buffer")) => Some(Op::System(SystemBuffer::Printf)),
        _ => name.parse().ok(),
    }
}

/// A name such as `shuffle` or `inclusive_scan_fadd`.
fn subgroup_named(name: &str) -> Option<Subgroup> {
    name.parse().ok().or_else(|| {
        let (kind, combine) = name.rsplit_once('_')?;
        let mut kind: Subgroup = kind.parse().ok()?;
        *kind.combine_mut()? = combine.parse().ok()?;
        Some(kind)
    })
}

fn parameter_type(op: Op, index: usize, first: Type) -> Type {
    match (op, index) {
        (Op::Subgroup(Subgroup::All | Subgroup::Any | Subgroup::Ballot), _) => Type::BOOL,
        (Op::Subgroup(Subgroup::Shuffle), 1) => Type::UINT,
        _ => first,
    }
}

fn subgroup_result(kind: Subgroup, operand: Type) -> Type {
    match kind {
        Subgroup::Elect | Subgroup::All | Subgroup::Any | Subgroup::AllEqual => Type::BOOL,
        Subgroup::Ballot => Type::Vector(Scalar::Uint, 4),
        _ => operand,
    }
}

/// Emits one instruction on scalars, which may give a vector.
pub fn instruction(lowering: &mut Lowering, op: Op, arguments: &[Argument], ty: Type) -> Values {
    let operands: Values = arguments.iter().map(Argument::value).collect();
    let result_type = match lowering.program.types.ir_lane(ty) {
        ir::Type::Scalar(lane) => ir::Type::with_lanes(lane, ty.lanes().into()),
        other => other,
    };
    let result = lowering.builder.emit(op, result_type, &operands);
    lowering.builder.split_lanes(result)
}
