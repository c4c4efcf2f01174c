// Powers, as exp(y log x). The exponential multiplies the logarithm's relative error by up to 88
// for floats and 709 for doubles, so the logarithm and the product are wide.

// u^3 / 12 + u^5 / 80 + ..., which is at most a hundredth of u.
#pragma for float
T2 __atanh_tail(T u) {
    T square = u * u;
    return (T2)(u * square * mad(__atanh_polynomial(square), square, TWELFTH), 0);
}

#pragma for double
T2 __atanh_tail(T u) {
    T2 square = __wide_product((T2)(u, 0), u);
    T2 cube = __wide_product(square, u);
    T2 factor = __ordered_sum(TWELFTH, mad(__atanh_polynomial(square.x), square.x, TWELFTH_LOW));
    T2 tail = __wide_product(cube, factor.x);
    return (T2)(tail.x, mad(cube.x, factor.y, tail.y));
}

// log(x) as a wide number, from log(1 + f) = 2 atanh(u / 2) with u = 2 f / (2 + f). If the
// logarithm is not finite, only the high part has a meaning.
#pragma for float double
T2 __log_wide(T x) {
    T e;
    T f = __reduce_log(x, &e);
    T reciprocal = __rough_reciprocal(2 + f);
    T u = IS_FLOAT ? 2 * f * reciprocal : __quotient(2 * f, 2 + f);
    // The error of u, times the slope of the logarithm.
    T u_error = __fused_mad(-u, f, 2 * (f - u)) * reciprocal;
    T low = mad(e, LN2_TAIL, mad(0.25f * u * u, u_error, u_error));

    T2 tail = __atanh_tail(u);
    T2 head = __ordered_sum(e * LN2_HEAD, u);
    T2 sum = __ordered_sum(head.x, tail.x);
    sum = __ordered_sum(sum.x, sum.y + (head.y + (IS_FLOAT ? low : low + tail.y)));
    return (T2)(fabs(e) < INFINITY ? sum.x : e, sum.y);
}

// Its special cases are those of y log x.
#pragma for float double
T powr(T x, T y) {
    if (IS_RELAXED)
        return native_powr((float)x, (float)y);
    return __exp_wide(__wide_product(__log_wide(x), __unflushable(y)), 1);
}

#pragma for float double
T pow(T x, T y) {
    // This is the commonest power, and mostly a constant that leaves only the product.
    if (y == 2)
        return __oclc_multiply(x, x);
    T result = powr(fabs(x), y);
    if ((as_I(x) >= 0) & (result == result))
        return result;

    // Infinity counts as an even integer.
    T power = __unflushable(y);
    bool whole = trunc(power) == power, even = 2 * trunc(0.5f * power) == power;
    bool one = (x == 1) | (power == 0) | ((x == -1) & even);
    T signed_result = whole & !even ? -result : result;
    T real_result = whole | !__is_ordinary(x) ? signed_result : NAN;
    return one ? 1 : real_result;
}

// |x|^y for a wide y, with the sign of x if n is odd.
#pragma for float double
T __signed_power(T x, T2 y, int n) {
    T result;
    if (IS_RELAXED) {
        result = native_powr((float)fabs(x), (float)y.x);
    } else {
        T2 logarithm = __log_wide(fabs(x));
        T2 exponent = __wide_product(logarithm, y.x);
        result = __exp_wide((T2)(exponent.x, mad(logarithm.x, y.y, exponent.y)), 1);
    }
    return n & 1 ? __flip_sign(result, as_U(x)) : result;
}

#pragma for float double
T pown(T x, int n) {
    if (n == 2)
        return __oclc_multiply(x, x);
    // A float cannot hold every n, but it holds both of these parts.
    T2 y = IS_FLOAT ? __ordered_sum((T)(n & ~255), (T)(n & 255)) : (T2)(n, 0);
    return n == 0 ? 1 : __signed_power(x, y, n);
}

#pragma for float double
T rootn(T x, int n) {
    T reciprocal = __reciprocal((T)n);
    T2 y = (T2)(reciprocal, __fused_mad(-reciprocal, (T)n, 1) * reciprocal);
    bool negative = as_U(x) > SIGN_BIT;
    return n == 0 || (negative && (n & 1) == 0) ? NAN : __signed_power(x, y, n);
}
