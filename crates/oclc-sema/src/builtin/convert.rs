//! The `convert_*` functions. Most are a plain cast; the rest are in `library/convert.cl`.

use oclc_builtins::{Bindings, Conversion, Overload, Rounding};
use oclc_source::Span;

use super::check::call_node;
use super::{Operation, instantiate};
use crate::check::Checker;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Scalar, Type};

pub fn check(
    checker: &mut Checker,
    overload: &Overload,
    value: ExprId,
    ty: Type,
    span: Span,
) -> ExprId {
    let result = overload.suffixes.result.expect("a conversion names its result");
    let (from, to) = (Scalar::from(overload.element), Scalar::from(result));
    let cast_rounding = if to.is_float() { Rounding::ToNearestEven } else { Rounding::TowardsZero };
    let rounding = overload.suffixes.rounding.unwrap_or(cast_rounding);

    let name = match (from.is_float(), to.is_float()) {
        _ if is_lossless(from, to) => None,
        _ if overload.suffixes.saturate => Some("__saturate"),
        _ if rounding == cast_rounding => None,
        (_, true) => Some("__round_to_float"),
        (true, false) => Some("__round_to_integer"),
        (false, false) => None,
    };
    let Some(name) = name else {
        let is_identity = checker.ty(value) == ty;
        return if is_identity {
            value
        } else {
            checker.value_node(ExprKind::Convert(value), ty, span)
        };
    };
    let conversion = Some(Conversion { result, rounding });
    let bindings = Bindings { conversion, ..Bindings::of(overload.element) };
    match instantiate::function(checker, name, bindings, span) {
        Some(function) => {
            call_node(checker, Operation::EachLane(function), [value].into(), ty, span)
        }
        None => checker.erroneous(span),
    }
}

/// Whether `to` can represent every value of `from`.
fn is_lossless(from: Scalar, to: Scalar) -> bool {
    let is_wider = to.size_bytes() > from.size_bytes();
    match (from.is_float(), to.is_float()) {
        _ if from == to => true,
        // Each floating-point type has more significant bits than half of its size.
        (_, true) => is_wider,
        (true, false) => false,
        (false, false) => is_wider && (to.is_signed() || !from.is_signed()),
    }
}
