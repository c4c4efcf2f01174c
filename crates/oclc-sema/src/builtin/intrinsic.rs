//! How library code reaches IR operations and asks about the device.

use oclc_grammar::ast::Ident;
use oclc_ir::Op;
use oclc_source::Span;

use super::Operation;
use super::check::call_node;
use crate::check::Checker;
use crate::tree::ExprId;
use crate::types::Type;

const OPERATION: &str = "__ir_";
const FEATURE: &str = "__has_feature_";

pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with(OPERATION) || name.starts_with(FEATURE)
}

pub fn check_call(checker: &mut Checker, name: Ident, arguments: &[ExprId], span: Span) -> ExprId {
    let text = checker.name(name.symbol);
    let op = match text.strip_prefix(FEATURE) {
        Some(feature) => feature.replace('_', "-").parse().map(Op::HasFeature),
        None => text[OPERATION.len()..].parse(),
    };
    let Ok(op) = op else { return checker.fail(name.span, "unknown intrinsic") };

    let operand = arguments.first().map_or(Type::INT, |&first| checker.ty(first));
    let arguments =
        arguments.iter().map(|&value| checker.convert_argument(value, operand)).collect();
    let result = if op.is_comparison() { Type::INT } else { operand };
    call_node(checker, Operation::Ir(op), arguments, result, span)
}
