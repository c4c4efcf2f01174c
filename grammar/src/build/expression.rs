//! Actions for expressions.

use oclc_preprocess::{TokenKind, decode_char, decode_integer, decode_string, is_float};

use super::Builder;
use crate::ast::*;
use crate::float::decode_float;

/// Each binary operator with its token, which knows its precedence.
const BINARY_OPERATORS: [(TokenKind, BinaryOp); 18] = [
    (TokenKind::Star, BinaryOp::Mul),
    (TokenKind::Slash, BinaryOp::Div),
    (TokenKind::Percent, BinaryOp::Rem),
    (TokenKind::Plus, BinaryOp::Add),
    (TokenKind::Minus, BinaryOp::Sub),
    (TokenKind::ShiftLeft, BinaryOp::Shl),
    (TokenKind::ShiftRight, BinaryOp::Shr),
    (TokenKind::Less, BinaryOp::Lt),
    (TokenKind::Greater, BinaryOp::Gt),
    (TokenKind::LessEqual, BinaryOp::Le),
    (TokenKind::GreaterEqual, BinaryOp::Ge),
    (TokenKind::EqualEqual, BinaryOp::Eq),
    (TokenKind::BangEqual, BinaryOp::Ne),
    (TokenKind::Amp, BinaryOp::BitAnd),
    (TokenKind::Caret, BinaryOp::BitXor),
    (TokenKind::Pipe, BinaryOp::BitOr),
    (TokenKind::AmpAmp, BinaryOp::LogicalAnd),
    (TokenKind::PipePipe, BinaryOp::LogicalOr),
];

fn precedence(op: BinaryOp) -> Option<u8> {
    BINARY_OPERATORS.iter().find(|row| row.1 == op)?.0.precedence()
}

/// The operand of a postfix operator.
fn postfix_operand(kind: &mut ExprKind) -> Option<&mut ExprId> {
    match kind {
        ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => Some(base),
        ExprKind::Call { callee, .. } => Some(callee),
        ExprKind::Unary { op: UnaryOp::PostIncrement | UnaryOp::PostDecrement, operand } => {
            Some(operand)
        }
        _ => None,
    }
}

impl Builder<'_> {
    #[inline]
    pub fn expr(&mut self, start: u32, end: u32, kind: ExprKind) -> ExprId {
        self.unit.exprs.push(Expr { kind, span: self.span(start, end) })
    }

    pub fn name(&mut self, position: u32) -> ExprId {
        self.expr(position, position + 1, ExprKind::Name(self.stream.token(position).symbol))
    }

    pub fn literal(&mut self, position: u32) -> ExprId {
        let text = self.stream.text(position);
        let decoded = match self.stream.token(position).kind {
            TokenKind::Number if is_float(text) => decode_float(text).map(ExprKind::Float),
            TokenKind::Number => decode_integer(text).map(ExprKind::Integer),
            TokenKind::Char => decode_char(text).map(ExprKind::Char),
            _ => Ok(ExprKind::Bool(text == "true")),
        };
        let kind = decoded.unwrap_or_else(|message| {
            self.error(position, message);
            ExprKind::Bool(false)
        });
        self.expr(position, position + 1, kind)
    }

    pub fn string(&mut self, start: u32, end: u32) -> ExprId {
        let mut bytes = Vec::new();
        for position in start..end {
            match decode_string(self.stream.text(position)) {
                Ok(piece) => bytes.extend(piece),
                Err(message) => self.error(position, message),
            }
        }
        self.expr(start, end, ExprKind::String(bytes.into()))
    }

    /// Adds one more operator and operand to a chain of binary operators.
    ///
    /// The new operator takes as its left operand the end of the chain that binds at least as
    /// tightly, which is found by descending the right-hand side: `a + b` and `* c` give
    /// `a + (b * c)`. Parentheses are nodes, so the descent never enters them.
    pub fn binary(&mut self, chain: ExprId, position: u32, right: ExprId) -> ExprId {
        let token = self.stream.token(position);
        let row = BINARY_OPERATORS.iter().find(|row| row.0 == token.kind);
        let op = row.expect("the grammar passes only binary operators").1;
        let last = self.unit[right].span;
        let joined = self.unit.exprs.next_key();
        let (mut left, mut parent) = (chain, None);
        while let ExprKind::Binary { op: outer, right: inner, .. } = self.unit[left].kind
            && precedence(outer) < token.kind.precedence()
        {
            self.unit.exprs[left].span.end = last.end;
            (left, parent) = (inner, Some(left));
        }
        let kind = ExprKind::Binary { op, left, right, at: token.loc };
        self.unit.exprs.push(Expr { kind, span: self.unit[left].span.to(last) });
        match parent.map(|parent| &mut self.unit.exprs[parent].kind) {
            Some(ExprKind::Binary { right, .. }) => {
                *right = joined;
                chain
            }
            _ => joined,
        }
    }

    pub fn assign(
        &mut self,
        target: ExprId,
        at: u32,
        op: Option<BinaryOp>,
        value: ExprId,
    ) -> ExprId {
        let kind = ExprKind::Assign { op, target, value, at: self.stream.token(at).loc };
        self.unit.exprs.push(Expr { kind, span: self.unit[target].span.to(self.unit[value].span) })
    }

    /// Builds what the grammar took for a cast, which may be a vector literal.
    pub fn cast(&mut self, start: u32, ty: TypeNameId, operand: ExprId) -> ExprId {
        let span = self.stream.token(start).span().to(self.unit[operand].span);
        let TypeName { specifiers, declarator, .. } = &self.unit[ty];
        let is_vector = match specifiers.ty {
            _ if !declarator.derivations.is_empty() => Some(false),
            TypeSpecifier::Named(_) | TypeSpecifier::Typeof(_) => None,
            TypeSpecifier::Builtin(builtin) => Some(matches!(builtin, BuiltinType::Vector(..))),
            TypeSpecifier::Record(_) | TypeSpecifier::Enum(_) | TypeSpecifier::Inferred => {
                Some(false)
            }
        };
        let literal = (is_vector != Some(false)).then(|| self.vector_literal(start, ty, operand));
        let cast = Expr { kind: ExprKind::Cast { ty, operand }, span };
        match (literal.flatten(), is_vector) {
            (None, _) => self.unit.exprs.push(cast),
            (Some(literal), Some(_)) => literal,
            (Some(literal), None) => {
                let kind =
                    ExprKind::CastOrLiteral { ty, cast: self.unit.exprs.push(cast), literal };
                self.unit.exprs.push(Expr { kind, span })
            }
        }
    }

    /// Reads `(ty) operand` as a vector literal, if the operand starts with parentheses.
    ///
    /// Postfix operators after those parentheses apply to the whole literal, so they are copied.
    fn vector_literal(&mut self, start: u32, ty: TypeNameId, operand: ExprId) -> Option<ExprId> {
        let mut postfixes = Vec::new();
        let mut first = operand;
        while let Some(&mut inner) = postfix_operand(&mut self.unit.exprs[first].kind) {
            postfixes.push(first);
            first = inner;
        }
        let ExprKind::Paren(mut list) = self.unit[first].kind else { return None };
        let mut elements = Vec::new();
        while let ExprKind::Comma { left, right } = self.unit[list].kind {
            elements.push(right);
            list = left;
        }
        elements.push(list);
        elements.reverse();

        let open = self.stream.token(start).span();
        let kind = ExprKind::VectorLiteral { ty, elements: elements.into() };
        let mut result = self.unit.exprs.push(Expr { kind, span: open.to(self.unit[first].span) });
        for postfix in postfixes.into_iter().rev() {
            let Expr { mut kind, span } = self.unit[postfix].clone();
            *postfix_operand(&mut kind)? = result;
            result = self.unit.exprs.push(Expr { kind, span: open.to(span) });
        }
        Some(result)
    }
}
