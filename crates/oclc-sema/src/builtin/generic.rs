//! `to_global`, `to_local` and `to_private`.

use oclc_ir::{self as ir, Builder, Op, Value};
use oclc_source::Span;

use super::Operation;
use super::check::call_node;
use crate::check::Checker;
use crate::tree::ExprId;
use crate::types::{Qualifiers, Space, Type};

pub fn check(checker: &mut Checker, space: Space, pointer: ExprId, span: Span) -> ExprId {
    let from = checker.ty(pointer);
    let pointee = checker.program.types.pointee(from);
    let Some(pointee) = pointee.filter(|pointee| pointee.space() != Space::Constant) else {
        let message =
            format!("'to_{space}' needs a generic pointer, not '{}'", checker.spell(from));
        return checker.fail(checker.span(pointer), message);
    };
    let qualifiers = Qualifiers { space: Some(space), ..pointee.qualifiers };
    let result: Type = checker.program.types.pointer_to(pointee.ty.with(qualifiers));
    call_node(checker, Operation::ToSpace(space), [pointer].into(), result, span)
}

pub fn to_space(b: &mut Builder, space: Space, pointer: Value) -> Value {
    let ty = ir::Type::Ptr(space);
    let null = b.constant(ty, 0);
    match b.ty(pointer).space() {
        Space::Generic => {
            let fits = b.emit(Op::PointsInto(space), ir::Type::BOOL, &[pointer]);
            let named = b.emit(Op::PtrCast, ty, &[pointer]);
            b.select(fits, named, null)
        }
        known if known == space => pointer,
        _ => null,
    }
}
