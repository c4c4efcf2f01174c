//! Checks a call to a function of the signature table.

use std::rc::Rc;

use oclc_builtins::{self as table, Base, Bindings, Implementation, Overload, Special};
use oclc_grammar::ast::Ident;
use oclc_interface::{ImageType, ScalarType};
use oclc_ir::{AtomicOp, Op};
use oclc_source::Span;
use smallvec::SmallVec;

use super::{BuiltinCall, Operation, convert, generic, instantiate, memory, printf, subnormal};
use crate::LanguageVersion;
use crate::check::{Checker, Resolution};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Qualifiers, Scalar, Space, Type};

type Parameters = SmallVec<[Type; 4]>;

pub const LATEST_VERSION: u32 = 300;

/// The version whose builtins are visible, as a value of `__OPENCL_C_VERSION__`.
pub fn version(checker: &Checker) -> u32 {
    match checker.options.version {
        _ if checker.in_library => LATEST_VERSION,
        LanguageVersion::V1_0 => 100,
        LanguageVersion::V1_1 => 110,
        LanguageVersion::V1_2 => 120,
        LanguageVersion::V2_0 => 200,
        LanguageVersion::V3_0 => 300,
    }
}

/// The overloads of a name for the types that the device has.
pub fn overloads(checker: &mut Checker, name: Ident) -> Rc<[Overload]> {
    let key = (name.symbol, checker.in_library);
    if let Some(known) = checker.library.overloads.get(&key) {
        return known.clone();
    }
    let exists = |element| match element {
        ScalarType::Half => checker.in_library || checker.options.has_extension("cl_khr_fp16"),
        ScalarType::Double => checker.has_double(),
        _ => true,
    };
    let list: Rc<[_]> =
        table::overloads(checker.name(name.symbol), version(checker), exists).into();
    checker.library.overloads.insert(key, list.clone());
    list
}

/// An overload's parameter types, with the address spaces that suit the arguments best.
pub fn parameters(checker: &mut Checker, overload: &Overload, arguments: &[ExprId]) -> Parameters {
    let types = overload.params.iter().enumerate().map(|(index, param)| {
        let given_type = arguments.get(index).map(|&argument| checker.ty(argument));
        let base = match (param.base, given_type) {
            (Base::Image(shape, accesses), Some(Type::Image(ImageType { access, .. })))
                if accesses.contains(&access) =>
            {
                Type::Image(ImageType { shape, access })
            }
            _ => base_type(param.base),
        };
        let Some(pointer) = param.pointer else { return base };
        let is_allowed = |space: &Space| match space {
            Space::Generic => pointer.spaces.len() > 1,
            named => pointer.spaces.contains(named),
        };
        let given = arguments.get(index).and_then(|&argument| pointee_space(checker, argument));
        let qualifiers = Qualifiers {
            is_const: pointer.is_const,
            is_volatile: pointer.is_volatile,
            space: Some(given.filter(is_allowed).unwrap_or(pointer.spaces[0])),
            ..Qualifiers::default()
        };
        checker.program.types.pointer_to(base.with(qualifiers))
    });
    types.collect()
}

pub fn check_call(checker: &mut Checker, name: Ident, arguments: &[ExprId], span: Span) -> ExprId {
    let overloads = overloads(checker, name);
    match (overloads.first().map(|first| first.implementation), arguments) {
        (Some(Implementation::Special(Special::Reinterpret)), &[value]) => {
            return checker.reinterpret(value, base_type(overloads[0].result.base), span);
        }
        (Some(Implementation::ToSpace(space)), &[pointer]) => {
            return generic::check(checker, space, pointer, span);
        }
        (Some(Implementation::Special(Special::Printf)), &[format, ref rest @ ..]) => {
            let ty = parameters(checker, &overloads[0], &[])[0];
            let format = checker.convert_argument(format, ty);
            return printf::check(checker, &[&[format], rest].concat(), span);
        }
        _ => {}
    }

    let overload = match choose(checker, &overloads, arguments) {
        Resolution::Best(index) => &overloads[index],
        failure => return fail(checker, name, arguments, &overloads, failure),
    };
    if let Some(extension) = overload.needs
        && !(checker.in_library || checker.options.has_extension(extension))
    {
        let text = checker.name(name.symbol);
        let message = format!("'{text}' needs '{extension}', which the target does not have");
        return checker.fail(name.span, message);
    }
    let result = base_type(overload.result.base);
    let pairs = arguments.iter().zip(parameters(checker, overload, arguments));
    let mut arguments: Vec<ExprId> =
        pairs.map(|(&argument, ty)| checker.convert_argument(argument, ty)).collect();
    if !checker.require_arithmetic_support(result, span) {
        return checker.erroneous(span);
    }

    if instantiate::is_skipped(checker) {
        return call_node(checker, Operation::Nothing, [].into(), result, span);
    }
    if overload.implementation == Implementation::Special(Special::Convert) {
        return convert::check(checker, overload, arguments[0], result, span);
    }
    if let Implementation::Atomic { implied_operand: Some(operand), .. } = overload.implementation {
        let ty = Type::Scalar(overload.element.into());
        arguments.insert(1, checker.integer_node(operand.into(), ty, span));
    }
    if overload.implementation == Implementation::Special(Special::AtomicSubtract) {
        arguments[1] = checker.value_node(ExprKind::Negate(arguments[1]), result, span);
    }
    match operation(checker, overload, &arguments, span) {
        Some(operation) => call_node(checker, operation, arguments.into(), result, span),
        None => checker.erroneous(span),
    }
}

fn choose(checker: &mut Checker, overloads: &[Overload], arguments: &[ExprId]) -> Resolution {
    // Most calls match one exactly, and then the others need no rank.
    let is_exact = |overload: &Overload| {
        let types =
            overload.params.iter().map(|it| it.pointer.is_none().then(|| base_type(it.base)));
        types.eq(arguments.iter().map(|&argument| Some(checker.ty(argument))))
    };
    if let Some(index) = overloads.iter().position(is_exact) {
        return Resolution::Best(index);
    }
    let candidates: Vec<Parameters> =
        overloads.iter().map(|overload| parameters(checker, overload, arguments)).collect();
    checker.resolve_overload(arguments, &candidates)
}

pub(super) fn call_node(
    checker: &mut Checker,
    operation: Operation,
    arguments: Box<[ExprId]>,
    result: Type,
    span: Span,
) -> ExprId {
    let call = BuiltinCall { operation, arguments };
    checker.value_node(ExprKind::Builtin(Box::new(call)), result, span)
}

/// The address space of the first pointer among the arguments, for a template's `SPACE`.
pub fn first_space(checker: &Checker, arguments: &[ExprId]) -> Space {
    let mut spaces = arguments.iter().filter_map(|&argument| pointee_space(checker, argument));
    spaces.next().unwrap_or(Space::Private)
}

/// Gives `None` after an error.
fn operation(
    checker: &mut Checker,
    overload: &Overload,
    arguments: &[ExprId],
    span: Span,
) -> Option<Operation> {
    let space = first_space(checker, arguments);
    let second_space = first_space(checker, arguments.get(1..2).unwrap_or_default());
    let fold = overload.suffixes.fold;
    let scalar = Bindings { space, second_space, fold, ..Bindings::of(overload.element) };
    let whole = Bindings { width: overload.width, ..scalar };
    Some(match overload.implementation {
        Implementation::EachLane(name) if overload.is_test && overload.width > 1 => {
            Operation::TestEachLane(instantiate::function(checker, name, scalar, span)?)
        }
        Implementation::EachLane(name) => {
            Operation::EachLane(instantiate::function(checker, name, scalar, span)?)
        }
        Implementation::Whole(name) => {
            Operation::Whole(instantiate::function(checker, name, whole, span)?)
        }
        Implementation::Image(name) => {
            let channel = overload.suffixes.result.expect("the name gives the type of a channel");
            Operation::Image(instantiate::function(checker, name, Bindings::of(channel), span)?)
        }
        Implementation::Fenced(name) => {
            Operation::Fenced(instantiate::function(checker, name, scalar, span)?)
        }
        Implementation::ToSpace(_) => unreachable!("it has no overloads to choose from"),
        Implementation::Ir(op) => {
            subnormal::prepare_ops(checker, &[op], overload.element.into());
            Operation::Ir(op)
        }
        Implementation::Query(query) => Operation::Query(query),
        Implementation::Fence(order) => Operation::Fence(order),
        Implementation::Atomic { op: AtomicOp::FAdd, .. } => add_float(checker, scalar, span)?,
        Implementation::Atomic { op, .. } => Operation::Atomic(op),
        Implementation::Special(special) => match special {
            Special::Nothing => Operation::Nothing,
            Special::Barrier => Operation::Barrier,
            Special::SubGroupBarrier => Operation::SubGroupBarrier,
            Special::AtomicSubtract => add_float(checker, scalar, span)?,
            Special::Dot => {
                subnormal::prepare_ops(checker, &[Op::FMul, Op::Mad], overload.element.into());
                Operation::Dot
            }
            Special::Any => Operation::JoinSigns(Op::Or),
            Special::All => Operation::JoinSigns(Op::And),
            Special::Select => Operation::Select,
            Special::Shuffle => Operation::Shuffle,
            Special::AtomicInit => Operation::AtomicInit,
            Special::CompareExchange => Operation::CompareExchange,
            Special::Load | Special::LoadHalf | Special::LoadAlignedHalf => {
                Operation::Load(memory::Layout::of(checker, overload, special, span)?)
            }
            Special::Store | Special::StoreHalf | Special::StoreAlignedHalf => {
                Operation::Store(memory::Layout::of(checker, overload, special, span)?)
            }
            Special::Convert | Special::Reinterpret | Special::Printf => {
                unreachable!("these have checks of their own")
            }
        },
    })
}

/// The device's own atomic addition is of no use if it flushes subnormal doubles.
fn add_float(checker: &mut Checker, bindings: Bindings, span: Span) -> Option<Operation> {
    if bindings.element != ScalarType::Double
        || !super::subnormal::needs_soft_doubles(checker.options)
    {
        return Some(Operation::Atomic(AtomicOp::FAdd));
    }
    let bindings = Bindings { fold: Some(table::Fold::Add), ..bindings };
    instantiate::function(checker, "__atomic_combine", bindings, span).map(Operation::Fenced)
}

/// Reports that no overload is best. Where none fits, those nearest to the call are listed first.
fn fail(
    checker: &mut Checker,
    name: Ident,
    arguments: &[ExprId],
    overloads: &[Overload],
    failure: Resolution,
) -> ExprId {
    let takes = |count: usize| overloads.iter().any(|overload| overload.params.len() == count);
    if !overloads.is_empty() && !takes(arguments.len()) {
        let counts = overloads.iter().map(|overload| overload.params.len());
        let (fewest, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let expected =
            if fewest == most { most.to_string() } else { format!("{fewest} or {most}") };
        let problem = if arguments.len() < fewest { "few" } else { "many" };
        let (text, given) = (checker.name(name.symbol), arguments.len());
        let message =
            format!("too {problem} arguments to '{text}': expected {expected}, have {given}");
        return checker.fail(name.span, message);
    }

    let mut listed: Vec<&Overload> = overloads.iter().collect();
    if matches!(failure, Resolution::NoMatch) {
        listed.sort_by_key(|overload| distance(checker, overload, arguments));
    }
    let spell = |overload: &&Overload| {
        let params: Vec<String> = overload.params.iter().map(ToString::to_string).collect();
        (format!("{}({})", checker.name(name.symbol), params.join(", ")), Span::NONE)
    };
    let candidates: Vec<(String, Span)> = listed.iter().map(spell).collect();
    checker.fail_overload(name, arguments, &failure, &candidates)
}

/// How many widths and element types of an overload differ from those of the arguments.
fn distance(checker: &Checker, overload: &Overload, arguments: &[ExprId]) -> usize {
    let differences = overload.params.iter().zip(arguments).map(|(param, &argument)| {
        let (wanted, given) = (base_type(param.base), without_pointer(checker, argument));
        match (param.base, given) {
            (Base::Image(shape, _), Type::Image(image)) if shape != image.shape => 4,
            _ => {
                usize::from(wanted.lanes() != given.lanes())
                    + usize::from(wanted.lane() != given.lane())
            }
        }
    });
    differences.sum()
}

/// The type of a value, or the type that it points to.
pub fn without_pointer(checker: &Checker, value: ExprId) -> Type {
    let ty = checker.ty(value);
    checker.program.types.pointee(ty).map_or(ty, |pointee| pointee.ty)
}

fn pointee_space(checker: &Checker, value: ExprId) -> Option<Space> {
    checker.program.types.pointee(checker.ty(value)).map(|pointee| pointee.space())
}

pub fn base_type(base: Base) -> Type {
    match base {
        Base::Void => Type::Void,
        Base::Bool => Type::BOOL,
        Base::Number(scalar, width) => Type::with_lanes(scalar.into(), width),
        Base::Event => Type::Event,
        Base::Atomic(scalar) => Type::Atomic(scalar.into()),
        Base::AtomicFlag => Type::Atomic(Scalar::Int),
        Base::MemoryOrder | Base::MemoryScope => Type::UINT,
        Base::Image(shape, accesses) => Type::Image(ImageType { shape, access: accesses[0] }),
        Base::Sampler => Type::Sampler,
    }
}

impl From<ScalarType> for Scalar {
    fn from(ty: ScalarType) -> Scalar {
        match ty {
            ScalarType::Char => Scalar::Char,
            ScalarType::Uchar => Scalar::Uchar,
            ScalarType::Short => Scalar::Short,
            ScalarType::Ushort => Scalar::Ushort,
            ScalarType::Int => Scalar::Int,
            ScalarType::Uint => Scalar::Uint,
            ScalarType::Long => Scalar::Long,
            ScalarType::Ulong => Scalar::Ulong,
            ScalarType::Half => Scalar::Half,
            ScalarType::Float => Scalar::Float,
            ScalarType::Double => Scalar::Double,
        }
    }
}
