//! Finds where the device's floating-point instructions are better than Vulkan promises.

use oclc_interface::{Feature, Features, Target};

use super::{run, shaders};
use crate::log::log;
use crate::{Device, Result};

pub(super) fn features(device: &Device) -> Result<Features> {
    // This decides the modes under which the other probes and the kernels run.
    let needs_mode =
        device.gpu().has_one_rounding_mode && device.target().has(Feature::RoundToEven32);
    let even_by_default = (Feature::EvenByDefault32, !needs_mode && rounds_to_even(device)?);
    let mut target = device.target().clone();
    target.features.extend(even_by_default.1.then_some(even_by_default.0));

    let mut findings = floats(device, &target)?;
    findings.push(even_by_default);
    if device.target().has(Feature::Float64) {
        findings.extend(doubles(device)?);
    }
    let [product, sum] = run(device, shaders::zero_operands(), &[[f32::INFINITY, -0.0]])?[0];
    findings.push((Feature::ExactZeroOperands, product.is_nan() && sum.is_sign_positive()));
    findings.push((Feature::SaturatingConversions, saturates(device)?));
    Ok(findings.into_iter().filter_map(|(feature, holds)| holds.then_some(feature)).collect())
}

fn rounds_to_even(device: &Device) -> Result<bool> {
    let inputs: Vec<[f32; 4]> = operands(4).map(|(x, y)| [x as f32, y as f32, 0.0, 0.0]).collect();
    let outputs = run(device, shaders::rounding(device.target().has(Feature::Float64)), &inputs)?;
    let expected = inputs.iter().map(|&[x, y, ..]| [x + y, x * y, x.to_bits() as f32, x - y]);
    Ok(expected.eq(outputs))
}

fn saturates(device: &Device) -> Result<bool> {
    let floats = [-1.5, 3e9, -3e9, 5e9, 1e30, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let outputs = run(device, shaders::conversions(), &floats.map(|x| [x.to_bits(); 2]))?;
    Ok(outputs == floats.map(|x| [x as i32 as u32, x as u32]))
}

fn floats(device: &Device, target: &Target) -> Result<Vec<(Feature, bool)>> {
    const SPECIALS: [f32; 8] =
        [0.0, -0.0, -1.0, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    // With z = -(x * y) rounded, a fused operation gives the product's rounding error and any
    // other gives zero. The powers are of every size up to overflow, and of both signs.
    let ordinary = operands(30).zip(operands(7)).map(|((x, y), (power, other))| {
        let (x, y) = (x as f32, y as f32);
        [x, y, -(x * y), power.copysign(other - 1.0) as f32, 0.0]
    });
    let special = SPECIALS.iter().flat_map(|&x| SPECIALS.map(|y| [x, y, 1.0, x, 0.0]));
    let inputs: Vec<[f32; 5]> = ordinary.chain(special).collect();
    // The first of each pair is the smaller one.
    let (least, next) = (f32::from_bits(1), f32::from_bits(2));
    let pairs = [(least, next), (-next, -least)];
    let subnormals = pairs.map(|(x, y)| [[x, y, 0.0, 0.0, 0.0], [y, x, 0.0, 0.0, 0.0]]).concat();
    let all_inputs = [&inputs[..], &subnormals].concat();
    let outputs = run(device, shaders::arithmetic(32, target), &all_inputs)?;

    let worst = |column: usize, exact: fn([f64; 5]) -> Option<f64>| {
        let errors = inputs.iter().zip(&outputs).filter_map(|(input, output)| {
            Some(error_ulps(output[column], exact(input.map(f64::from))?))
        });
        errors.fold(0.0, f64::max)
    };
    let fma = worst(0, |[x, y, z, ..]| Some(x.mul_add(y, z)));
    let divide = worst(1, |[x, y, ..]| Some(x / y));
    let sqrt = worst(2, |[x, ..]| Some(x.sqrt()));
    let exp2 = worst(3, |[.., power, _]| Some(power.exp2()));
    let large_exp2 = worst(3, |[.., power, _]| (power >= 1.0).then(|| power.exp2()));
    let has_wrong_max = |out: &[f32; 5]| pairs.iter().any(|(x, _)| out[4].to_bits() == x.to_bits());
    log!("float errors in ULP: / {divide:.2}, sqrt {sqrt:.2}, exp2 {exp2:.2} and {large_exp2:.2}");
    Ok(vec![
        (Feature::FusedFma32, fma <= 0.5),
        (Feature::FullRangeDivide32, divide <= 2.5),
        (Feature::AccurateSqrt32, sqrt <= 2.0),
        (Feature::AccurateExp2, exp2 <= 2.5 && large_exp2 <= 1.7),
        (Feature::RelaxedExp, exp2 <= 2.5),
        (Feature::ConsistentMinMax32, !outputs[inputs.len()..].iter().any(has_wrong_max)),
    ])
}

/// A result may be flushed, but a wrong NaN, infinity or sign is an infinite error.
fn error_ulps(result: f32, exact: f64) -> f64 {
    let rounded = exact as f32;
    if rounded.is_normal() && result.is_finite() {
        let ulp = exact.abs().log2().floor().exp2() * f64::from(f32::EPSILON);
        return (f64::from(result) - exact).abs() / ulp;
    }
    let flush = |value: f32| if value.is_subnormal() { 0f32.copysign(value) } else { value };
    let same = flush(result).to_bits() == flush(rounded).to_bits();
    if same || result.is_nan() && exact.is_nan() { 0.0 } else { f64::INFINITY }
}

fn doubles(device: &Device) -> Result<Vec<(Feature, bool)>> {
    let record = |(x, y): (f64, f64)| [x, y, -(x * y), 0.0, 0.0];
    let inputs: Vec<[f64; 5]> = operands(400).chain(near_ties()).map(record).collect();
    // A device that flushes gives zero for each operation on one of these.
    let tiny = [(f64::MIN_POSITIVE, 0.25), (f64::MIN_POSITIVE, 4.0), (f64::from_bits(8), 1.0)];
    let all_inputs = [&inputs[..], &tiny.map(|(x, y)| [x, y, 0.0, 0.0, 0.0])].concat();
    let outputs = run(device, shaders::arithmetic(64, device.target()), &all_inputs)?;

    let results = || inputs.iter().zip(&outputs);
    // By their bits, because the host's thread may flush too.
    let mut tiny_results = outputs[inputs.len()..].iter().flatten();
    let keeps_denormals = tiny_results.all(|result| result.to_bits() != 0);
    Ok(vec![
        (Feature::KeepsDenormals64, keeps_denormals),
        (Feature::FusedFma64, results().all(|(&[x, y, z, ..], out)| out[0] == x.mul_add(y, z))),
        (
            Feature::ExactDivideSqrt64,
            results().all(|(&[x, y, ..], out)| out[1..3] == [x / y, x.sqrt()]),
        ),
    ])
}

/// Pairs of positive numbers with well-mixed significands and exponents within the limit.
fn operands(exponent_limit: u64) -> impl Iterator<Item = (f64, f64)> {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let number = move |seed: u64| {
        let bits = seed.wrapping_mul(GOLDEN_RATIO);
        let exponent = 1023 - exponent_limit + bits % (2 * exponent_limit);
        f64::from_bits(exponent << 52 | bits >> 12)
    };
    (1..=2048).map(move |index| (number(index), number(index * index + 4096)))
}

/// Numbers a few steps from a power of two. Their quotients and roots lie very near the middle
/// between two doubles, where an iteration that is almost right rounds the wrong way.
fn near_ties() -> impl Iterator<Item = (f64, f64)> {
    let near_one =
        || (-16..16).map(|step| f64::from_bits(1f64.to_bits().wrapping_add_signed(step)));
    near_one().flat_map(move |x| near_one().map(move |y| (x, y)))
}
