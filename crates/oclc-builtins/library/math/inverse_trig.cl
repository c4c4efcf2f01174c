// The inverse trigonometric functions.
//
// Each finds a whole number of quarter turns and a small angle in radians. The two are added in the
// unit of the result, so that asinpi(1) and the like are exact. `quarter` and `radian` are the
// sizes of a quarter turn and of a radian in that unit.

// asin(a) for a in [0, 1/2], and half of acos(a) for a in (1/2, 1], as asin(sqrt((1 - a) / 2)).
#pragma for float double
T __asin_reduced(T a) {
    bool large = a > 0.5f;
    T rest = mad(a, (T)-0.5f, (T)0.5f);
    T root = __close_sqrt(rest);
    T square = large ? rest : a * a;
    T sine = large ? root : a;
    return mad(sine * square, __asin_polynomial(square), sine);
}

#pragma for float double
T __asin(T x, T quarter, T radian) {
    if (NEEDS_SOFT_SUBNORMALS && fabs(x) < TINY)
        return __multiply_tiny(x, radian);
    T angle = __asin_reduced(fabs(x));
    return copysign(fabs(x) > 0.5f ? mad(angle, -2 * radian, quarter) : angle * radian, x);
}

#pragma for float double
T __acos(T x, T quarter, T radian) {
    T angle = copysign(__asin_reduced(fabs(x)), x);
    T from_end = mad(angle, 2 * radian, x < 0 ? 2 * quarter : 0);
    return fabs(x) > 0.5f ? from_end : mad(angle, -radian, quarter);
}

// atan(t) for t in [0, 1], or atan(1 / t) if it is steep.
#pragma for float double
T __atan_reduced(T t, bool steep, T quarter, T radian) {
    if (NEEDS_SOFT_SUBNORMALS && t < TINY && !steep)
        return __multiply_tiny(t, radian);
    T square = t * t;
    T angle = mad(t * square, __atan_polynomial(square), t);
    return steep ? mad(angle, -radian, quarter) : angle * radian;
}

#pragma for float double
T __atan(T x, T quarter, T radian) {
    T a = fabs(x);
    T reciprocal = __capped_reciprocal(a);
    return copysign(__atan_reduced(a > 1 ? reciprocal : a, a > 1, quarter, radian), x);
}

#pragma for float double
T __atan2(T y, T x, T quarter, T radian) {
    T rise = fabs(y), run = fabs(x);
    // Bits are ordered like magnitudes, and a NaN counts as the larger one.
    bool steep = as_U(rise) > as_U(run);
    T slope = __oclc_divide(steep ? run : rise, steep ? rise : run);
    T angle = __atan_reduced(slope, steep, quarter, radian);
    // Two zeros and two infinities have no quotient.
    if (__oclc_equal(rise, run))
        angle = __oclc_equal(rise, 0) ? 0 : 0.5f * quarter;
    return copysign(as_I(x) < 0 ? 2 * quarter - angle : angle, y);
}

#pragma for float double
T asin(T x) { return __asin(x, HALF_PI, 1); }

#pragma for float double
T acos(T x) { return __acos(x, HALF_PI, 1); }

#pragma for float double
T atan(T x) { return __atan(x, HALF_PI, 1); }

#pragma for float double
T atan2(T y, T x) { return __atan2(y, x, HALF_PI, 1); }

#pragma for float double
T asinpi(T x) { return __asin(x, 0.5f, ONE_OVER_PI); }

#pragma for float double
T acospi(T x) { return __acos(x, 0.5f, ONE_OVER_PI); }

#pragma for float double
T atanpi(T x) { return __atan(x, 0.5f, ONE_OVER_PI); }

#pragma for float double
T atan2pi(T y, T x) { return __atan2(y, x, 0.5f, ONE_OVER_PI); }
