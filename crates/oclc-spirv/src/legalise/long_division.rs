//! Expands 64-bit divisions into 32-bit ones, without a loop.
//!
//! Requires: divisions guarded, so no divisor is zero and no remainder is signed.
//!
//! This is long division in digits of 16 bits (Knuth, *The Art of Computer Programming*, 4.3.1,
//! algorithm D), which a large divisor uses through its leading word (Warren, *Hacker's Delight*,
//! 9-5).

use oclc_ir::*;
use oclc_opt::edit::replace_insts;

use crate::division::negate_if;

const DIGIT_BITS: u64 = 16;
const MAX_DIGIT: u64 = (1 << DIGIT_BITS) - 1;

pub fn expand_long_divisions(func: &mut Function) {
    replace_insts(func, |b, value| match b.def(value).filter(|_| b.ty(value) == Type::I64)? {
        (Op::UDiv, &[dividend, divisor]) => Some(quotient(b, dividend, divisor)),
        (Op::URem, &[dividend, divisor]) => {
            let quotient = quotient(b, dividend, divisor);
            Some(remainder(b, dividend, divisor, quotient))
        }
        (Op::SDiv, &[dividend, divisor]) => {
            let signs = [dividend, divisor].map(|it| b.binary_constant(Op::AShr, it, 63));
            let (dividend, divisor) =
                (negate_if(b, dividend, signs[0]), negate_if(b, divisor, signs[1]));
            let magnitude = quotient(b, dividend, divisor);
            let sign = b.binary(Op::Xor, signs[0], signs[1]);
            Some(negate_if(b, magnitude, sign))
        }
        _ => None,
    });
}

fn remainder(b: &mut Builder, dividend: Value, divisor: Value, quotient: Value) -> Value {
    let whole = b.binary(Op::Mul, quotient, divisor);
    b.binary(Op::Sub, dividend, whole)
}

fn quotient(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let is_word = b.binary_constant(Op::ULe, divisor, u32::MAX.into());
    let divide = |b: &mut Builder, is_word| {
        let divide = if is_word { by_word } else { by_long };
        Values::from_slice(&[divide(b, dividend, divisor)])
    };
    b.branch(is_word, divide)[0]
}

fn by_word(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let (word, high) = (b.resize(divisor, Type::I32, false), high_word(b, dividend));
    let upper = b.binary(Op::UDiv, high, word);
    let upper = b.resize(upper, Type::I64, false);
    let upper = b.binary_constant(Op::Shl, upper, 32);
    let rest = remainder(b, dividend, divisor, upper);

    let zeros = leading_zeros(b, word);
    let [rest, divisor] = [rest, divisor].map(|it| b.binary(Op::Shl, it, zeros));
    let word = b.resize(divisor, Type::I32, false);
    let lower = two_digits(b, rest, word);
    b.binary(Op::Or, upper, lower)
}

/// Dividing by the leading 32 bits gives the quotient, or one more.
fn by_long(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let high = high_word(b, divisor);
    let zeros = leading_zeros(b, high);
    let normalized = b.binary(Op::Shl, divisor, zeros);
    let leading = high_word(b, normalized);
    let half = b.binary_constant(Op::LShr, dividend, 1);
    let scaled = two_digits(b, half, leading);
    let excess_bits = b.binary_constant(Op::Xor, zeros, 31);
    let estimate = b.binary(Op::LShr, scaled, excess_bits);

    let at_least_one = b.binary_constant(Op::UMax, estimate, 1);
    let lowest = b.binary_constant(Op::Sub, at_least_one, 1);
    let rest = remainder(b, dividend, divisor, lowest);
    let fits_again = b.binary(Op::ULe, divisor, rest);
    let missing = b.resize(fits_again, Type::I64, false);
    b.binary(Op::Add, lowest, missing)
}

/// Divides by a word whose top bit is set, and which exceeds the dividend's high word.
fn two_digits(b: &mut Builder, dividend: Value, word: Value) -> Value {
    let leading_digit = b.binary_constant(Op::LShr, word, DIGIT_BITS);
    let divisor = b.resize(word, Type::I64, false);
    let (mut quotient, mut rest) = (b.constant(Type::I32, 0), high_word(b, dividend));
    for position in [DIGIT_BITS, 0] {
        let estimate = b.binary(Op::UDiv, rest, leading_digit);
        let mut digit = b.binary_constant(Op::UMin, estimate, MAX_DIGIT);

        let brought_down = b.binary_constant(Op::LShr, dividend, position);
        let brought_down = b.binary_constant(Op::And, brought_down, MAX_DIGIT);
        let [long_rest, long_digit] = [rest, digit].map(|it| b.resize(it, Type::I64, false));
        let shifted = b.binary_constant(Op::Shl, long_rest, DIGIT_BITS);
        let partial = b.binary(Op::Or, shifted, brought_down);
        let mut left = remainder(b, partial, divisor, long_digit);
        // The estimate is at most two too large.
        for _ in 0..2 {
            let sign = b.binary_constant(Op::AShr, left, 63);
            let returned = b.binary(Op::And, divisor, sign);
            left = b.binary(Op::Add, left, returned);
            let correction = b.resize(sign, Type::I32, false);
            digit = b.binary(Op::Add, digit, correction);
        }
        rest = b.resize(left, Type::I32, false);
        let earlier = b.binary_constant(Op::Shl, quotient, DIGIT_BITS);
        quotient = b.binary(Op::Or, earlier, digit);
    }
    b.resize(quotient, Type::I64, false)
}

pub(super) fn high_word(b: &mut Builder, long: Value) -> Value {
    let high = b.binary_constant(Op::LShr, long, 32);
    b.resize(high, Type::I32, false)
}

/// Of a word that is not zero, as a 64-bit count.
fn leading_zeros(b: &mut Builder, word: Value) -> Value {
    let top = b.unary(Op::FindMsb, word);
    let inverted = b.not(top);
    let zeros = b.binary_constant(Op::And, inverted, 31);
    b.resize(zeros, Type::I64, false)
}
