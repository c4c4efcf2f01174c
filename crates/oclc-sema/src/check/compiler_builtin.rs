//! The `__builtin_*` forms of GNU C and clang that are part of the language, not of the library.

use oclc_grammar::ast::{self, Designator, Ident};
use oclc_source::Span;

use super::Checker;
use crate::builtin::{self, Overflow};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Scalar, Space, Type};

#[derive(Clone, Copy)]
enum Form {
    Infinity(Scalar),
    Nan(Scalar),
    Expect,
    Unreachable,
    Assume,
    IsConstant,
    Choose,
    /// A hint that gives its first argument.
    Unpredictable,
    AddressOf,
    Line,
    Load,
    Store,
    Shuffle,
    Overflow(Overflow),
}

/// The form that a name stands for, and how many arguments it takes at least.
fn form(name: &str) -> Option<(Form, usize)> {
    Some(match name.strip_prefix("__builtin_")? {
        "expect_with_probability" => (Form::Expect, 3),
        "unpredictable" => (Form::Unpredictable, 1),
        "addressof" => (Form::AddressOf, 1),
        "LINE" => (Form::Line, 0),
        "nontemporal_load" => (Form::Load, 1),
        "nontemporal_store" => (Form::Store, 2),
        "shufflevector" => (Form::Shuffle, 3),
        "inff" | "huge_valf" => (Form::Infinity(Scalar::Float), 0),
        "inf" | "huge_val" => (Form::Infinity(Scalar::Double), 0),
        "nanf" => (Form::Nan(Scalar::Float), 1),
        "nan" => (Form::Nan(Scalar::Double), 1),
        "expect" => (Form::Expect, 2),
        "unreachable" => (Form::Unreachable, 0),
        "assume" => (Form::Assume, 1),
        "constant_p" => (Form::IsConstant, 1),
        "choose_expr" => (Form::Choose, 3),
        other => (Form::Overflow(Overflow::named(other)?), 3),
    })
}

/// Answers `__has_builtin`. The forms that take a type have syntax of their own.
pub fn has_builtin(name: &str) -> bool {
    let stem = name.strip_prefix("__builtin_");
    matches!(
        stem,
        Some("astype" | "bit_cast" | "convertvector" | "offsetof" | "types_compatible_p")
    ) || form(name).is_some()
        || (stem.is_some() && builtin::is_in_latest_version(name))
}

impl Checker<'_> {
    /// Gives `None` if the name is not one of these forms.
    pub(super) fn compiler_builtin(
        &mut self,
        name: Ident,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (form, wanted) = form(self.name(name.symbol))?;
        if arguments.len() < wanted || (arguments.len() > wanted && !matches!(form, Form::Shuffle))
        {
            let (name, given) = (self.name(name.symbol), arguments.len());
            return Some(
                self.fail(span, format!("'{name}' takes {wanted} arguments, not {given}")),
            );
        }
        Some(match form {
            Form::Infinity(scalar) => self.special_float(f64::INFINITY, scalar, span),
            Form::Nan(scalar) => match &self.without_parentheses(arguments[0]).kind {
                ast::ExprKind::String(text) if matches!(&**text, b"" | b"0") => {
                    self.special_float(f64::NAN, scalar, span)
                }
                _ => self.fail(span, "a NaN's payload must be the empty string"),
            },
            Form::Expect => {
                let value = self.value(arguments[0]);
                let mut value = self.convert_argument(value, Type::LONG);
                let expected = self.value(arguments[1]);
                if self.program.constant_bits(expected).is_none() {
                    let both = ExprKind::Comma { left: expected, right: value };
                    value = self.value_node(both, self.ty(value), span);
                }
                value
            }
            Form::Unpredictable => {
                let value = self.value(arguments[0]);
                self.convert_argument(value, Type::LONG)
            }
            Form::AddressOf => self.address_of(arguments[0], span),
            Form::Line => {
                let line = self.context.sources.line(span.start).map_or(0, |(_, line)| line);
                self.integer_node(line.into(), Type::UINT, span)
            }
            Form::Load => {
                let pointer = self.value(arguments[0]);
                let object = self.dereference(pointer, span);
                self.decay(object)
            }
            Form::Store => {
                let (value, pointer) = (self.value(arguments[0]), self.value(arguments[1]));
                let object = self.dereference(pointer, span);
                let stored = self.assign(None, object, value, span.start, span);
                self.convert(stored, Type::Void)
            }
            Form::Shuffle => self.shuffle_vector(arguments, span),
            Form::Overflow(overflow) => {
                let values = [0, 1, 2].map(|index| self.value(arguments[index]));
                overflow.check_call(self, values, span)
            }
            Form::Unreachable => {
                self.body.is_dead = true;
                self.value_node(ExprKind::Unreachable, Type::Void, span)
            }
            Form::Assume => {
                self.unevaluated(|checker| checker.value(arguments[0]));
                let nothing = self.integer_node(0, Type::INT, span);
                self.convert(nothing, Type::Void)
            }
            Form::IsConstant => {
                let value = self.unevaluated(|checker| checker.value(arguments[0]));
                self.integer_node(self.program.evaluate(value).is_some().into(), Type::INT, span)
            }
            Form::Choose => {
                let is_first =
                    self.required_integer(arguments[0], "'__builtin_choose_expr'") != Some(0);
                let (chosen, other) = if is_first { (1, 2) } else { (2, 1) };
                self.unevaluated(|checker| checker.expr(arguments[other]));
                self.expr(arguments[chosen])
            }
        })
    }

    /// `__builtin_shufflevector`, as lanes of the two vectors joined. The index -1 means any lane.
    fn shuffle_vector(&mut self, arguments: &[ast::ExprId], span: Span) -> ExprId {
        let (left, right) = (self.value(arguments[0]), self.value(arguments[1]));
        let (ty, indices) = (self.ty(left), &arguments[2..]);
        let lane = match ty {
            _ if ty.is_error() || self.ty(right).is_error() => return self.erroneous(span),
            Type::Vector(lane, _)
                if ty == self.ty(right) && matches!(indices.len(), 1..=4 | 8 | 16) =>
            {
                lane
            }
            _ => {
                let message = "this needs two vectors of one type, and an index for each lane";
                return self.fail(span, message);
            }
        };
        let (count, mut lanes) = (2 * ty.lanes(), [0; 16]);
        for (lane, &index) in lanes.iter_mut().zip(indices) {
            *lane = match self.required_integer(index, "a lane's index") {
                None | Some(-1) => 0,
                Some(index) if (0..count.into()).contains(&index) => index as u8,
                Some(_) => {
                    return self.fail(self.unit[index].span, "the vectors have no such lane");
                }
            };
        }
        let both = ExprKind::Concatenate([left, right].into());
        let base = self.value_node(both, Type::Vector(lane, count), span);
        let result = Type::with_lanes(lane, indices.len() as u8);
        self.value_node(ExprKind::Swizzle { base, lanes }, result, span)
    }

    fn special_float(&mut self, value: f64, scalar: Scalar, span: Span) -> ExprId {
        let scalar = if self.has_double() { scalar } else { Scalar::Float };
        self.value_node(
            ExprKind::Constant(scalar.ir().float_bits(value)),
            Type::Scalar(scalar),
            span,
        )
    }

    /// `__builtin_offsetof`, as the address of the member in a record at address zero.
    pub(super) fn offset_of(
        &mut self,
        ty: ast::TypeNameId,
        path: &[Designator],
        span: Span,
    ) -> ExprId {
        let record = self.type_name(ty).ty.in_space(Space::Private);
        if record.ty.is_error() {
            return self.erroneous(span);
        }
        let pointer = self.program.types.pointer_to(record);
        let null = self.integer_node(0, pointer, span);
        let mut place = self.dereference(null, span);
        for &step in path {
            place = match step {
                Designator::Field(name) => match self.find_member(self.ty(place), name) {
                    Some(field) => self.member_node(place, field, span),
                    None => return self.erroneous(span),
                },
                Designator::Index(index) | Designator::Range(index, _) => {
                    let index = self.value(index);
                    if !matches!(self.ty(place), Type::Array(_)) || !self.ty(index).is_integer() {
                        return self.fail(self.span(index), "this needs an array and an integer");
                    }
                    let first = self.decay(place);
                    let element = self.pointer_add(first, index, span);
                    self.dereference(element, span)
                }
            };
        }
        let address = self.address_node(place, pointer, span);
        let offset = self.convert(address, Type::ULONG);
        match self.program.evaluate_integer(offset) {
            Some(offset_bytes) => self.integer_node(offset_bytes, Type::ULONG, span),
            None => offset,
        }
    }

    /// `_Generic`. Only the choice that is taken is checked.
    pub(super) fn generic_selection(
        &mut self,
        selector: ast::ExprId,
        choices: &[(Option<ast::TypeNameId>, ast::ExprId)],
    ) -> ExprId {
        let selector = self.unevaluated(|checker| checker.value(selector));
        let (ty, span) = (self.ty(selector), self.span(selector));
        let mut matches = |name| {
            let named = self.type_name(name);
            !named.qualifiers.is_const && self.program.types.are_compatible(named.ty, ty)
        };
        let chosen = choices.iter().find(|choice| choice.0.is_some_and(&mut matches));
        match chosen.or(choices.iter().find(|choice| choice.0.is_none())) {
            _ if ty.is_error() => self.erroneous(span),
            Some(&(_, value)) => self.expr(value),
            None => self.fail(span, format!("'_Generic' has no choice for '{}'", self.spell(ty))),
        }
    }

    pub(super) fn convert_vector(
        &mut self,
        operand: ast::ExprId,
        ty: ast::TypeNameId,
        span: Span,
    ) -> ExprId {
        let (value, to) = (self.value(operand), self.type_name(ty).ty);
        let from = self.ty(value);
        if from.is_error() || to.is_error() || (from.is_vector() && from.lanes() == to.lanes()) {
            return self.convert(value, to);
        }
        self.fail(span, "'__builtin_convertvector' needs two vector types of the same length")
    }
}
