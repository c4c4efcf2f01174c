// Exponentials and the hyperbolic functions.
//
// All write the argument as k ln 2 + r with |r| <= ln 2 / 2, so that exp is 2^k times a polynomial
// in r. Vulkan's own exp2 may be off by 3 + 2 |x| ULP, which is over OpenCL's limit for any x.

// Beyond this every result has overflowed or underflowed, and `__scale` still reaches it.
#define EXP_LIMIT (1.25f * EXPONENT_BIAS)

// Unlike `clamp`, this keeps a NaN.
#pragma for float double
T __limit(T x, T limit) { return fabs(x) > limit ? copysign(limit, x) : x; }

// Rounds x times `factor` to an integer, which it gives in both types.
#pragma for float double
T __nearest_multiple(T x, T factor, int *integer) {
    T sum = mad(x, factor, ROUNDER);
    *integer = (int)(as_U(sum) - as_U(ROUNDER));
    return sum - ROUNDER;
}

// Gives r and k.
#pragma for float double
T __reduce_exp(T x, int *k) {
    x = __limit(x, EXP_LIMIT);
    T multiple = __nearest_multiple(x, LOG2_E, k);
    return mad(multiple, -LN2_TAIL, mad(multiple, -LN2_HEAD, x));
}

#pragma for float double
T __exp_reduced(T r) { return mad(mad(__exp_polynomial(r), r, (T)1), r, (T)1); }

// factor exp(x) for a wide x. Only the product can overflow or underflow.
#pragma for float double
T __exp_wide(T2 x, T factor) {
    int k;
    T r = __reduce_exp(x.x, &k);
    // A huge number or factor may leave a low part that is huge itself, or NaN.
    r += fabs(x.y) < 1 ? x.y : 0;
    return __scale(factor * __exp_reduced(r), k);
}

#pragma for float double
T exp(T x) {
    if (IS_RELAXED)
        return native_exp((float)x);
    int k;
    T r = __reduce_exp(x, &k);
    return __scale(__exp_reduced(r), k);
}

#pragma for float double
T exp2(T x) {
    if (IS_RELAXED)
        return native_exp2((float)x);
    int k;
    x = __limit(x, EXP_LIMIT);
    T fraction = x - __nearest_multiple(x, 1, &k);
    return __scale(__exp_reduced(fraction * LN2), k);
}

#pragma for float double
T exp10(T x) {
    if (IS_RELAXED)
        return native_exp10((float)x);
    int k;
    x = __limit(x, 0.375f * EXP_LIMIT);
    T multiple = __nearest_multiple(x, LOG2_10, &k);
    T rest = mad(multiple, -LOG10_2_TAIL, mad(multiple, -LOG10_2_HEAD, x));
    return __scale(__exp_reduced(rest * LN10), k);
}

#pragma for float double
T expm1(T x) {
    int k;
    T r = __reduce_exp(x, &k);
    // Half of the result is 2^(k-1) (r + tail) + 2^(k-1) - 1/2, in which no term overflows early.
    T scale = __power_of_two(clamp(k - 1, -MANTISSA_BITS - 4, EXPONENT_BIAS));
    T tail = r * r * __exp_polynomial(r);
    T result = mad(scale, tail, mad(scale, r, scale - 0.5f));
    result *= k > EXPONENT_BIAS + 1 ? INFINITY : 2;
    return fabs(x) < 0.25f * T_EPSILON ? x : result;
}

// (exp(x) + sign exp(-x)) / 2 for a positive x.
#pragma for float double
T __exp_mean(T x, T sign) {
    int k;
    T r = __reduce_exp(x, &k);
    T rising = __scale(__exp_reduced(r), k - 1);
    // The cap keeps the divisor in range, where the quotient is negligible anyway.
    return rising + __quotient(0.25f * sign, fmin(rising, (T)0x1p60f));
}

#pragma for float double
T cosh(T x) { return __exp_mean(fabs(x), 1); }

#pragma for float double
T sinh(T x) {
    T square = x * x;
    if (square < 1)
        return square == 0 ? x : mad(x * square, __sinh_polynomial(square), x);
    return copysign(__exp_mean(fabs(x), -1), x);
}

#pragma for float double
T tanh(T x) {
    // From 20 on, the result rounds to 1.
    T rising = expm1(2 * fabs(__limit(x, 20)));
    T result = rising > 4 / T_EPSILON ? 1 : __quotient(rising, rising + 2);
    return fabs(x) < T_EPSILON ? x : copysign(result, x);
}
