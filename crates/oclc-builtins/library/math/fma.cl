// Sums and products without their rounding errors, and `fma` from those where the device has none.
//
// A "wide" number is a T2 that stands for the sum of its lanes, the second much the smaller.

#define HAS_FUSED_FMA BY_SIZE(__has_feature_fused_fma32(), __has_feature_fused_fma64())

// x rounded to half of its bits. What is left fits in half of the bits too.
#pragma for float double
T __upper_half(T x) {
    U unit = (U)1 << (MANTISSA_BITS / 2 + 1);
    return as_T((as_U(x) + (unit >> 1)) & -unit);
}

// a b + c from the exact product (Dekker, "A floating-point technique for extending the available
// precision"). The result is rounded once where c cancels the rounded product exactly, and at most
// twice elsewhere. The product must be far from overflow and underflow.
#pragma for float double
T __fused_mad(T a, T b, T c) {
    if (HAS_FUSED_FMA)
        return __ir_fma(a, b, c);
    T a_high = __upper_half(a), a_low = a - a_high;
    T b_high = __upper_half(b), b_low = b - b_high;
    T product = a * b;
    T error = mad(a_high, b_high, -product);
    error = mad(a_high, b_low, error);
    error = mad(a_low, b_high, error);
    return (product + c) + mad(a_low, b_low, error);
}

// The product of a wide number and a plain one.
#pragma for float double
T2 __wide_product(T2 a, T b) {
    T product = a.x * b;
    return (T2)(product, mad(a.y, b, __fused_mad(a.x, b, -product)));
}

// The exact sum, where `larger` is zero or has at least the exponent of `smaller`.
#pragma for float double
T2 __ordered_sum(T larger, T smaller) {
    T sum = larger + smaller;
    return (T2)(sum, smaller - (sum - larger));
}

// The exact sum of any two numbers (Knuth's two-sum).
#pragma for float double
T2 __exact_sum(T a, T b) {
    T sum = a + b;
    T b_part = sum - a;
    return (T2)(sum, (a - (sum - b_part)) + (b - b_part));
}

// a + b, rounded to the neighbour with an odd last bit if it is inexact. A second rounding to
// fewer bits then gives what a single one would.
#pragma for float double
T __odd_sum(T a, T b) {
    T2 sum = __exact_sum(a, b);
    U towards_zero = as_U(sum.x) - ((as_U(sum.x) ^ as_U(sum.y)) >> (T_BITS - 1));
    return fabs(sum.y) > 0 ? as_T(towards_zero | 1) : sum.x;
}

// Two numbers whose sum rounds like a b + c, barring overflow and underflow (Boldo and Melquiond,
// "Emulation of FMA and correctly rounded sums").
#pragma for float double
T2 __fma_terms(T a, T b, T c) {
    T product = a * b;
    T2 sum = __exact_sum(product, c);
    return (T2)(sum.x, __odd_sum(sum.y, __fused_mad(a, b, -product)));
}

// `fma` for any operands, computed on their significands.
#pragma for float double
__attribute__((noinline)) T __fma_scaled(T a, T b, T c) {
    int a_exponent, b_exponent, c_exponent;
    T a_part = __significand(a, &a_exponent);
    T b_part = __significand(b, &b_exponent);
    T c_part = __significand(c, &c_exponent);
    T product = a_part * b_part;
    if (product == 0 && c_part != 0)
        return c;
    if (!__is_ordinary(product) || !(fabs(c_part) < 2))
        return product + c_part;

    int exponent = a_exponent + b_exponent;
    int shift = c_part == 0 ? 0 : c_exponent - exponent;
    if (shift > MANTISSA_BITS + 3)
        return c;
    // Below the product's last bit only the sign of c matters.
    c_part *= __power_of_two(max(shift, -2 * MANTISSA_BITS - 3));
    T2 terms = __fma_terms(a_part, b_part, c_part);
    T2 sum = __exact_sum(terms.x, terms.y);
    return __scale_exactly(sum.x, sum.y, exponent);
}

#pragma for float double
T fma(T a, T b, T c) {
    if (HAS_FUSED_FMA) {
        if (NEEDS_SOFT_SUBNORMALS && !(fabs(a * b) > TINY))
            return __fma_scaled(a, b, c);
        return __ir_fma(a, b, __unflushable(c));
    }
    if (__FAST_RELAXED_MATH)
        return mad(a, b, c);
    T2 terms = __fma_terms(a, b, __unflushable(c));
    T result = terms.x + terms.y;
    // With factors and a result above this, no term that matters underflows. Overflow leaves NaN.
    T least = fmin(fmin(fabs(a), fabs(b)), fabs(result));
    if (least > __power_of_two(-EXPONENT_BIAS / 4) && fabs(result) < INFINITY)
        return result;
    return __fma_scaled(a, b, c);
}

// The product of two halves is exact in a float.
#pragma for half
T fma(T a, T b, T c) { return (T)__odd_sum((float)a * (float)b, (float)c); }
