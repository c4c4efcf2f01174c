// Logarithms and the inverse hyperbolic functions.
//
// All write the argument as 2^e (1 + f) with 1 + f between sqrt(1/2) and sqrt(2). Vulkan's own log2
// bounds only the absolute error near 1.

// Gives f and e. Where the logarithm is infinite or NaN, so is e, while f stays finite.
#pragma for float double
T __reduce_log(T x, T *e) {
    U bits = as_U(x);
    T offset = 0;
    if (bits - MIN_NORMAL_BITS >= INFINITY_BITS - MIN_NORMAL_BITS) {
        offset = bits == INFINITY_BITS ? INFINITY : NAN;
        offset = bits < MIN_NORMAL_BITS ? 1 - EXPONENT_BIAS : offset;
        offset = bits << 1 == 0 ? -INFINITY : offset;
        // The subtraction shifts a subnormal's leading bit into place.
        bits = as_U(as_T(bits | ONE_BITS) - 1);
    }
    I exponent = (I)(bits - as_U(SQRT_HALF)) >> MANTISSA_BITS;
    *e = offset + (int)exponent;
    return as_T(bits - ((U)exponent << MANTISSA_BITS)) - 1;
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

#pragma for float double
T log(T x) {
    if (IS_RELAXED)
        return native_log((float)x);
    T e;
    T f = __reduce_log(x, &e);
    return mad(e, LN2_HEAD, f + mad(e, LN2_TAIL, __log_tail(f)));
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
T __log1p_doubled(T x, T doublings) {
    T sum = 1 + x;
    T e;
    T f = __reduce_log(sum, &e);
    // What the sum lost changes the logarithm by lost / sum, of which a few bits suffice.
    T correction = (float)(x - (sum - 1)) / (float)sum;
    if (e == 0)
        f = x;
    if (e == 0 || !(fabs(e) <= MANTISSA_BITS))
        correction = 0;
    e += doublings;
    return mad(e, LN2_HEAD, f + (__log_tail(f) + mad(e, LN2_TAIL, correction)));
}

#pragma for float double
T log1p(T x) { return fabs(x) < 0.25f * T_EPSILON ? x : __log1p_doubled(x, 0); }

// From here on, asinh(x) and acosh(x) are log(2 (1 + x)) to the last bit.
#define HYPERBOLIC_LIMIT (4 / T_EPSILON)

#pragma for float double
T asinh(T x) {
    T a = fabs(x);
    bool large = a > HYPERBOLIC_LIMIT;
    // a + sqrt(a^2 + 1) - 1, without the cancellation.
    T excess = mad(a, __quotient(a, 1 + sqrt(mad(a, a, (T)1))), a);
    T result = __log1p_doubled(large ? a : excess, large ? 1 : 0);
    return a < T_EPSILON ? x : copysign(result, x);
}

#pragma for float double
T acosh(T x) {
    bool large = x > HYPERBOLIC_LIMIT;
    T above_one = x - 1;
    T excess = above_one + sqrt(mad(above_one, above_one, 2 * above_one));
    return x < 1 ? NAN : __log1p_doubled(large ? x : excess, large ? 1 : 0);
}

#pragma for float double
T atanh(T x) {
    T a = fabs(x);
    T result = 0.5f * __log1p_doubled(__quotient(2 * a, 1 - a), 0);
    if (a >= 1)
        result = a == 1 ? INFINITY : NAN;
    return a < T_EPSILON ? x : copysign(result, x);
}
