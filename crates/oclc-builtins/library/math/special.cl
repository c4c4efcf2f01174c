// The error and gamma functions.

#pragma for float double
T erf(T x) {
    T square = x * x;
    if (!(square > 1))
        return __oclc_multiply(x, __erf_polynomial(square));
    // From the cap on, the result rounds to 1.
    T logarithm = __erf_tail_polynomial(fmin(fabs(x), (T)(IS_FLOAT ? 4 : 6)) - 2);
    // The device's exp2 may be off by 3 + 2 |logarithm| ULP, of a term that is under a sixth.
    return copysign(1 - (IS_FLOAT ? __ir_exp2((float)logarithm) : exp2(logarithm)), x);
}

#pragma for float double
T erfc(T x) {
    // From the cap on, the result underflows.
    T a = fabs(__limit(x, IS_FLOAT ? 10.25f : 28));
    T factor = __quotient(__erfc_polynomial(__quotient(a - 3, a + 3)), a + 3);
    T result = __exp_wide(__wide_product((T2)(a, 0), -a), factor);
    return a < 0.25f * T_EPSILON ? 1 : x < 0 ? 2 - result : result;
}

// From here on, gamma comes from Stirling's formula and its reflection. The products below it
// give every factorial that the type can hold exactly.
#define STIRLING_START BY_SIZE(16, 24)

// The product of first, first + 1 and so on, while they are under `end`.
#pragma for float double
T __rising_product(T first, T end) {
    T product = 1;
    for (T factor = first; factor < end; factor += 1)
        product *= factor;
    return product;
}

// Whether gamma has a pole at x, or x is minus infinity.
#pragma for float double
bool __is_gamma_pole(T x) { return x <= 0 && floor(x) == x; }

// gamma(x) for |x| from STIRLING_START on.
#pragma for float double
T __gamma_of_large(T x) {
    // From the cap on, the result overflows or underflows.
    T a = fabs(__limit(x, 200));
    T2 power = __wide_product(__log_wide(a), a - 0.5f);
    T2 exponent = __ordered_sum(power.x, -a);
    exponent.y += power.y;
    T factor = __stirling_polynomial(__reciprocal(a));
    if (x < 0) {
        // gamma(-a) = pi / (a sin(-pi a) gamma(a)).
        exponent = -exponent;
        factor = __quotient(2 * HALF_PI, a * sinpi(x) * factor);
    }
    return copysign(__exp_wide(exponent, fabs(factor)), factor);
}

#pragma for float double
T tgamma(T x) {
    T n = rint(x);
    if (!__is_between(fabs(x), 0.25f * T_EPSILON, STIRLING_START) | ((x < 0) & (x == n))) {
        if (fabs(x) < 1)
            return __oclc_divide((T)1, x);
        return __is_gamma_pole(x) ? NAN : __gamma_of_large(x);
    }
    // gamma(x) is gamma(1 + r) times the factors from 1 + r up to x - 1, or divided by those from
    // x up to r. Each is exact.
    T r = x - n;
    bool above = n > 0;
    T product = __rising_product(above ? 1 + r : x, above ? x : r + 0.5f);
    T reciprocal = mad(r, __gamma_polynomial(r), (T)1);
    return __quotient(above ? product : 1, above ? reciprocal : product * reciprocal);
}

// lgamma(x) for a positive x. Both of its ranges use the one logarithm.
#pragma for float double
T __lgamma_of_positive(T x) {
    // gamma(x) is gamma(2 + r) times the factors from 2 + r up to x - 1, or divided by those from
    // x up to 1 + r.
    bool large = !__is_below(x, 8);
    T n = rint(x);
    T r = x - n;
    T product = x;
    if (!large & (n > 1))
        product = __rising_product(2 + r, x);
    else if ((n == 0) & (x > TINY))
        product = mad(x, x, x);
    T logarithm = log(product);
    if (!large)
        return mad(r, __lgamma_polynomial(r), n > 1 ? logarithm : -logarithm);

    // Stirling's series.
    T t = __capped_reciprocal(x);
    T series = mad(t, __lgamma_tail_polynomial(t * t), LOG_SQRT_TWO_PI - 0.5f);
    return mad(x - 0.5f, logarithm - 1, series);
}

#pragma for float double
T lgamma(T x) {
    T result = __lgamma_of_positive(fabs(x));
    if (!(x < -0.25f * T_EPSILON))
        return result;
    return floor(x) == x ? INFINITY : -log(fabs(x * sinpi(x)) * ONE_OVER_PI) - result;
}

#pragma for float double
T lgamma_r(T x, SPACE int *sign) {
    // Gamma is negative between each odd negative integer and the next integer up.
    T half_floor = 0.5f * floor(x);
    bool negative = half_floor < 0 && trunc(half_floor) != half_floor;
    *sign = __is_gamma_pole(__unflushable(x)) ? 0 : negative ? -1 : 1;
    return lgamma(x);
}
