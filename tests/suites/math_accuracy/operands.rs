//! The operands that every function is tried on: special values in pairs, then seeded random ones.

use std::f64::consts::{FRAC_PI_2, LN_2, LN_10, PI, SQRT_2};

use fastrand::Rng;

use crate::format::Format;

const SEED: u64 = 0x6f63_6c63;

#[derive(Clone, Copy, Debug, Default)]
pub struct Operands {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub n: i32,
    pub format: Format,
}

pub fn operands(format: Format, random_count: usize) -> Vec<Operands> {
    let specials = special_values(format);
    let integers = special_integers(format);
    let mut rng = Rng::with_seed(SEED);
    let mut all = Vec::new();
    for &x in &specials {
        for (&y, &n) in specials.iter().zip(integers.iter().cycle()) {
            let z = specials[rng.usize(..specials.len())];
            all.push(Operands { x, y, z, n, format });
        }
    }
    all.extend((0..random_count).map(|_| random_operands(format, &mut rng)));
    all
}

fn special_values(format: Format) -> Vec<f64> {
    let epsilon = format.ulp(1.0);
    let least = format.ulp(0.0);
    let overflow = f64::from(format.max_exponent() + 1);
    let magnitudes: [&[f64]; _] = [
        &[0.0, least, 3.0 * least, format.min_normal() - least, format.min_normal()],
        &[format.max() / 3.0, format.max(), f64::INFINITY, f64::NAN],
        &[epsilon, 0.25, 0.5 - epsilon / 4.0, 0.5, 1.0 - epsilon / 2.0, 1.0, 1.0 + epsilon],
        &[1.5, 2.0, 2.5, 3.0, 8.0, 10.0, 27.0, SQRT_2, FRAC_PI_2, PI],
        &[1.0 / epsilon - 0.5, 1.0 / epsilon + 1.0, 2.0 / epsilon - 1.0, 2.0 / epsilon],
        &[overflow, overflow * LN_2, overflow * LN_2 / LN_10],
        // The float and the double that come nearest to a multiple of pi / 2.
        &[libm::ldexp(16367173.0, 72), libm::ldexp(6381956970095103.0, 797)],
    ];
    magnitudes.concat().into_iter().flat_map(|x| [x, -x]).map(|x| format.round(x)).collect()
}

fn special_integers(format: Format) -> Vec<i32> {
    let range = 2 * format.max_exponent() + format.mantissa_bits();
    let magnitudes = [0, 1, 2, 3, 4, format.max_exponent(), range, (1 << 24) + 1, i32::MAX];
    magnitudes.into_iter().flat_map(|n| [n, -n]).chain([i32::MIN]).collect()
}

/// Independent operands mostly overflow or ignore one another, so some are derived from `x`.
fn random_operands(format: Format, rng: &mut Rng) -> Operands {
    let x = random_value(format, rng);
    let power_in_range = between(rng, -1.1, 1.1) * f64::from(format.max_exponent());
    let exponent_in_range = power_in_range / x.abs().log2();
    let y = format.round(match rng.u8(..4) {
        0 => exponent_in_range,
        1 => x * between(rng, -4.0, 4.0),
        _ => random_value(format, rng),
    });
    let z = format.round(match rng.u8(..4) {
        0 => -x * y,
        1 => x * y * spread(rng, 2 * format.mantissa_bits() + 6),
        _ => random_value(format, rng),
    });
    let n = match rng.u8(..3) {
        0 => exponent_in_range as i32,
        1 => (2.0 * power_in_range) as i32,
        _ => rng.i32(-12..=12),
    };
    Operands { x, y, z, n, format }
}

fn random_value(format: Format, rng: &mut Rng) -> f64 {
    let precision = format.mantissa_bits();
    let magnitude = match rng.u8(..11) {
        0 | 1 => spread(rng, format.max_exponent() + precision),
        2 => spread(rng, precision),
        3 => between(rng, 0.0, 1.0),
        4 => between(rng, 0.0, 4.0),
        5 => between(rng, 0.0, 32.0),
        6 => between(rng, 0.0, 1.2 * f64::from(format.max_exponent())),
        7 => 1.0 + libm::ldexp(between(rng, -1.0, 1.0), -rng.i32(0..precision)),
        8 => spread(rng, precision).round() * FRAC_PI_2,
        9 => format.min_normal() * spread(rng, precision),
        // Few bits make exact results and ties likely.
        _ => libm::ldexp(f64::from(rng.u32(..2 << (precision / 2))), -rng.i32(0..precision)),
    };
    format.round(if rng.bool() { magnitude } else { -magnitude })
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A number of either sign whose exponent is evenly spread between `-limit` and `limit`.
fn spread(rng: &mut Rng, limit: i32) -> f64 {
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    libm::ldexp(sign * between(rng, 1.0, 2.0), rng.i32(-limit..=limit))
}
