//! The values of floating constants.

use half::f16;
use rustc_apfloat::{Float, ieee};

use crate::ast::FloatLiteral;

/// Decodes a preprocessing number that [`oclc_preprocess::is_float`]. An error is the message.
pub(crate) fn decode_float(text: &str) -> Result<FloatLiteral, String> {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let (number, suffix) = text.split_at(number_length(text, is_hex)?);
    // The standard library is faster, but reads only decimal floats and doubles.
    let single = || number.parse().or_else(|_| round::<ieee::Single>(number).map(to_f32));
    let double = || number.parse().or_else(|_| round::<ieee::Double>(number).map(to_f64));
    Ok(match suffix {
        "h" | "H" => FloatLiteral::Half(f16::from_bits(round::<ieee::Half>(number)? as u16)),
        "f" | "F" => FloatLiteral::Float(single()?),
        "" | "l" | "L" => FloatLiteral::Double { double: double()?, single: single()? },
        _ => return Err(format!("invalid suffix '{suffix}' on floating constant")),
    })
}

fn to_f32(bits: u128) -> f32 {
    f32::from_bits(bits as u32)
}

fn to_f64(bits: u128) -> f64 {
    f64::from_bits(bits as u64)
}

/// The bits of the nearest value of a format.
fn round<F: Float>(number: &str) -> Result<u128, String> {
    let value = number.parse::<F>().map_err(|_| "invalid floating constant")?;
    Ok(value.to_bits())
}

/// Where the digits and the exponent end, and the suffix begins.
fn number_length(text: &str, is_hex: bool) -> Result<usize, &'static str> {
    let (body, radix, markers) =
        if is_hex { (&text[2..], 16, ['p', 'P']) } else { (text, 10, ['e', 'E']) };
    let is_digit = |c: char| c.is_digit(radix);
    let rest = body.trim_start_matches(is_digit);
    let rest = rest.strip_prefix('.').unwrap_or(rest).trim_start_matches(is_digit);
    let Some(exponent) = rest.strip_prefix(markers) else {
        let length = (!is_hex).then_some(text.len() - rest.len());
        return length.ok_or("hexadecimal floating constant needs an exponent");
    };
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let suffix = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (suffix.len() < digits.len())
        .then_some(text.len() - suffix.len())
        .ok_or("exponent has no digits")
}
