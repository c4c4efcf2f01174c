//! Expands conversions between 64-bit integers and floats into conversions of words.
//!
//! Ensures: each conversion to a float still rounds once.

use oclc_ir::*;
use oclc_opt::edit::replace_insts;

use super::long_division::high_word;
use crate::division::negate_if;

const WORD_SCALE: f64 = (1u64 << 32) as f64;

pub fn expand_long_conversions(func: &mut Function) {
    replace_insts(func, |b, value| {
        let (op, &[operand]) = b.def(value)? else { return None };
        let (from, to) = (b.ty(operand), b.ty(value));
        let convert = match op {
            Op::UToF | Op::SToF if from == Type::I64 => to_float,
            Op::FToU | Op::FToS if to == Type::I64 => to_long,
            _ => return None,
        };
        Some(convert(b, operand, to, matches!(op, Op::SToF | Op::FToS)))
    });
}

fn to_float(b: &mut Builder, long: Value, ty: Type, signed: bool) -> Value {
    match ty {
        Type::F64 => by_halves(b, long, ty, signed),
        // A float holds every integer that is finite as a half.
        Type::F16 => {
            let float = to_float(b, long, Type::F32, signed);
            b.emit(Op::FConvert, ty, &[float])
        }
        _ if signed => {
            let negative = b.binary_constant(Op::SLt, long, 0);
            let magnitude = negated_if(b, negative, long);
            let float = magnitude_to_float(b, magnitude);
            let negated = b.unary(Op::FNeg, float);
            b.select(negative, negated, float)
        }
        _ => magnitude_to_float(b, long),
    }
}

/// Converts an integer to a type that holds each of its halves exactly, so that only their sum rounds.
/// Only a long can be signed.
pub(super) fn by_halves(b: &mut Builder, integer: Value, ty: Type, signed: bool) -> Value {
    let half_bits = u64::from(b.ty(integer).bits() / 2);
    let low = b.binary_constant(Op::And, integer, (1 << half_bits) - 1);
    let high = b.binary_constant(Op::LShr, integer, half_bits);
    let [low, high] = [low, high].map(|half| b.resize(half, Type::I32, false));
    let low = b.emit(Op::UToF, ty, &[low]);
    let high = b.emit(if signed { Op::SToF } else { Op::UToF }, ty, &[high]);
    let high = scaled(b, high, (1u64 << half_bits) as f64);
    b.binary(Op::FAdd, high, low)
}

/// Converts the leading 31 bits, of which the last says whether any bit from there on is set.
fn magnitude_to_float(b: &mut Builder, long: Value) -> Value {
    let (low, high) = (b.resize(long, Type::I32, false), high_word(b, long));
    let top = b.unary(Op::FindMsb, high);
    let (if_long, if_word) =
        (b.binary_constant(Op::Add, top, 2), b.binary_constant(Op::LShr, low, 31));
    let is_word = b.binary_constant(Op::Eq, high, 0);
    let dropped_count = b.select(is_word, if_word, if_long);

    let count = b.resize(dropped_count, Type::I64, false);
    let kept = b.binary(Op::LShr, long, count);
    let restored = b.binary(Op::Shl, kept, count);
    let is_inexact = b.binary(Op::Ne, restored, long);
    let [kept, sticky] = [kept, is_inexact].map(|it| b.resize(it, Type::I32, false));
    let leading = b.binary(Op::Or, kept, sticky);
    let rounded = b.emit(Op::SToF, Type::F32, &[leading]);

    let exponent = b.binary_constant(Op::Shl, dropped_count, (f32::MANTISSA_DIGITS - 1).into());
    let scale = b.binary_constant(Op::Add, exponent, 1f32.to_bits().into());
    let scale = b.reinterpret(scale, Type::F32);
    b.binary(Op::FMul, rounded, scale)
}

/// Every step is exact for a number in range.
fn to_long(b: &mut Builder, float: Value, ty: Type, signed: bool) -> Value {
    let is_half = b.ty(float) == Type::F16;
    let float = if is_half { b.emit(Op::FConvert, Type::F32, &[float]) } else { float };
    let magnitude = b.unary(Op::FAbs, float);
    let in_words = scaled(b, magnitude, 1.0 / WORD_SCALE);
    let high = b.unary(Op::FTrunc, in_words);
    let high_part = scaled(b, high, WORD_SCALE);
    let low = b.binary(Op::FSub, magnitude, high_part);
    let words = [low, high].map(|word| b.emit(Op::FToU, Type::I32, &[word]));
    let long = b.extract_bytes(&words, 0, ty);
    if !signed {
        return long;
    }
    let negative = b.binary_constant(Op::FLt, float, 0);
    negated_if(b, negative, long)
}

fn scaled(b: &mut Builder, float: Value, factor: f64) -> Value {
    b.binary_constant(Op::FMul, float, b.ty(float).float_bits(factor))
}

fn negated_if(b: &mut Builder, condition: Value, long: Value) -> Value {
    let sign = b.resize(condition, Type::I64, true);
    negate_if(b, long, sign)
}
