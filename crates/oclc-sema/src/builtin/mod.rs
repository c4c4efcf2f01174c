//! Calls to OpenCL's builtin functions: the hooks that the checker and the lowering use.

use oclc_grammar::ast::Ident;
use oclc_ir::{Op, Value, Values};

use crate::check::Checker;
use crate::lower::Lowering;
use crate::tree::ExprId;
use crate::types::{Scalar, Type};

/// What one compile remembers about the library, such as the functions checked so far.
#[derive(Debug, Default)]
pub struct Library {}

/// The typed-tree node of a checked call, in [`crate::tree::ExprKind::Builtin`].
#[derive(Debug)]
pub struct BuiltinCall {}

/// Whether a name is a builtin function for the code being checked.
pub fn is_builtin(_checker: &Checker, _name: &str) -> bool {
    false
}

/// The names to offer for a misspelt function.
pub fn names(_checker: &Checker) -> Vec<String> {
    Vec::new()
}

/// Checks a call to a name that [`is_builtin`]. The arguments are values (loaded, with arrays
/// decayed), none has the error type, and none is converted yet. `span` is the whole call.
pub fn check_call(
    checker: &mut Checker,
    name: Ident,
    _arguments: &[ExprId],
    _span: oclc_source::Span,
) -> ExprId {
    checker.fail(name.span, "this builtin function is not available")
}

/// The parameter types of each overload of a builtin that could take these arguments, for when
/// the program adds overloads of its own to the name.
pub fn candidates(_checker: &mut Checker, _name: Ident, _arguments: &[ExprId]) -> Vec<Vec<Type>> {
    Vec::new()
}

/// Lowers a call whose result has the type `ty`, and gives one value per lane.
pub fn lower_call(_lowering: &mut Lowering, _call: &BuiltinCall, _ty: Type) -> Values {
    Values::new()
}

/// The checker has met a floating `/` that it could not fold, so [`lower_division`] may follow.
pub fn prepare_division(_checker: &mut Checker, _scalar: Scalar) {}

/// Divides one lane.
pub fn lower_division(
    lowering: &mut Lowering,
    _scalar: Scalar,
    left: Value,
    right: Value,
) -> Value {
    lowering.builder.binary(Op::FDiv, left, right)
}
