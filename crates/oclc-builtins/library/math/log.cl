// Logarithms and the inverse hyperbolic functions.
//
// All write the argument as 2^e (1 + f) with 1 + f between sqrt(1/2) and sqrt(2). Vulkan's own log2
// bounds only the absolute error near 1.

// The e of a positive normal number.
#pragma for float double
int __log_exponent(T x) { return (int)(__high_word(x) - __high_word(SQRT_HALF)) >> EXPONENT_SHIFT; }

// The logarithm of what is not positive and finite.
#pragma for float double
T __log_of_special(T x) { return as_U(x) << 1 == 0 ? -INFINITY : x > 0 ? x : NAN; }

// Gives f and e. Where the logarithm is infinite or NaN, so is e, while f stays finite.
#pragma for float double
T __reduce_log(T x, T *e) {
    int exponent = __log_exponent(x);
    T scaled = __add_exponent(x, -exponent);
    *e = exponent;
    if (!__is_between(x, MIN_NORMAL, INFINITY)) {
        // The subtraction shifts a subnormal's leading bit into place.
        T magnified = as_T(as_U(x) | ONE_BITS) - 1;
        exponent = __log_exponent(magnified);
        scaled = __add_exponent(magnified, -exponent);
        bool subnormal = as_U(x) - 1 < MIN_NORMAL_BITS;
        *e = subnormal ? exponent + 1 - EXPONENT_BIAS : __log_of_special(x);
    }
    return scaled - 1;
}

// log(1 + f) - f.
#pragma for float
T __log_tail(T f) { return f * f * __log_polynomial(f); }

// A polynomial in f would need 20 terms. With u = 2 f / (2 + f), which is f - u f / 2, the
// logarithm is 2 atanh(u / 2).
#pragma for double
T __log_tail(T f) {
    T u = __quotient(2 * f, 2 + f);
    T square = u * u;
    return u * mad(mad(__atanh_polynomial(square), square, TWELFTH), square, -0.5f * f);
}

// e log(2) + log(1 + f). As a float, log(2) happens to be very nearly exact.
#pragma for float
T __log_reduced(T e, T f) { return mad(e, LN2, mad(f * __log_polynomial(f), f, f)); }

#pragma for double
T __log_reduced(T e, T f) { return mad(e, LN2_HEAD, f + mad(e, LN2_TAIL, __log_tail(f))); }

#pragma for float double
T log(T x) {
    if (IS_RELAXED)
        return native_log((float)x);
    T e;
    T f = __reduce_log(x, &e);
    return __log_reduced(e, f);
}

#pragma for float double
T log2(T x) {
    if (IS_RELAXED)
        return native_log2((float)x);
    T e;
    T f = __reduce_log(x, &e);
    return e + mad(f, LOG2_E, __log_tail(f) * LOG2_E);
}

#pragma for float double
T log10(T x) {
    if (IS_RELAXED)
        return native_log10((float)x);
    T e;
    T f = __reduce_log(x, &e);
    return mad(e, LOG10_2_HEAD, mad(f, LOG10_E, mad(e, LOG10_2_TAIL, __log_tail(f) * LOG10_E)));
}

// log(2^doublings (1 + x)).
#pragma for float double
T __log1p_doubled(T x, int doublings) {
    T sum = 1 + x;
    if (!__is_between(sum, MIN_NORMAL, INFINITY))
        return __log_of_special(sum);
    int exponent = __log_exponent(sum);
    // f is x 2^-e + (2^-e - 1), which keeps what the sum lost. 2^-e alone might be subnormal.
    T f = __add_exponent(x, -exponent) + mad(__power_of_two(2 - exponent), (T)0.25f, (T)-1);
    return __log_reduced((T)(exponent + doublings), f);
}

#pragma for float double
T log1p(T x) {
    return NEEDS_SOFT_SUBNORMALS && fabs(x) < TINY ? x : copysign(__log1p_doubled(x, 0), x);
}

// From here on, asinh(x) and acosh(x) are log(2 x) to the last bit.
#define HYPERBOLIC_LIMIT 0x1p28f

#pragma for float double
T asinh(T x) {
    T a = fabs(x);
    bool large = !__is_below(a, HYPERBOLIC_LIMIT);
    // a + sqrt(a^2 + 1) - 1, without the cancellation.
    T excess = mad(a * a, __reciprocal(1 + __close_sqrt(mad(a, a, (T)1))), a);
    T result = __log1p_doubled(large ? a - 1 : excess, large);
    return NEEDS_SOFT_SUBNORMALS && a < T_EPSILON ? x : copysign(result, x);
}

#pragma for float double
T acosh(T x) {
    bool large = !__is_below(x, HYPERBOLIC_LIMIT);
    T above_one = x - 1;
    T excess = above_one + __close_sqrt(mad(above_one, above_one, 2 * above_one));
    T result = __log1p_doubled(large ? above_one : excess, large);
    return x < 1 ? NAN : result;
}

#pragma for float double
T atanh(T x) {
    T a = fabs(x);
    if (!__is_between(a, T_EPSILON, 1))
        return a < 1 ? x : a == 1 ? x * INFINITY : NAN;
    return copysign(0.5f * __log1p_doubled(__quotient(2 * a, 1 - a), 0), x);
}
