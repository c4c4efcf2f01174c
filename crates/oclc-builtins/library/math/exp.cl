// Exponentials and the hyperbolic functions.
//
// All write the argument as k ln 2 + r with |r| <= ln 2 / 2, so that exp is 2^k times a polynomial
// in r. Vulkan's own exp2 may be off by 3 + 2 |x| ULP, which is over OpenCL's limit for any x, so
// it serves only where a probe has found it better. Then k need not be an integer.

#define HAS_ACCURATE_EXP2 BY_SIZE((__has_feature_accurate_exp2() && HAS_FUSED_FMA), 0)

// Unlike `clamp`, this keeps a NaN.
#pragma for float double
T __limit(T x, T limit) { return fabs(x) > limit ? copysign(limit, x) : x; }

// Rounds x times `factor` to an integer, which it gives in both types.
#pragma for float double
T __nearest_multiple(T x, T factor, int *integer) {
    T sum = mad(x, factor, ROUNDER);
    *integer = (uint)as_U(sum) - (uint)as_U(ROUNDER);
    return sum - ROUNDER;
}

// Gives r.
#pragma for float double
T __reduce_exp(T x, T k) { return mad(k, -LN2_TAIL, mad(k, -LN2_HEAD, x)); }

#pragma for float double
T __exp_reduced(T r) { return mad(mad(__exp_polynomial(r), r, (T)1), r, (T)1); }

// x 2^k for a positive x that is not far from 1. If k is huge, x and its integer may be anything.
#pragma for float double
T __scale_exp(T x, T k, int integer) {
    if (__is_below(k, EXPONENT_BIAS - 16))
        return x * __power_of_two(integer);
    if (fabs(k) > 1.5f * EXPONENT_BIAS)
        return k < 0 ? 0 : INFINITY;
    int first = integer >> 1;
    return __oclc_multiply(x * __power_of_two(first), __power_of_two(integer - first));
}

// factor exp(x) for a wide x and a positive factor. Only the product can overflow or underflow.
#pragma for float double
T __exp_wide(T2 x, T factor) {
    int integer;
    T k = __nearest_multiple(x.x, LOG2_E, &integer);
    // Without `fma`, a product of zero and a huge number leaves NaN in the low part.
    T r = __reduce_exp(x.x, k) + (HAS_FUSED_FMA || x.y == x.y ? x.y : 0);
    return __scale_exp(factor * __exp_reduced(r), k, integer);
}

// 2^k exp(r) by the device's instruction, where r is as small as the rounding error of k.
#pragma for float double
T __exp_by_device(T k, T r) {
    T power = __ir_exp2(k);
    return fabs(k) < 128 ? mad(power, r, power) : power;
}

#pragma for float double
T exp(T x) {
    if (IS_RELAXED && __has_feature_relaxed_exp())
        return native_exp((float)x);
    if (HAS_ACCURATE_EXP2)
        return __exp_by_device(x * LOG2_E, __reduce_exp(x, x * LOG2_E));
    int integer;
    T k = __nearest_multiple(x, LOG2_E, &integer);
    return __scale_exp(__exp_reduced(__reduce_exp(x, k)), k, integer);
}

#pragma for float double
T exp2(T x) {
    if (IS_RELAXED || HAS_ACCURATE_EXP2)
        return __ir_exp2((float)x);
    int integer;
    T k = __nearest_multiple(x, 1, &integer);
    return __scale_exp(__exp_reduced((x - k) * LN2), k, integer);
}

#pragma for float double
T exp10(T x) {
    if (IS_RELAXED)
        return native_exp10((float)x);
    int integer;
    T k = HAS_ACCURATE_EXP2 ? x * LOG2_10 : __nearest_multiple(x, LOG2_10, &integer);
    T r = mad(k, -LOG10_2_TAIL, mad(k, -LOG10_2_HEAD, x)) * LN10;
    return HAS_ACCURATE_EXP2 ? __exp_by_device(k, r) : __scale_exp(__exp_reduced(r), k, integer);
}

#pragma for float double
T expm1(T x) {
    // The result is -1 at the lower bound, and overflows at the upper one.
    T bounded = fmin(fmax(x, -(MANTISSA_BITS + 3) * LN2), (EXPONENT_BIAS + 1.25f) * LN2);
    int integer;
    T r = __reduce_exp(bounded, __nearest_multiple(bounded, LOG2_E, &integer));
    // Half of the result is 2^(k-1) (r + tail) + 2^(k-1) - 1/2, in which no term overflows early.
    T scale = __power_of_two(integer - 1);
    T tail = r * r * __exp_polynomial(r);
    T result = 2 * mad(scale, tail, mad(scale, r, scale - 0.5f));
    return fabs(x) >= 0.25f * T_EPSILON ? result : x;
}

// (exp(x) + sign exp(-x)) / 2 for a positive x.
#pragma for float double
T __exp_mean(T x, T sign) {
    if (HAS_ACCURATE_EXP2 && x < 87) {
        T k = x * LOG2_E;
        T power = __ir_exp2(k);
        return 0.5f * (power + mad(power, __reduce_exp(x, k), sign / power));
    }
    int integer;
    T k = __nearest_multiple(x, LOG2_E, &integer);
    T rising = __scale_exp(__exp_reduced(__reduce_exp(x, k)), k, integer - 1);
    return mad(0.25f * sign, __capped_reciprocal(rising), rising);
}

#pragma for float double
T cosh(T x) { return __exp_mean(fabs(x), 1); }

#pragma for float double
T sinh(T x) {
    T square = x * x;
    if (__is_below(x, 1))
        return square == 0 ? x : mad(x * square, __sinh_polynomial(square), x);
    return copysign(__exp_mean(fabs(x), -1), x);
}

#pragma for float double
T tanh(T x) {
    T square = x * x;
    if (!(square >= 0.390625f))
        return square == 0 ? x : mad(x * square, __tanh_polynomial(square), x);
    // From 20 on, the result rounds to 1.
    T rising = exp2(fmin(fabs(x), (T)20) * (2 * LOG2_E));
    return copysign(mad(__reciprocal(rising + 1), (T)-2, (T)1), x);
}
