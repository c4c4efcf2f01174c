//! `__builtin_add_overflow` and its kin, which store a wrapped result and say whether it is wrong.

use oclc_builtins::Bindings;
use oclc_source::Span;

use super::check::call_node;
use super::{Operation, instantiate};
use crate::check::Checker;
use crate::tree::ExprId;
use crate::types::{Scalar, Space, Type};

#[derive(Clone, Copy)]
pub struct Overflow {
    /// The definition in `library/overflow.cl`.
    definition: &'static str,
    /// The type of the operands, if the name gives one.
    operands: Option<Scalar>,
}

impl Overflow {
    /// Reads a name such as `add_overflow` or `umull_overflow`.
    pub fn named(name: &str) -> Option<Overflow> {
        let definitions =
            [("add", "__add_overflow"), ("sub", "__sub_overflow"), ("mul", "__mul_overflow")];
        definitions.into_iter().find_map(|(operation, definition)| {
            let operands = match name.strip_suffix("_overflow")?.split_once(operation)? {
                ("", "") => None,
                ("s", "") => Some(Scalar::Int),
                ("u", "") => Some(Scalar::Uint),
                ("s", "l" | "ll") => Some(Scalar::Long),
                ("u", "l" | "ll") => Some(Scalar::Ulong),
                _ => return None,
            };
            Some(Overflow { definition, operands })
        })
    }

    pub fn check_call(self, checker: &mut Checker, values: [ExprId; 3], span: Span) -> ExprId {
        let [left, right, pointer] = values;
        if values.iter().any(|&value| checker.ty(value).is_error()) {
            return checker.erroneous(span);
        }
        let result = checker.program.types.pointee(checker.ty(pointer)).filter(|result| {
            result.ty.is_integer()
                && !result.qualifiers.is_const
                && result.space() != Space::Constant
        });
        let Some(element) = result.and_then(|result| result.ty.lane()?.host_type()) else {
            return checker
                .fail(checker.span(pointer), "this must point to an integer to store to");
        };

        let mut arguments = Vec::new();
        for operand in [left, right] {
            let operand = self
                .operands
                .map_or(operand, |ty| checker.convert_argument(operand, Type::Scalar(ty)));
            let is_signed = match checker.ty(operand) {
                Type::Scalar(scalar) if scalar.is_integer() => scalar.is_signed(),
                _ => return checker.fail(checker.span(operand), "this must be an integer"),
            };
            arguments.push(checker.convert(operand, Type::ULONG));
            arguments.push(checker.integer_node(is_signed.into(), Type::BOOL, span));
        }
        arguments.push(pointer);
        match instantiate::function(checker, self.definition, Bindings::of(element), span) {
            Some(id) => {
                call_node(checker, Operation::Whole(id), arguments.into(), Type::BOOL, span)
            }
            None => checker.erroneous(span),
        }
    }
}
