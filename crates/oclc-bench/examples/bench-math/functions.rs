//! The functions that are timed, with the ranges in which programs usually call them.

use std::ops::Range;

pub struct Function {
    pub name: &'static str,
    /// An expression in `x`, `y` and an integer `n` near `y`. It may write to `T second` and
    /// `int integer`.
    pub call: &'static str,
    pub x: Range<f64>,
    pub y: Range<f64>,
}

const UNIT: Range<f64> = -0.99..0.99;
const SMALL: Range<f64> = -4.0..4.0;
const MEDIUM: Range<f64> = -20.0..20.0;
const LARGE: Range<f64> = -1000.0..1000.0;
const FACTOR: Range<f64> = 0.1..10.0;
const POSITIVE: Range<f64> = 0.01..1000.0;
const ABOVE_ONE: Range<f64> = 1.01..100.0;

/// The ranges of `x` and `y`, and the calls that use them.
const GROUPS: [(Range<f64>, Range<f64>, &[&str]); 10] = [
    (UNIT, UNIT, &["acos(x)", "acospi(x)", "asin(x)", "asinpi(x)", "atanh(x)"]),
    (SMALL, SMALL, &["erf(x)", "erfc(x)", "cosh(x)", "sinh(x)", "tanh(x)", "expm1(x)"]),
    (
        MEDIUM,
        MEDIUM,
        &[
            "exp(x)",
            "exp2(x)",
            "exp10(x)",
            "sin(x)",
            "cos(x)",
            "tan(x)",
            "sincos(x, &second) + second",
            "sinpi(x)",
            "cospi(x)",
            "tanpi(x)",
            "atan(x)",
            "atanpi(x)",
            "atan2(x, y)",
            "atan2pi(x, y)",
            "asinh(x)",
        ],
    ),
    (
        POSITIVE,
        UNIT,
        &[
            "sqrt(x)", "rsqrt(x)", "cbrt(x)", "log(x)", "log2(x)", "log10(x)", "log1p(x)",
            "logb(x)", "ilogb(x)",
        ],
    ),
    (POSITIVE, 1.0..6.0, &["rootn(x, n)", "ldexp(x, n)"]),
    (ABOVE_ONE, UNIT, &["acosh(x)"]),
    (FACTOR, SMALL, &["pow(x, y)", "powr(x, y)", "pown(x, n)", "tgamma(x)"]),
    (0.1..30.0, UNIT, &["lgamma(x)", "lgamma_r(x, &integer) + (integer < 0)"]),
    (
        LARGE,
        FACTOR,
        &["x / y", "fmod(x, y)", "remainder(x, y)", "remquo(x, y, &integer) + integer % 8"],
    ),
    (
        LARGE,
        LARGE,
        &[
            "hypot(x, y)",
            "ceil(x)",
            "floor(x)",
            "rint(x)",
            "round(x)",
            "trunc(x)",
            "fract(x, &second) + second",
            "modf(x, &second) * second",
            "frexp(x, &integer) + integer",
            "nextafter(x, y)",
            "fabs(x)",
            "copysign(x, y)",
            "fdim(x, y)",
            "fmax(x, y)",
            "fmin(x, y)",
            "maxmag(x, y)",
            "minmag(x, y)",
            "fma(x, y, x)",
            "mad(x, y, x)",
        ],
    ),
];

pub fn functions() -> impl Iterator<Item = Function> {
    GROUPS.into_iter().flat_map(|(x, y, calls)| {
        calls.iter().map(move |&call| {
            let name = call.split_once('(').map_or("divide", |(name, _)| name);
            Function { name, call, x: x.clone(), y: y.clone() }
        })
    })
}
