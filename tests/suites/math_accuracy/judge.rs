//! Compares a function's results with its reference.

use anyhow::{Context, Result, bail};

use crate::format::Format;
use crate::functions::{EXACT, Function};
use crate::operands::Operands;

/// The largest error in ULP, or a description of the results that are over `limit`.
pub fn worst_error(
    function: &Function,
    limit: f64,
    may_flush: bool,
    operands: &[Operands],
    results: &[f64],
) -> Result<f64> {
    let mut worst: Option<f64> = None;
    let mut failures = Vec::new();
    for (&operands, &result) in operands.iter().zip(results) {
        if !(function.domain)(operands) {
            continue;
        }
        let expected = (function.reference)(operands);
        let error = error_ulps(function, limit, operands.format, expected, result);
        if error <= limit {
            // The error that flushing causes says nothing about the algorithm.
            let is_subnormal = |value| operands.format.is_subnormal(value);
            let flushable = [operands.x, operands.y, expected].into_iter().any(is_subnormal);
            let counted = if may_flush && flushable { 0.0 } else { error };
            worst = Some(counted.max(worst.unwrap_or(0.0)));
        } else if !(may_flush && is_flushed_result(function, limit, operands, result)) {
            failures.push((error, operands, expected, result));
        }
    }
    if failures.is_empty() {
        return worst.context("no operand was in the domain");
    }
    let mut report =
        format!("{} results of {} are over {limit} ULP", failures.len(), function.call);
    for (error, Operands { x, y, z, n, .. }, expected, result) in failures.iter().take(5) {
        report += &format!("\n  x = {x:e}, y = {y:e}, z = {z:e}, n = {n}: ");
        report += &format!("{result:e} for {expected:e}, {error:.2} ULP");
    }
    bail!(report)
}

/// A wrong NaN, infinity or sign of zero is an infinite error.
fn error_ulps(function: &Function, limit: f64, format: Format, expected: f64, result: f64) -> f64 {
    let zero_if = |right: bool| if right { 0.0 } else { f64::INFINITY };
    if function.gives_integer {
        return zero_if(result == expected);
    }
    let rounded = format.round(expected);
    if expected.is_nan() || result.is_nan() {
        zero_if(expected.is_nan() && result.is_nan())
    } else if rounded == 0.0 && result == 0.0 {
        zero_if(function.any_zero_sign || rounded.is_sign_negative() == result.is_sign_negative())
    } else if limit == EXACT
        || expected.is_infinite()
        || (rounded.is_infinite() && result == rounded)
    {
        zero_if(result == rounded)
    } else {
        // Infinity counts as the number after the largest one.
        let ulp = format.ulp(expected);
        let overflow = if result.is_infinite() { 1f64.copysign(result) } else { 0.0 };
        let error = ((result.clamp(-format.max(), format.max()) - expected) / ulp + overflow).abs();
        // A double's reference may itself be off by half an ULP.
        if format == Format::Double { error + 0.5 } else { error }
    }
}

/// Whether "Edge Case Behavior in Flush to Zero Mode" in the specification allows the result.
fn is_flushed_result(function: &Function, limit: f64, operands: Operands, result: f64) -> bool {
    let format = operands.format;
    let function = Function { any_zero_sign: true, ..*function };
    let readings =
        |value| if format.is_subnormal(value) { vec![value, 0.0, -0.0] } else { vec![value] };
    let allows = |operands| {
        let expected = (function.reference)(operands);
        let may_be_subnormal = expected.abs() < format.min_normal() + limit * format.ulp(0.0);
        (result == 0.0 && may_be_subnormal)
            || error_ulps(&function, limit, format, expected, result) <= limit
    };
    readings(operands.x).into_iter().any(|x| {
        readings(operands.y).into_iter().any(|y| {
            readings(operands.z).into_iter().any(|z| allows(Operands { x, y, z, ..operands }))
        })
    })
}
