//! The expression of an `#if` or `#elif`, in 64-bit arithmetic (C99 6.10.1).

use crate::state::Preprocessor;
use crate::{Token, TokenKind, decode_char, decode_integer, is_float};

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn signed(value: impl Into<i64>) -> Value {
        Value { bits: value.into() as u64, is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }
}

/// The tokens still to be parsed, the next one last. The `End` at the bottom is never taken.
struct Cursor(Vec<Token>);

impl Cursor {
    fn peek(&self) -> Token {
        *self.0.last().expect("the end stays on the stack")
    }

    fn take(&mut self) -> Token {
        self.0.pop_if(|token| token.kind != TokenKind::End).unwrap_or_else(|| self.peek())
    }

    fn take_if(&mut self, kind: TokenKind) -> Option<Token> {
        self.0.pop_if(|token| token.kind == kind)
    }
}

/// Each parsing function returns `None` once it has reported an error. `is_live` is false in an
/// operand that is not evaluated, where dividing by zero is allowed.
impl Preprocessor<'_> {
    /// Whether the condition holds. A faulty one does not.
    pub fn evaluate_condition(&mut self, directive: Token, operands: &[Token]) -> bool {
        let mut cursor = self.expand_condition(directive, operands);
        let Some(value) = self.comma_expression(&mut cursor, true) else { return false };
        let extra = cursor.peek();
        if extra.kind != TokenKind::End {
            self.error(
                extra.span(),
                format!("expected an operator before '{}'", self.text(&extra)),
            );
            return false;
        }
        value.is_true()
    }

    /// Replaces the macros, apart from the operands of `defined`.
    fn expand_condition(&mut self, directive: Token, operands: &[Token]) -> Cursor {
        self.push_list(operands, operands.last().unwrap_or(&directive).span());
        let mut tokens = Vec::new();
        loop {
            let token = self.next_expanded();
            tokens.push(token);
            if token.kind == TokenKind::End {
                tokens.reverse();
                return Cursor(tokens);
            } else if self.text(&token) == "defined" {
                tokens.extend(self.next_raw_if(TokenKind::LeftParen));
                tokens.extend(self.next_raw_if(TokenKind::Identifier));
            }
        }
    }

    fn comma_expression(&mut self, cursor: &mut Cursor, is_live: bool) -> Option<Value> {
        let mut value = self.conditional(cursor, is_live)?;
        while cursor.take_if(TokenKind::Comma).is_some() {
            value = self.conditional(cursor, is_live)?;
        }
        Some(value)
    }

    fn conditional(&mut self, cursor: &mut Cursor, is_live: bool) -> Option<Value> {
        let condition = self.binary(cursor, 1, is_live)?;
        let Some(question) = cursor.take_if(TokenKind::Question) else { return Some(condition) };
        self.nested(question.span(), |this| {
            let then = this.comma_expression(cursor, is_live && condition.is_true())?;
            this.expect(cursor, TokenKind::Colon)?;
            let otherwise = this.conditional(cursor, is_live && !condition.is_true())?;
            let bits = if condition.is_true() { then.bits } else { otherwise.bits };
            Some(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
        })?
    }

    /// Parses operators that bind at least as tightly as `weakest`.
    fn binary(&mut self, cursor: &mut Cursor, weakest: u8, is_live: bool) -> Option<Value> {
        let mut left = self.unary(cursor, is_live)?;
        while let Some(precedence) = cursor.peek().kind.precedence().filter(|&p| p >= weakest) {
            let operator = cursor.take();
            let needs_right = match operator.kind {
                TokenKind::AmpAmp => left.is_true(),
                TokenKind::PipePipe => !left.is_true(),
                _ => true,
            };
            let right = self.binary(cursor, precedence + 1, is_live && needs_right)?;
            let divides = matches!(operator.kind, TokenKind::Slash | TokenKind::Percent);
            if divides && is_live && right.bits == 0 {
                return self.fail(operator, "division by zero in preprocessor expression".into());
            }
            left = apply(operator.kind, left, right);
        }
        Some(left)
    }

    fn unary(&mut self, cursor: &mut Cursor, is_live: bool) -> Option<Value> {
        let token = cursor.take();
        let mut operand = || self.nested(token.span(), |this| this.unary(cursor, is_live))?;
        match token.kind {
            TokenKind::Plus => operand(),
            TokenKind::Minus => operand().map(|v| Value { bits: v.bits.wrapping_neg(), ..v }),
            TokenKind::Tilde => operand().map(|v| Value { bits: !v.bits, ..v }),
            TokenKind::Bang => operand().map(|v| Value::signed(!v.is_true())),
            TokenKind::LeftParen => {
                let value =
                    self.nested(token.span(), |this| this.comma_expression(cursor, is_live));
                value?.filter(|_| self.expect(cursor, TokenKind::RightParen).is_some())
            }
            TokenKind::Identifier => self.identifier(token, cursor),
            _ => constant(token.kind, self.text(&token)).map_or_else(|e| self.fail(token, e), Some),
        }
    }

    fn identifier(&mut self, token: Token, cursor: &mut Cursor) -> Option<Value> {
        let name = self.text(&token);
        if name != "defined" {
            if cursor.peek().kind == TokenKind::LeftParen {
                return self.fail(token, format!("function-like macro '{name}' is not defined"));
            }
            return Some(Value::signed(name == "true"));
        }
        let has_parentheses = cursor.take_if(TokenKind::LeftParen).is_some();
        let Some(tested) = cursor.take_if(TokenKind::Identifier) else {
            return self.fail(cursor.peek(), "expected a macro name after 'defined'".into());
        };
        if has_parentheses {
            self.expect(cursor, TokenKind::RightParen)?;
        }
        Some(Value::signed(self.lookup(tested.symbol).is_some()))
    }

    fn expect(&mut self, cursor: &mut Cursor, kind: TokenKind) -> Option<Token> {
        cursor.take_if(kind).or_else(|| {
            let message = format!("expected '{}' in preprocessor expression", kind.punctuation());
            self.fail(cursor.peek(), message)
        })
    }

    fn fail<T>(&mut self, token: Token, message: String) -> Option<T> {
        self.error(token.span(), message);
        None
    }
}

fn constant(kind: TokenKind, text: &str) -> Result<Value, String> {
    match kind {
        TokenKind::Char => decode_char(text).map(Value::signed),
        TokenKind::Number if is_float(text) => {
            Err("floating constant in preprocessor expression".into())
        }
        TokenKind::Number => decode_integer(text).map(|literal| Value {
            bits: literal.value,
            is_unsigned: literal.is_unsigned || literal.value > i64::MAX as u64,
        }),
        _ => Err("expected a value in preprocessor expression".into()),
    }
}

/// Works in 128 bits, which hold every value of both types, and wraps the result.
fn apply(operator: TokenKind, left: Value, right: Value) -> Value {
    let is_shift = matches!(operator, TokenKind::ShiftLeft | TokenKind::ShiftRight);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (a, b) = (widen(left.bits), widen(right.bits));
    let result = match operator {
        TokenKind::Star => a.wrapping_mul(b),
        TokenKind::Slash => a.checked_div(b).unwrap_or(0),
        TokenKind::Percent => a.checked_rem(b).unwrap_or(0),
        TokenKind::Plus => a + b,
        TokenKind::Minus => a - b,
        TokenKind::ShiftLeft => a << right.bits.min(64),
        TokenKind::ShiftRight => a >> right.bits.min(64),
        TokenKind::Amp => a & b,
        TokenKind::Caret => a ^ b,
        TokenKind::Pipe => a | b,
        TokenKind::Less => return Value::signed(a < b),
        TokenKind::Greater => return Value::signed(a > b),
        TokenKind::LessEqual => return Value::signed(a <= b),
        TokenKind::GreaterEqual => return Value::signed(a >= b),
        TokenKind::EqualEqual => return Value::signed(a == b),
        TokenKind::BangEqual => return Value::signed(a != b),
        TokenKind::AmpAmp => return Value::signed(a != 0 && b != 0),
        TokenKind::PipePipe => return Value::signed(a != 0 || b != 0),
        other => unreachable!("{other:?} has a precedence, so it is a binary operator"),
    };
    Value { bits: result as u64, is_unsigned }
}
