//! The conditional operator.

use oclc_grammar::ast;
use oclc_source::Span;

use super::Checker;
use super::conversion::{PointerFit, space_contains};
use super::operator::common_type;
use crate::tree::{ExprId, ExprKind, Initializer, Stmt};
use crate::types::{Qualifiers, Type};

impl Checker<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: Option<ast::ExprId>,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let condition = self.value(condition);
        let Some(then) = then else { return self.value_or_else(condition, otherwise, span) };
        self.choose(condition, |checker| checker.value(then), otherwise, span)
    }

    /// `value ?: otherwise`, which evaluates `value` once.
    fn value_or_else(&mut self, value: ExprId, otherwise: ast::ExprId, span: Span) -> ExprId {
        if self.program.constant_bits(value).is_some() {
            return self.choose(value, |_| value, otherwise, span);
        }
        let saved = self.new_variable(None, self.ty(value).into(), span);
        self.program.variables[saved].initializer = Some(Initializer::Parts(vec![(0, value)]));
        let variable = self.variable_node(saved, self.span(value));
        let value = self.decay(variable);
        let result = self.choose(value, |_| value, otherwise, span);
        let body = self.program.stmts.push(Stmt::Initialize(saved));
        self.value_node(ExprKind::Statements { body, result: Some(result) }, self.ty(result), span)
    }

    fn choose(
        &mut self,
        mut condition: ExprId,
        then: impl FnOnce(&mut Self) -> ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let selector = self.ty(condition);
        if selector.has_float_lanes() {
            let message =
                format!("the condition of '?:' cannot have the type '{}'", self.spell(selector));
            condition = self.fail(self.span(condition), message);
        } else if !selector.is_vector() {
            condition = self.truth(condition);
        }
        let (then, _) = self.guarded(condition, true, then);
        let (otherwise, _) = self.guarded(condition, false, |checker| checker.value(otherwise));
        if [condition, then, otherwise].iter().any(|&operand| self.ty(operand).is_error()) {
            return self.erroneous(span);
        }

        let (a, b) = (self.ty(then), self.ty(otherwise));
        let ty = match (a, b) {
            // Scalars are not promoted when a vector selects between them.
            (Type::Scalar(a), Type::Scalar(b)) if selector.is_vector() => {
                Some(Type::Vector(a.max(b), selector.lanes()))
            }
            _ if a.lane().is_some() && b.lane().is_some() => common_type(a, b).ok(),
            _ if a == b => Some(a),
            (Type::Void, _) | (_, Type::Void) => Some(Type::Void),
            _ => self.common_pointer(then, otherwise, span),
        };
        let Some(ty) = ty else {
            let (a, b) = (self.spell(a), self.spell(b));
            return self.fail(
                span,
                format!("the arms of '?:' have the incompatible types '{a}' and '{b}'"),
            );
        };
        if selector.is_vector() && !selects(selector, ty) {
            let (selector, ty) = (self.spell(selector), self.spell(ty));
            let message = format!(
                "'{selector}' cannot select '{ty}': the lanes must match in number and size"
            );
            return self.fail(span, message);
        }
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        self.value_node(ExprKind::Conditional { condition, then, otherwise }, ty, span)
    }

    fn common_pointer(&mut self, then: ExprId, otherwise: ExprId, span: Span) -> Option<Type> {
        for (pointer, other) in [(then, otherwise), (otherwise, then)] {
            if matches!(self.ty(pointer), Type::Pointer(_) | Type::Event)
                && self.is_null_pointer(other)
            {
                return Some(self.ty(pointer));
            }
            if self.ty(pointer).is_pointer()
                && self.ty(other).is_integer()
                && !self.is_null_pointer(other)
            {
                self.warn("conditional-type-mismatch", span, "'?:' mixes a pointer and an integer");
                return Some(self.ty(pointer));
            }
        }
        let types = &self.program.types;
        let (a, b) = (types.pointee(self.ty(then))?, types.pointee(self.ty(otherwise))?);
        let align_bytes = types.align_bytes(a).min(types.align_bytes(b));
        let ty = match self.mutual_fit(self.ty(then), self.ty(otherwise)) {
            PointerFit::ChangesSpace => return None,
            PointerFit::Compatible if b.ty != Type::Void => a.ty,
            PointerFit::Compatible => Type::Void,
            _ => {
                self.warn("pointer-type-mismatch", span, "'?:' mixes pointers to different types");
                Type::Void
            }
        };
        let mut pointee = ty.with(Qualifiers {
            is_const: a.qualifiers.is_const || b.qualifiers.is_const,
            is_volatile: a.qualifiers.is_volatile || b.qualifiers.is_volatile,
            space: Some(if space_contains(a.space(), b.space()) { a.space() } else { b.space() }),
            ..Qualifiers::default()
        });
        if align_bytes < self.program.types.align_bytes(pointee) {
            pointee = pointee.aligned_to(align_bytes);
        }
        Some(self.program.types.pointer_to(pointee))
    }
}

fn selects(selector: Type, result: Type) -> bool {
    let shape = |ty: Type| (ty.lanes(), ty.lane().map(|lane| lane.ir().bits()));
    shape(selector) == shape(result)
}
