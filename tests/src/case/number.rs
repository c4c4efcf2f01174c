//! The numbers of a header: reading them, storing them, and comparing them with results.

use std::fmt;

use anyhow::{Context, Result, bail};
use half::f16;
use oclc_interface::ScalarType;

/// A value of a scalar type, as the bits that memory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    scalar: ScalarType,
    bits: u64,
}

/// How far a result may be from the expected number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Exact,
    Absolute(f64),
    /// In steps from one floating-point number to the next.
    Ulp(u64),
}

impl Number {
    /// Reads an integer or a floating-point number in C's syntax. An integer wraps around, and a
    /// floating-point number is rounded.
    pub fn parse(scalar: ScalarType, text: &str) -> Result<Number> {
        let number = if is_float(scalar) {
            parse_float(text).map(|value| Number::from_f64(scalar, value))
        } else {
            parse_integer(text).map(|value| Number::from_bits(scalar, value as u64))
        };
        number.with_context(|| format!("`{text}` is not a {scalar}"))
    }

    /// Any integer, or a floating-point number between -1 and 1.
    pub fn random(scalar: ScalarType, random: &mut fastrand::Rng) -> Number {
        if is_float(scalar) {
            Number::from_f64(scalar, 2.0 * random.f64() - 1.0)
        } else {
            Number::from_bits(scalar, random.u64(..))
        }
    }

    pub fn load(scalar: ScalarType, bytes: &[u8]) -> Number {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        Number::from_bits(scalar, u64::from_le_bytes(word))
    }

    pub fn store(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.bits.to_le_bytes()[..bytes.len()]);
    }

    /// Whether this result will do for `expected`.
    ///
    /// Whatever the tolerance, NaN matches only NaN and an infinity only itself. The two zeros
    /// are equal.
    pub fn matches(self, expected: Number, tolerance: Tolerance) -> bool {
        let (Some(got), Some(wanted)) = (self.float(), expected.float()) else {
            let distance = self.integer().abs_diff(expected.integer());
            return match tolerance {
                Tolerance::Absolute(limit) => distance <= limit as u128,
                Tolerance::Exact | Tolerance::Ulp(_) => distance == 0,
            };
        };
        if !got.is_finite() || !wanted.is_finite() {
            return got == wanted || (got.is_nan() && wanted.is_nan());
        }
        match tolerance {
            Tolerance::Exact => got == wanted,
            Tolerance::Absolute(limit) => (got - wanted).abs() <= limit,
            Tolerance::Ulp(limit) => {
                // OpenCL lets arithmetic flush subnormal floats to zero.
                let may_flush = self.scalar == ScalarType::Float && (wanted as f32).is_subnormal();
                (may_flush && got == 0.0) || self.rank().abs_diff(expected.rank()) <= limit
            }
        }
    }

    fn from_bits(scalar: ScalarType, bits: u64) -> Number {
        Number { scalar, bits: bits & (u64::MAX >> (64 - 8 * scalar.size_bytes())) }
    }

    fn from_f64(scalar: ScalarType, value: f64) -> Number {
        let bits = match scalar {
            ScalarType::Half => f16::from_f64(value).to_bits().into(),
            ScalarType::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Number { scalar, bits }
    }

    fn float(self) -> Option<f64> {
        match self.scalar {
            ScalarType::Half => Some(f16::from_bits(self.bits as u16).into()),
            ScalarType::Float => Some(f32::from_bits(self.bits as u32).into()),
            ScalarType::Double => Some(f64::from_bits(self.bits)),
            _ => None,
        }
    }

    fn integer(self) -> i128 {
        match self.scalar {
            ScalarType::Char => (self.bits as i8).into(),
            ScalarType::Short => (self.bits as i16).into(),
            ScalarType::Int => (self.bits as i32).into(),
            ScalarType::Long => (self.bits as i64).into(),
            _ => self.bits.into(),
        }
    }

    /// Counts the floating-point numbers from zero to this one, downwards if it is negative.
    fn rank(self) -> i64 {
        let sign = 1 << (8 * self.scalar.size_bytes() - 1);
        let magnitude = (self.bits & !sign) as i64;
        if self.bits & sign == 0 { magnitude } else { -magnitude }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.float() {
            Some(value) => write!(f, "{value:?} ({:#x})", self.bits),
            None => write!(f, "{} ({:#x})", self.integer(), self.bits),
        }
    }
}

impl Tolerance {
    /// Reads the words that follow `tolerance`.
    pub fn parse(scalar: ScalarType, words: &[&str]) -> Result<Tolerance> {
        match words {
            [limit] => Ok(Tolerance::Absolute(parse_float(limit)?)),
            [limit, "ulp"] if is_float(scalar) => Ok(Tolerance::Ulp(limit.parse()?)),
            _ => bail!("expected `tolerance X`, or `tolerance N ulp` for floating point"),
        }
    }
}

fn is_float(scalar: ScalarType) -> bool {
    matches!(scalar, ScalarType::Half | ScalarType::Float | ScalarType::Double)
}

/// The sign, and the rest in lower case.
fn split_sign(text: &str) -> (i8, String) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest.to_lowercase()),
        None => (1, text.trim_start_matches('+').to_lowercase()),
    }
}

fn parse_integer(text: &str) -> Result<i128> {
    let (sign, digits) = split_sign(text);
    let magnitude = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16)?,
        None if digits.starts_with('0') => u64::from_str_radix(&digits, 8)?,
        None => digits.parse()?,
    };
    Ok(i128::from(sign) * i128::from(magnitude))
}

fn parse_float(text: &str) -> Result<f64> {
    let (sign, digits) = split_sign(text);
    let magnitude: f64 = match (digits.starts_with("0x"), digits.contains('p')) {
        (true, true) => hexf_parse::parse_hexf64(&digits, false)?,
        (true, false) => hexf_parse::parse_hexf64(&format!("{digits}p0"), false)?,
        (false, _) => digits.parse()?,
    };
    Ok(magnitude.copysign(sign.into()))
}

#[cfg(test)]
mod tests {
    use super::ScalarType::*;
    use super::Tolerance::*;
    use super::*;

    #[test]
    fn reads_c_syntax() {
        for (scalar, text, bits) in [
            (Char, "-1", 0xff),
            (Uchar, "0xdead", 0xad),
            (Int, "-0X80000000", 0x8000_0000),
            (Int, "010", 8),
            (Ulong, "18446744073709551615", u64::MAX),
            (Half, "-2.5", 0xc100),
            (Half, "0xdeadp1", 0x7c00),
            (Float, "0x10", 0x4180_0000),
            (Float, "-0x1.8p-1", 0xbf40_0000),
            (Float, "-0", 0x8000_0000),
            (Float, "-nan", 0xffc0_0000),
            (Float, "-INF", 0xff80_0000),
            (Double, "1e0", 0x3ff0 << 48),
        ] {
            assert_eq!(Number::parse(scalar, text).unwrap().bits, bits, "{scalar} {text}");
        }
        for (scalar, text) in [(Int, "1.5"), (Int, "--1"), (Float, "one"), (Long, "")] {
            assert!(Number::parse(scalar, text).is_err(), "{scalar} {text}");
        }
    }

    #[test]
    fn compares_within_tolerance_only() {
        for (scalar, got, expected, tolerance, matches) in [
            (Int, "-1", "1", Absolute(2.0), true),
            (Uint, "-1", "1", Absolute(2.0), false),
            (Ulong, "0xffffffffffffffff", "0xfffffffffffffffe", Exact, false),
            (Float, "-0", "0", Exact, true),
            (Float, "nan", "-nan", Exact, true),
            (Float, "nan", "1", Absolute(1e30), false),
            (Float, "1", "nan", Ulp(u64::MAX), false),
            (Float, "0x1.fffffep127", "inf", Ulp(4), false),
            (Float, "-inf", "inf", Absolute(1.0), false),
            (Float, "1.5", "1", Absolute(0.5), true),
            (Float, "1.5", "1", Absolute(0.4), false),
            (Float, "0x1.000004p0", "1", Ulp(2), true),
            (Float, "0x1.000006p0", "1", Ulp(2), false),
            (Float, "0", "1e-40", Ulp(0), true),
            (Float, "0", "1e-40", Exact, false),
            (Double, "0", "1e-310", Ulp(2), false),
            (Half, "-0x1p-24", "0x1p-24", Ulp(2), true),
            (Half, "-0x1p-24", "0x1p-24", Ulp(1), false),
        ] {
            let number = |text| Number::parse(scalar, text).unwrap();
            let verdict = number(got).matches(number(expected), tolerance);
            assert_eq!(verdict, matches, "{scalar} {got} against {expected}, {tolerance:?}");
        }
    }
}
