//! Reference results that neither `pxfm` nor `libm` has, or that OpenCL defines in its own way.

use crate::format::Format;
use crate::operands::Operands;

pub fn fma(Operands { x, y, z, format, .. }: Operands) -> f64 {
    match format {
        // Rounding to a double first could create a tie.
        Format::Float => libm::fmaf(x as f32, y as f32, z as f32).into(),
        Format::Half | Format::Double => libm::fma(x, y, z),
    }
}

pub fn fract(Operands { x, format, .. }: Operands) -> f64 {
    if x.is_nan() {
        x
    } else if x == 0.0 || x.is_infinite() {
        0f64.copysign(x)
    } else {
        (x - x.floor()).min(1.0 - format.ulp(0.5))
    }
}

pub fn ilogb(x: f64) -> f64 {
    if x.is_nan() { i32::MAX } else { libm::ilogb(x) }.into()
}

pub fn logb(x: f64) -> f64 {
    if x == 0.0 || !x.is_finite() { x.abs().log2() } else { libm::ilogb(x).into() }
}

pub fn maxmag(x: f64, y: f64) -> f64 {
    match x.abs().partial_cmp(&y.abs()) {
        Some(std::cmp::Ordering::Greater) => x,
        Some(std::cmp::Ordering::Less) => y,
        _ => x.max(y),
    }
}

pub fn minmag(x: f64, y: f64) -> f64 {
    match x.abs().partial_cmp(&y.abs()) {
        Some(std::cmp::Ordering::Less) => x,
        Some(std::cmp::Ordering::Greater) => y,
        _ => x.min(y),
    }
}

pub fn nextafter(Operands { x, y, format, .. }: Operands) -> f64 {
    let next_double = libm::nextafter(x, y);
    if x == y || next_double.is_nan() || format == Format::Double {
        next_double
    } else if x.is_infinite() {
        format.max().copysign(x)
    } else {
        (x + format.ulp(next_double).copysign(y - x)).copysign(next_double)
    }
}

pub fn powr(x: f64, y: f64) -> f64 {
    // It is undefined wherever y log x is.
    if (y * x.ln()).is_nan() { f64::NAN } else { pxfm::f_pow(x.abs(), y) }
}

pub fn rootn(x: f64, n: i32) -> f64 {
    let odd = n % 2 != 0;
    if n == 0 || (x < 0.0 && !odd) {
        return f64::NAN;
    }
    let exponent = 1.0 / f64::from(n);
    let exponent_error = libm::fma(-exponent, n.into(), 1.0) * exponent;
    let mut root = pxfm::f_pow(x.abs(), exponent);
    if root.is_normal() {
        root += root * (exponent_error * x.abs().ln());
    }
    if odd { root.copysign(x) } else { root }
}

/// The last seven bits of `remquo`'s quotient, with its sign.
pub fn quotient_bits(x: f64, y: f64) -> f64 {
    let (remainder, quotient) = libm::remquo(x, y);
    if remainder.is_nan() { 0.0 } else { (quotient % 128).into() }
}

pub fn gamma_sign(x: f64) -> f64 {
    if x <= 0.0 && x.floor() == x { 0.0 } else { libm::lgamma_r(x).1.into() }
}

pub fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { pxfm::f_sinpi(x) }
}

pub fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { pxfm::f_cospi(x) }
}

pub fn tanpi(x: f64) -> f64 {
    if (2.0 * x.fract()).fract() == 0.0 { sinpi(x) / cospi(x) } else { pxfm::f_tanpi(x) }
}
