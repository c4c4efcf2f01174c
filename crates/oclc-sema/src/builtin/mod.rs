//! Calls to OpenCL's builtin functions: the hooks that the checker and the lowering use.
//!
//! The `oclc-builtins` crate has the signatures and the library's text. A call picks an overload,
//! checks the library definitions that it needs for its types, and becomes a [`BuiltinCall`].

mod atomic;
mod check;
mod convert;
mod generic;
mod image;
mod instantiate;
mod intrinsic;
mod lanes;
mod memory;
mod overflow;
mod printf;
mod subnormal;

use oclc_builtins::LibraryName;
use oclc_grammar::ast::Ident;
use oclc_interface::ScalarType;
use oclc_ir::{self as ir, AtomicOp, Op, Order, Query, Space, Value, Values};
use oclc_source::Span;

pub use instantiate::{Library, LibraryItem, function as library_function};
pub use overflow::Overflow;
pub use subnormal::{needs_soft_doubles, prepare_operator};

use crate::check::Checker;
use crate::lower::Lowering;
use crate::tree::{ExprId, FunctionId};
use crate::types::{Scalar, Type};

/// The typed-tree node of a checked call, in [`crate::tree::ExprKind::Builtin`].
#[derive(Debug)]
pub struct BuiltinCall {
    operation: Operation,
    /// Converted to the types of the overload's parameters.
    arguments: Box<[ExprId]>,
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    /// Only the arguments' side effects. Any result is undefined.
    Nothing,
    /// An IR operation for each lane.
    Ir(Op),
    /// One IR operation, whatever the lanes of its result.
    Instruction(Op),
    /// A call for each lane.
    EachLane(FunctionId),
    /// A call for each lane of a vector, whose result of 1 becomes -1.
    TestEachLane(FunctionId),
    /// One call with whole vectors.
    Whole(FunctionId),
    Image(FunctionId),
    Dot,
    /// Joins the top bits of all lanes with this operation.
    JoinSigns(Op),
    Select,
    Shuffle,
    Load(memory::Layout),
    Store(memory::Layout),
    Query(Query),
    Barrier,
    SubGroupBarrier,
    Fence(Order),
    Atomic(AtomicOp),
    AtomicInit,
    /// A relaxed atomic function of the library, between fences.
    Fenced(FunctionId),
    CompareExchange,
    ToSpace(Space),
    /// With its index in the [`Library`].
    Printf(usize),
}

/// An argument that has been evaluated.
#[derive(Clone)]
struct Argument {
    ty: Type,
    lanes: Values,
}

impl Argument {
    /// The value of a scalar or a pointer.
    fn value(&self) -> Value {
        self.lanes[0]
    }

    /// One lane of a vector. A scalar is the same in every lane.
    fn lane(&self, index: usize) -> Value {
        self.lanes[if self.ty.is_vector() { index } else { 0 }]
    }
}

/// The library definition of a floating-point `/`.
const DIVIDE: &str = "__oclc_divide";

/// The library definitions that stand for operators, with their types.
pub fn operator_definitions() -> impl Iterator<Item = (&'static str, ScalarType)> {
    let divisions = [ScalarType::Float, ScalarType::Double].map(|element| (DIVIDE, element));
    divisions.into_iter().chain(subnormal::definitions())
}

/// Whether a name is a builtin function for the code being checked.
pub fn is_builtin(checker: &Checker, name: &str) -> bool {
    let is_private = || intrinsic::is_intrinsic(name) || LibraryName::find(name).is_some();
    (checker.in_library && is_private())
        || oclc_builtins::is_builtin(name, check::version(checker))
        || oclc_builtins::missing_family(name).is_some()
}

/// Whether a name is a builtin function in the latest version of OpenCL C.
pub fn is_in_latest_version(name: &str) -> bool {
    oclc_builtins::is_builtin(name, check::LATEST_VERSION)
}

/// The names to offer for a misspelt function.
pub fn names(checker: &Checker) -> Vec<String> {
    oclc_builtins::names(check::version(checker))
}

/// Checks a call to a name that [`is_builtin`]. The arguments are values (loaded, with arrays
/// decayed), none has the error type, and none is converted yet. `span` is the whole call.
pub fn check_call(checker: &mut Checker, name: Ident, arguments: &[ExprId], span: Span) -> ExprId {
    let text = checker.name(name.symbol);
    if intrinsic::is_intrinsic(text) {
        intrinsic::check_call(checker, name, arguments, span)
    } else if text.starts_with("__") && !is_in_latest_version(text) {
        instantiate::check_helper_call(checker, name, arguments, span)
    } else if let Some(family) = oclc_builtins::missing_family(text) {
        let message = format!("'{text}' is not supported: oclc does not have {family}");
        checker.fail(name.span, message)
    } else {
        check::check_call(checker, name, arguments, span)
    }
}

/// The parameter types of each overload of a builtin that could take these arguments, for when
/// the program adds overloads of its own to the name. Those of extensions are left out, because
/// programs that are older than the extension have functions of the same names.
pub fn candidates(checker: &mut Checker, name: Ident, arguments: &[ExprId]) -> Vec<Vec<Type>> {
    let overloads = check::overloads(checker, name);
    let core = overloads.iter().filter(|overload| overload.needs.is_none());
    let lists = core.map(|overload| check::parameters(checker, overload, arguments));
    lists.map(|list| list.to_vec()).collect()
}

/// Lowers a call whose result has the type `ty`, and gives one value per lane.
pub fn lower_call(lowering: &mut Lowering, call: &BuiltinCall, ty: Type) -> Values {
    let evaluate = |&id| Argument { ty: lowering.program.exprs[id].ty, lanes: lowering.value(id) };
    let arguments: Vec<Argument> = call.arguments.iter().map(evaluate).collect();
    let lanes = lower_operation(lowering, call.operation, &arguments, ty);
    debug_assert!(
        lanes.iter().map(|&lane| lowering.builder.ty(lane)).eq(lowering.lane_types(ty)),
        "{call:?} must give the type that the table declares, {ty:?}",
    );
    lanes
}

fn lower_operation(
    lowering: &mut Lowering,
    operation: Operation,
    arguments: &[Argument],
    ty: Type,
) -> Values {
    let b = &mut lowering.builder;
    match operation {
        Operation::Nothing => {
            let types = lowering.lane_types(ty).into_iter();
            types.map(|lane| lowering.builder.undefined(lane)).collect()
        }
        Operation::Ir(op) => lanes::apply_op(lowering, op, arguments, ty),
        Operation::Instruction(op) => intrinsic::instruction(lowering, op, arguments, ty),
        Operation::EachLane(function) => lanes::call_each(lowering, function, arguments, ty),
        Operation::TestEachLane(function) => {
            let results = lanes::call_each(lowering, function, arguments, ty);
            lanes::widen_tests(lowering, results, ty)
        }
        Operation::Whole(function) => lanes::call_whole(lowering, function, arguments, ty),
        Operation::Image(function) => image::call(lowering, function, arguments, ty),
        Operation::Dot => one(lanes::dot(lowering, &arguments[0], &arguments[1])),
        Operation::JoinSigns(op) => one(lanes::join_signs(b, op, &arguments[0])),
        Operation::Select => lanes::select(b, arguments),
        Operation::Shuffle => lanes::shuffle(b, arguments),
        Operation::Load(layout) => memory::load(lowering, layout, arguments, ty),
        Operation::Store(layout) => memory::store(lowering, layout, arguments),
        Operation::Query(query) => {
            let first = b.constant(ir::Type::I32, 0);
            let dimension = arguments.first().map_or(first, Argument::value);
            let answer = b.emit(Op::Query(query), ir::Type::I64, &[dimension]);
            one(b.resize(answer, lowering.program.types.ir_lane(ty), false))
        }
        Operation::Barrier => atomic::barrier(b, arguments),
        Operation::SubGroupBarrier => atomic::sub_group_barrier(b, arguments),
        Operation::Fence(order) => atomic::fence(b, order, arguments),
        Operation::Atomic(op) => atomic::operate(lowering, op, arguments, ty),
        Operation::AtomicInit => atomic::initialize(b, arguments),
        Operation::Fenced(function) => atomic::call_fenced(lowering, function, arguments),
        Operation::CompareExchange => one(atomic::compare_exchange(lowering, arguments)),
        Operation::ToSpace(space) => one(generic::to_space(b, space, arguments[0].value())),
        Operation::Printf(index) => {
            one(printf::lower(lowering, &lowering.library.printfs[index], arguments))
        }
    }
}

/// The checker has met a floating `/` that it could not fold, so [`lower_division`] may follow.
pub fn prepare_division(checker: &mut Checker, scalar: Scalar) {
    if !checker.library.divisions.contains_key(&scalar) {
        let element = scalar.host_type().expect("a floating-point type is a host type");
        let bindings = oclc_builtins::Bindings::of(element);
        if let Some(function) = instantiate::function(checker, DIVIDE, bindings, Span::NONE) {
            checker.library.divisions.insert(scalar, function);
        }
    }
}

/// Divides one lane.
pub fn lower_division(lowering: &mut Lowering, scalar: Scalar, left: Value, right: Value) -> Value {
    let function = lowering.library.divisions[&scalar];
    let ty = Type::Scalar(scalar);
    let arguments = [left, right].map(|value| Argument { ty, lanes: one(value) });
    lanes::call_each(lowering, function, &arguments, ty)[0]
}

fn one(value: Value) -> Values {
    Values::from_slice(&[value])
}
