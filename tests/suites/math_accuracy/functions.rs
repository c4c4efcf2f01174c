//! Every math function, with its limits from "Relative Error as ULPs" in the OpenCL C specification.

use crate::format::Format;
use crate::operands::Operands;
use crate::reference;

/// The limit of a function that is exact or correctly rounded.
pub const EXACT: f64 = 0.0;

/// The limit of the `half_` functions and of most relaxed ones.
const COARSE: f64 = 8192.0;

type Reference = fn(Operands) -> f64;

#[derive(Clone, Copy)]
pub struct Function {
    /// The test's name after the type.
    pub name: &'static str,
    /// An expression in `x`, `y`, `z` and `n`, which may write to `T second` and `int integer`.
    pub call: &'static str,
    pub options: &'static str,
    /// In ULP, for each [`Format`] that the function has.
    pub limits: [Option<f64>; 3],
    /// The result, correctly rounded to a double.
    pub reference: Reference,
    pub domain: fn(Operands) -> bool,
    pub gives_integer: bool,
    pub any_zero_sign: bool,
    /// Compiled without what probing the device found, like a module that is stored on disk.
    pub portable: bool,
}

/// A function of all three types. Floats and doubles share a limit.
fn function(call: &'static str, half_limit: f64, limit: f64, reference: Reference) -> Function {
    Function {
        name: call.split('(').next().unwrap_or(call),
        call,
        options: "",
        limits: [Some(half_limit), Some(limit), Some(limit)],
        reference,
        domain: |_| true,
        gives_integer: false,
        any_zero_sign: false,
        portable: false,
    }
}

pub fn exact(call: &'static str, reference: Reference) -> Function {
    function(call, EXACT, EXACT, reference)
}

fn integer(name: &'static str, call: &'static str, reference: Reference) -> Function {
    Function { name, gives_integer: true, any_zero_sign: true, ..exact(call, reference) }
}

fn float_only(call: &'static str, limit: f64, reference: Reference) -> Function {
    Function { limits: [None, Some(limit), None], ..exact(call, reference) }
}

impl Function {
    pub fn limit(&self, format: Format) -> Option<f64> {
        self.limits[format as usize]
    }

    fn named(self, name: &'static str) -> Function {
        Function { name, ..self }
    }

    fn within(self, domain: fn(Operands) -> bool) -> Function {
        Function { domain, ..self }
    }

    fn of_any_zero_sign(self) -> Function {
        Function { any_zero_sign: true, ..self }
    }

    fn exact_for_double(self) -> Function {
        Function { limits: [self.limits[0], self.limits[1], Some(EXACT)], ..self }
    }
}

pub fn functions() -> Vec<Function> {
    let groups = [operators, approximate, exact_functions, half_prefixed, native, with_options];
    let functions = groups.into_iter().flat_map(|group| group());
    functions.chain(portable()).collect()
}

fn operators() -> Vec<Function> {
    vec![
        exact("x + y", |a| a.x + a.y).named("add"),
        exact("x - y", |a| a.x - a.y).named("subtract"),
        exact("x * y", |a| a.x * a.y).named("multiply"),
        // The product is exact, so it does not matter whether it is fused.
        exact("x * (T)2 + z", |a| a.x * 2.0 + a.z)
            .named("contracted")
            .within(|a| a.x.abs() < a.format.max() / 2.0),
        integer("less", "x < y", |a| (a.x < a.y).into()),
        integer("greater_or_equal", "x >= y", |a| (a.x >= a.y).into()),
        integer("equal", "x == y", |a| (a.x == a.y).into()),
        integer("unequal", "x != y", |a| (a.x != a.y).into()),
        integer("not", "!x", |a| (a.x == 0.0).into()),
    ]
}

fn approximate() -> Vec<Function> {
    vec![
        function("x / y", 1.0, 2.5, |a| a.x / a.y).named("divide").exact_for_double(),
        function("sqrt(x)", 1.5, 3.0, |a| a.x.sqrt()).exact_for_double(),
        function("rsqrt(x)", 1.0, 2.0, |a| pxfm::f_rsqrt(a.x)),
        function("cbrt(x)", 2.0, 2.0, |a| libm::cbrt(a.x)),
        function("hypot(x, y)", 2.0, 4.0, |a| pxfm::f_hypot(a.x, a.y)),
        function("exp(x)", 2.0, 3.0, |a| pxfm::f_exp(a.x)),
        function("exp2(x)", 2.0, 3.0, |a| pxfm::f_exp2(a.x)),
        function("exp10(x)", 2.0, 3.0, |a| pxfm::f_exp10(a.x)),
        function("expm1(x)", 2.0, 3.0, |a| pxfm::f_expm1(a.x)),
        function("log(x)", 2.0, 3.0, |a| pxfm::f_log(a.x)),
        function("log2(x)", 2.0, 3.0, |a| pxfm::f_log2(a.x)),
        function("log10(x)", 2.0, 3.0, |a| pxfm::f_log10(a.x)),
        function("log1p(x)", 2.0, 2.0, |a| pxfm::f_log1p(a.x)),
        function("pow(x, y)", 4.0, 16.0, |a| pxfm::f_pow(a.x, a.y)),
        function("pown(x, n)", 4.0, 16.0, |a| pxfm::f_pow(a.x, a.n.into())),
        function("powr(x, y)", 4.0, 16.0, |a| reference::powr(a.x, a.y)),
        function("rootn(x, n)", 4.0, 16.0, |a| reference::rootn(a.x, a.n)),
        function("sin(x)", 2.0, 4.0, |a| pxfm::f_sin(a.x)),
        function("cos(x)", 2.0, 4.0, |a| pxfm::f_cos(a.x)),
        function("tan(x)", 2.5, 5.0, |a| pxfm::f_tan(a.x)),
        function("sincos(x, &second)", 2.0, 4.0, |a| pxfm::f_sin(a.x)),
        function("sincos(x, &second), second", 2.0, 4.0, |a| pxfm::f_cos(a.x)).named("sincos_cos"),
        function("sinpi(x)", 2.0, 4.0, |a| reference::sinpi(a.x)),
        function("cospi(x)", 2.0, 4.0, |a| reference::cospi(a.x)),
        function("tanpi(x)", 2.0, 6.0, |a| reference::tanpi(a.x)),
        function("asin(x)", 2.0, 4.0, |a| pxfm::f_asin(a.x)),
        function("acos(x)", 2.0, 4.0, |a| pxfm::f_acos(a.x)),
        function("atan(x)", 2.0, 5.0, |a| pxfm::f_atan(a.x)),
        function("atan2(x, y)", 2.0, 6.0, |a| pxfm::f_atan2(a.x, a.y)),
        function("asinpi(x)", 2.0, 5.0, |a| pxfm::f_asinpi(a.x)),
        function("acospi(x)", 2.0, 5.0, |a| pxfm::f_acospi(a.x)),
        function("atanpi(x)", 2.0, 5.0, |a| pxfm::f_atanpi(a.x)),
        function("atan2pi(x, y)", 2.0, 6.0, |a| pxfm::f_atan2pi(a.x, a.y)),
        function("sinh(x)", 2.0, 4.0, |a| pxfm::f_sinh(a.x)),
        function("cosh(x)", 2.0, 4.0, |a| pxfm::f_cosh(a.x)),
        function("tanh(x)", 2.0, 5.0, |a| pxfm::f_tanh(a.x)),
        function("asinh(x)", 2.0, 4.0, |a| pxfm::f_asinh(a.x)),
        function("acosh(x)", 2.0, 4.0, |a| pxfm::f_acosh(a.x)),
        function("atanh(x)", 2.0, 5.0, |a| pxfm::f_atanh(a.x)),
        function("erf(x)", 4.0, 16.0, |a| pxfm::f_erf(a.x)),
        function("erfc(x)", 4.0, 16.0, |a| pxfm::f_erfc(a.x)),
        function("tgamma(x)", 4.0, 16.0, |a| pxfm::f_tgamma(a.x)),
        // OpenCL sets no limit for lgamma. This one holds away from its negative zeros.
        function("lgamma(x)", 4.0, 32.0, |a| pxfm::f_lgamma(a.x))
            .within(|a| !(-20.0..-2.0).contains(&a.x)),
        function("lgamma_r(x, &integer)", 4.0, 32.0, |a| pxfm::f_lgamma(a.x)).within(|a| a.x > 0.0),
    ]
}

fn exact_functions() -> Vec<Function> {
    vec![
        exact("ceil(x)", |a| a.x.ceil()),
        exact("floor(x)", |a| a.x.floor()),
        exact("rint(x)", |a| a.x.round_ties_even()),
        exact("round(x)", |a| a.x.round()),
        exact("trunc(x)", |a| a.x.trunc()),
        exact("fabs(x)", |a| a.x.abs()),
        exact("copysign(x, y)", |a| a.x.copysign(a.y)).within(|a| !a.y.is_nan()),
        exact("fdim(x, y)", |a| libm::fdim(a.x, a.y)),
        exact("fma(x, y, z)", reference::fma),
        // `mad` may round once or twice, which agree when the product is exact.
        exact("mad(x, (T)-1, z)", |a| a.z - a.x),
        exact("fmax(x, y)", |a| a.x.max(a.y)).of_any_zero_sign(),
        exact("fmin(x, y)", |a| a.x.min(a.y)).of_any_zero_sign(),
        exact("maxmag(x, y)", |a| reference::maxmag(a.x, a.y)).of_any_zero_sign(),
        exact("minmag(x, y)", |a| reference::minmag(a.x, a.y)).of_any_zero_sign(),
        exact("fmod(x, y)", |a| a.x % a.y),
        exact("remainder(x, y)", |a| libm::remainder(a.x, a.y)),
        exact("remquo(x, y, &integer)", |a| libm::remainder(a.x, a.y)),
        integer("remquo_quotient", "remquo(x, y, &integer), integer", |a| {
            reference::quotient_bits(a.x, a.y)
        }),
        exact("fract(x, &second)", reference::fract),
        exact("fract(x, &second), second", |a| a.x.floor()).named("fract_floor"),
        exact("modf(x, &second)", |a| libm::modf(a.x).0),
        exact("modf(x, &second), second", |a| a.x.trunc()).named("modf_integer"),
        exact("frexp(x, &integer)", |a| libm::frexp(a.x).0),
        integer("frexp_exponent", "frexp(x, &integer), integer", |a| libm::frexp(a.x).1.into()),
        exact("ldexp(x, n)", |a| libm::ldexp(a.x, a.n)),
        integer("ilogb", "ilogb(x)", |a| reference::ilogb(a.x)),
        exact("logb(x)", |a| reference::logb(a.x)),
        exact("nan((U)n)", |_| f64::NAN),
        exact("nextafter(x, y)", reference::nextafter),
        integer("lgamma_r_sign", "lgamma_r(x, &integer), integer", |a| reference::gamma_sign(a.x))
            .within(|a| a.x.is_finite()),
    ]
}

fn half_prefixed() -> Vec<Function> {
    vec![
        float_only("half_sin(x)", COARSE, |a| a.x.sin()),
        float_only("half_cos(x)", COARSE, |a| a.x.cos()),
        float_only("half_tan(x)", COARSE, |a| a.x.tan()),
        float_only("half_exp(x)", COARSE, |a| a.x.exp()),
        float_only("half_exp2(x)", COARSE, |a| a.x.exp2()),
        float_only("half_exp10(x)", COARSE, |a| pxfm::f_exp10(a.x)),
        float_only("half_log(x)", COARSE, |a| a.x.ln()),
        float_only("half_log2(x)", COARSE, |a| a.x.log2()),
        float_only("half_log10(x)", COARSE, |a| a.x.log10()),
        float_only("half_powr(x, y)", COARSE, |a| reference::powr(a.x, a.y)),
        float_only("half_divide(x, y)", COARSE, |a| a.x / a.y),
        float_only("half_recip(x)", COARSE, |a| a.x.recip()),
        float_only("half_rsqrt(x)", COARSE, |a| a.x.sqrt().recip()),
        float_only("half_sqrt(x)", COARSE, |a| a.x.sqrt()),
    ]
}

/// Operands for which Vulkan's bounds, some of them absolute, give every fast function 9 bits.
fn is_tame(a: Operands) -> bool {
    (0.5..0.875).contains(&a.x) && (0.125..16.0).contains(&a.y.abs()) && (1..8).contains(&a.n)
}

fn fast(call: &'static str, reference: Reference) -> Function {
    float_only(call, 4.0 * COARSE, reference).within(is_tame)
}

fn native() -> Vec<Function> {
    vec![
        fast("native_sin(x)", |a| a.x.sin()),
        fast("native_cos(x)", |a| a.x.cos()),
        fast("native_tan(x)", |a| a.x.tan()),
        fast("native_exp(y)", |a| a.y.exp()),
        fast("native_exp2(y)", |a| a.y.exp2()),
        fast("native_exp10(y)", |a| pxfm::f_exp10(a.y)),
        fast("native_log(x)", |a| a.x.ln()),
        fast("native_log2(x)", |a| a.x.log2()),
        fast("native_log10(x)", |a| a.x.log10()),
        fast("native_powr(x, y)", |a| a.x.powf(a.y)),
        fast("native_divide(x, y)", |a| a.x / a.y),
        fast("native_recip(y)", |a| a.y.recip()),
        fast("native_rsqrt(x)", |a| a.x.sqrt().recip()),
        fast("native_sqrt(x)", |a| a.x.sqrt()),
    ]
}

/// The functions that have another body under some option.
fn with_options() -> Vec<Function> {
    let correctly_rounded = [
        float_only("x / y", EXACT, |a| a.x / a.y).named("rounded_divide"),
        float_only("sqrt(x)", EXACT, |a| a.x.sqrt()).named("rounded_sqrt"),
    ];
    let relaxed = [
        fast("x / y", |a| a.x / a.y).named("relaxed_divide"),
        fast("sqrt(x)", |a| a.x.sqrt()).named("relaxed_sqrt"),
        fast("sin(x)", |a| a.x.sin()).named("relaxed_sin"),
        fast("cos(x)", |a| a.x.cos()).named("relaxed_cos"),
        fast("tan(x)", |a| a.x.tan()).named("relaxed_tan"),
        fast("second = sincos(x, &z), second / z", |a| a.x.tan()).named("relaxed_sincos"),
        fast("exp(y)", |a| a.y.exp()).named("relaxed_exp"),
        fast("exp2(y)", |a| a.y.exp2()).named("relaxed_exp2"),
        fast("exp10(y)", |a| pxfm::f_exp10(a.y)).named("relaxed_exp10"),
        fast("log(x)", |a| a.x.ln()).named("relaxed_log"),
        fast("log2(x)", |a| a.x.log2()).named("relaxed_log2"),
        fast("log10(x)", |a| a.x.log10()).named("relaxed_log10"),
        fast("pow(x, y)", |a| a.x.powf(a.y)).named("relaxed_pow"),
        fast("pown(y, n)", |a| a.y.powi(a.n)).named("relaxed_pown"),
        fast("rootn(x, n)", |a| reference::rootn(a.x, a.n)).named("relaxed_rootn"),
    ];
    let with = |options| move |function| Function { options, ..function };
    let correctly_rounded = correctly_rounded.map(with("-cl-fp32-correctly-rounded-divide-sqrt"));
    [correctly_rounded.as_slice(), &relaxed.map(with("-cl-fast-relaxed-math"))].concat()
}

/// The software that stands in for what a probe may find in the hardware.
fn portable() -> Vec<Function> {
    let functions = [
        function("x / y", 1.0, 2.5, |a| a.x / a.y).named("portable_divide").exact_for_double(),
        function("sqrt(x)", 1.5, 3.0, |a| a.x.sqrt()).named("portable_sqrt").exact_for_double(),
        exact("x * y", |a| a.x * a.y).named("portable_multiply"),
        exact("fma(x, y, z)", reference::fma).named("portable_fma"),
        function("exp(x)", 2.0, 3.0, |a| pxfm::f_exp(a.x)).named("portable_exp"),
        function("sinh(x)", 2.0, 4.0, |a| pxfm::f_sinh(a.x)).named("portable_sinh"),
        exact("fmod(x, y)", |a| a.x % a.y).named("portable_fmod"),
        exact("ldexp(x, n)", |a| libm::ldexp(a.x, a.n)).named("portable_ldexp"),
        function("log(x)", 2.0, 3.0, |a| pxfm::f_log(a.x)).named("portable_log"),
        function("powr(x, y)", 4.0, 16.0, |a| reference::powr(a.x, a.y)).named("portable_powr"),
        function("tan(x)", 2.5, 5.0, |a| pxfm::f_tan(a.x)).named("portable_tan"),
    ];
    functions.map(|function| Function { portable: true, ..function }).to_vec()
}
