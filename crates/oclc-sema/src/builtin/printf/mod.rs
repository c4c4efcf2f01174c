//! `printf`, which appends a record to a buffer that the host formats after the launch.

mod format;

use oclc_builtins::Bindings;
use oclc_interface::{NumericType, PrintfArgument, PrintfFormat, ScalarType, SystemBuffer};
use oclc_ir::{self as ir, Access, Builder, Op, Value, Values};
use oclc_source::Span;

use super::check::{call_node, first_space};
use super::{Argument, Operation, instantiate};
use crate::check::Checker;
use crate::lower::Lowering;
use crate::tree::{ExprId, FunctionId};
use crate::types::{Scalar, Space, Type};
use format::Wanted;

/// A checked call. Its node's arguments are those of the record.
#[derive(Debug)]
pub struct Printf {
    format: PrintfFormat,
    reserve: FunctionId,
    /// For each argument, if it is a string.
    strings: Vec<Option<StringFunctions>>,
}

#[derive(Clone, Copy, Debug)]
struct StringFunctions {
    length: FunctionId,
    write: FunctionId,
}

pub fn check(checker: &mut Checker, arguments: &[ExprId], span: Span) -> ExprId {
    check_call(checker, arguments, span).unwrap_or_else(|| checker.erroneous(span))
}

/// Gives `None` after an error.
fn check_call(checker: &mut Checker, arguments: &[ExprId], span: Span) -> Option<ExprId> {
    let (&format, rest) = arguments.split_first().expect("the table asks for a format");
    if checker.ty(format).is_error() {
        return None;
    }
    let mut values: Vec<ExprId> = rest.iter().map(|&value| promote(checker, value)).collect();
    let text = checker.program.evaluate_string(format).map(<[u8]>::to_vec);
    let wanted =
        text.as_ref().map(|text| format::check(checker, text, &values, checker.span(format)));
    // A format that is not known, or empty, goes into the record as its first argument.
    let text = text.unwrap_or_default();
    let wanted = wanted.filter(|_| !text.is_empty());
    if wanted.is_none() {
        values.insert(0, format);
    }

    let (mut kinds, mut strings) = (Vec::new(), Vec::new());
    for (index, &value) in values.iter().enumerate() {
        let ty = checker.ty(value);
        let is_string = match &wanted {
            Some(wanted) => ty.is_pointer() && wanted.get(index) == Some(&Wanted::String),
            None => {
                format::is_string(checker, ty) && first_space(checker, &[value]) == Space::Constant
            }
        };
        if is_string {
            kinds.push(PrintfArgument::String);
            strings.push(Some(string_functions(checker, value, span)?));
        } else {
            kinds.push(PrintfArgument::Number(numeric_type(checker, value)?));
            strings.push(None);
        }
    }
    let reserve =
        instantiate::function(checker, "__printf_reserve", Bindings::of(ScalarType::Int), span)?;
    let format = PrintfFormat { format: text, arguments: kinds };
    checker.library.printfs.push(Printf { format, reserve, strings });
    let operation = Operation::Printf(checker.library.printfs.len() - 1);
    Some(call_node(checker, operation, values.into(), Type::INT, span))
}

fn promote(checker: &mut Checker, value: ExprId) -> ExprId {
    match checker.ty(value) {
        Type::Scalar(Scalar::Half) => checker.convert(value, Type::FLOAT),
        _ => checker.promote(value),
    }
}

fn numeric_type(checker: &mut Checker, value: ExprId) -> Option<NumericType> {
    let ty = checker.ty(value);
    let lane = if ty.is_pointer() { Some(Scalar::Ulong) } else { ty.lane() };
    let scalar = lane.and_then(Scalar::host_type);
    if scalar.is_none() {
        checker
            .error(checker.span(value), format!("'printf' cannot print '{}'", checker.spell(ty)));
    }
    Some(NumericType { scalar: scalar?, lanes: ty.lanes() })
}

fn string_functions(checker: &mut Checker, string: ExprId, span: Span) -> Option<StringFunctions> {
    let bindings =
        Bindings { space: first_space(checker, &[string]), ..Bindings::of(ScalarType::Int) };
    let length = instantiate::function(checker, "__printf_length", bindings, span)?;
    let write = instantiate::function(checker, "__printf_string", bindings, span)?;
    Some(StringFunctions { length, write })
}

/// A part of a record.
enum Piece {
    Word(Value),
    String { write: FunctionId, text: Value, length: Value },
}

/// Gives 0, or -1 if the buffer is full.
pub fn lower(lowering: &mut Lowering, printf: &Printf, arguments: &[Argument]) -> Value {
    lowering.module.printf_formats.push(printf.format.clone());
    let tag = lowering.builder.constant(ir::Type::I32, lowering.module.printf_formats.len() as u64);
    let mut pieces = vec![Piece::Word(tag)];
    for (argument, string) in arguments.iter().zip(&printf.strings) {
        if let Some(StringFunctions { length, write }) = *string {
            let text = argument.value();
            pieces.push(Piece::String { write, text, length: lowering.call(length, &[text])[0] });
        } else {
            let words = argument.lanes.iter().flat_map(|&lane| words(&mut lowering.builder, lane));
            pieces.extend(words.map(Piece::Word));
        }
    }

    let b = &mut lowering.builder;
    let zero = b.constant(ir::Type::I32, 0);
    let size = pieces.iter().fold(zero, |at, piece| after(b, at, piece));
    let start = lowering.call(printf.reserve, &[size])[0];
    let is_full = lowering.builder.binary(Op::Eq, start, zero);
    lowering.branch(is_full, &[], |lowering, is_full| {
        if !is_full {
            write_record(lowering, start, &pieces);
        }
        Values::new()
    });
    lowering.builder.resize(is_full, ir::Type::I32, true)
}

fn words(b: &mut Builder, lane: Value) -> Values {
    let size_bytes = b.ty(lane).size_bytes();
    let bits = b.reinterpret(lane, ir::Type::int_of_size(size_bytes));
    let word = |at| b.extract_bytes(&[bits], at, ir::Type::I32);
    (0..size_bytes).step_by(4).map(word).collect()
}

/// The index of the word after a piece that starts `at` this one.
fn after(b: &mut Builder, at: Value, piece: &Piece) -> Value {
    let next = b.binary_constant(Op::Add, at, 1);
    let Piece::String { length, .. } = *piece else { return next };
    let padded = b.binary_constant(Op::Add, length, 3);
    let words = b.binary_constant(Op::LShr, padded, 2);
    b.binary(Op::Add, next, words)
}

fn write_record(lowering: &mut Lowering, mut at: Value, pieces: &[Piece]) {
    let buffer = Op::System(SystemBuffer::Printf);
    let buffer = lowering.builder.emit(buffer, ir::Type::Ptr(Space::Global), &[]);
    for piece in pieces {
        match *piece {
            Piece::Word(word) => {
                let index = lowering.builder.resize(at, ir::Type::I64, false);
                let pointer = lowering.pointer_add(buffer, index, 4);
                lowering.builder.store(pointer, word, Access::aligned(4));
            }
            Piece::String { write, text, length } => {
                drop(lowering.call(write, &[text, length, at]))
            }
        }
        at = after(&mut lowering.builder, at, piece);
    }
}
