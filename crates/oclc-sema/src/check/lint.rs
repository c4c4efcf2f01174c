//! Warnings about valid code that is probably not what was meant.
//!
//! Clang gives each of these by default, so none breaks a program that builds with `-Werror`.
//! What a macro wrote is left alone.

use oclc_grammar::ast::{self, BinaryOp, ExprKind as Syntax, StmtKind, UnaryOp};
use oclc_source::{Diagnostic, Span};

use super::Checker;
use crate::tree::{ExprId, ExprKind};
use crate::types::Space;

impl Checker<'_> {
    pub(super) fn lint_expression(&mut self, syntax: &ast::Expr) {
        match syntax.kind {
            Syntax::Binary { op, left, right, at } if !self.is_from_macro(at.into()) => {
                self.lint_precedence(op, [left, right], at.into());
            }
            Syntax::Comma { left, .. } => self.lint_comma(&self.unit[left]),
            _ => {}
        }
    }

    fn lint_precedence(&mut self, outer: BinaryOp, operands: [ast::ExprId; 2], at: Span) {
        use BinaryOp::*;
        let operator = |id: ast::ExprId| match self.unit[id].kind {
            Syntax::Binary { op, .. } => Some(op),
            _ => None,
        };
        let is_comparison = |op| matches!(op, Some(Lt | Gt | Le | Ge | Eq | Ne));
        let is_bitwise = |op| matches!(op, Some(BitAnd | BitOr | BitXor));
        let is_sum = |op| matches!(op, Some(Add | Sub));
        let (name, inner) = match (outer, operands.map(operator)) {
            (Shl | Shr, [inner, _] | [_, inner]) if is_sum(inner) => {
                ("shift-op-parentheses", inner)
            }
            // Comparisons on both sides are a logical operation that does not short-circuit.
            (BitAnd | BitOr | BitXor, [inner, other] | [other, inner])
                if is_comparison(inner) && !is_comparison(other) && !is_bitwise(other) =>
            {
                ("parentheses", inner)
            }
            (BitAnd, _) => return self.lint_negated_operand(operands, at),
            _ => return,
        };
        let (outer, inner) = (outer.spelling(), inner.map_or("", BinaryOp::spelling));
        self.warn(name, at, format!("'{inner}' is evaluated before '{outer}'; add parentheses"));
    }

    /// `!flags & 4`.
    fn lint_negated_operand(&mut self, [left, right]: [ast::ExprId; 2], at: Span) {
        if let Syntax::Unary { op: UnaryOp::Not, operand } = self.unit[left].kind
            && matches!(self.unit[operand].kind, Syntax::Name(_))
            && matches!(self.unit[right].kind, Syntax::Integer(_))
        {
            let message = "'!' applies only to the left operand of '&'; add parentheses";
            self.warn("logical-not-parentheses", at, message);
        }
    }

    /// `float4 v = (1, 2, 3, 4)`, which is four times 4.
    fn lint_comma(&mut self, left: &ast::Expr) {
        if matches!(left.kind, Syntax::Name(_) | Syntax::Integer(_) | Syntax::Float(_))
            && !self.is_from_macro(left.span)
            && !self.is_dead()
        {
            let message = "the left operand of this ',' has no effect";
            let note = "a vector starts with its type, as in '(float2)(x, y)'";
            self.report(Diagnostic::warning("unused-value", left.span, message).with_note(note));
        }
    }

    /// `if (x);`, with the `;` straight after the parenthesis.
    pub(super) fn lint_empty_body(&mut self, condition: ast::ExprId, body: ast::StmtId) {
        let body = &self.unit[body];
        if matches!(body.kind, StmtKind::Empty)
            && !self.is_from_macro(body.span)
            && body.span.start == self.unit[condition].span.end.advanced(1)
        {
            self.warn("empty-body", body.span, "this ';' is the whole body of the 'if'");
        }
    }

    pub(super) fn lint_returned_value(&mut self, value: ExprId) {
        if let ExprKind::AddressOf(object) = self.program.exprs[value].kind
            && let ExprKind::Variable(id) = self.program.exprs[object].kind
            && self.program.variables[id].ty.space() == Space::Private
        {
            let name = self.name(self.program.variables[id].name);
            let message = format!("returning the address of '{name}', which ends with the call");
            self.warn("return-stack-address", self.span(value), message);
        }
    }
}
