// The error and gamma functions.

#pragma for float double
T erf(T x) {
    T square = x * x;
    if (!(square > 1))
        return x * __erf_polynomial(square);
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
#define STIRLING_START (IS_FLOAT ? 16 : 24)

// Writes a small x as n + r with |r| <= 1/2. Then gamma(x) is gamma(1 + r) times `product` if
// x > 1/2, and divided by it otherwise. Returns 1 / gamma(1 + r) - 1.
#pragma for float double
T __reduce_gamma(T x, T *product) {
    T n = rint(x);
    T r = x - n;
    // The factors run from x - 1 down to 1 + r, or from x up to r. Each is exact.
    T step = n > 0 ? -1 : 1;
    T factor = n > 0 ? x - 1 : x;
    *product = 1;
    for (int count = (int)fabs(n - 1); count > 0; count--) {
        *product *= factor;
        factor += step;
    }
    return r * __gamma_polynomial(r);
}

// Whether gamma has a pole at x, or x is minus infinity.
#pragma for float double
bool __is_gamma_pole(T x) { return x <= 0 && floor(x) == x; }

#pragma for float double
T tgamma(T x) {
    if (__is_gamma_pole(x))
        return x == 0 ? copysign((T)INFINITY, x) : NAN;
    if (fabs(x) < STIRLING_START) {
        T product;
        T reciprocal = 1 + __reduce_gamma(x, &product);
        if (x > 0.5f)
            return __quotient(product, reciprocal);
        return __oclc_divide((T)1, product * reciprocal);
    }

    // From the cap on, the result overflows or underflows.
    T a = fabs(__limit(x, 200));
    T2 power = __wide_product(__log_wide(a), a - 0.5f);
    T2 exponent = __ordered_sum(power.x, -a);
    exponent.y += power.y;
    T factor = __stirling_polynomial(__quotient((T)1, a));
    if (x < 0) {
        // gamma(-a) = pi / (a sin(-pi a) gamma(a)).
        exponent = -exponent;
        factor = __quotient(2 * HALF_PI, a * sinpi(x) * factor);
    }
    return __exp_wide(exponent, factor);
}

#pragma for float double
T lgamma(T x) {
    T a = fabs(x);
    if (__is_gamma_pole(x) || a == INFINITY)
        return INFINITY;
    if (a < STIRLING_START) {
        T product;
        T excess = __reduce_gamma(x, &product);
        T logarithm = log(fabs(product));
        return (x > 0.5f ? logarithm : -logarithm) - log1p(excess);
    }

    T factor = __stirling_polynomial(__quotient((T)1, fmin(a, (T)0x1p60f)));
    if (x < 0)
        factor *= fabs(a * sinpi(x)) * ONE_OVER_PI;
    T result = mad(a - 0.5f, log(a) - 1, log(factor) - 0.5f);
    return x < 0 ? -result : result;
}

#pragma for float double
T lgamma_r(T x, SPACE int *sign) {
    // Gamma is negative between each odd negative integer and the next integer up.
    T half_floor = 0.5f * floor(x);
    bool negative = half_floor < 0 && trunc(half_floor) != half_floor;
    *sign = __is_gamma_pole(__unflushable(x)) ? 0 : negative ? -1 : 1;
    return lgamma(x);
}
