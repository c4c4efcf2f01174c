// The inverse trigonometric functions.
//
// Each finds a whole number of eighths of a turn and a small angle in radians. The two are added
// in the unit of the result, so that asinpi(1) and the like are exact.

#pragma for float double
T __add_eighths(T radians, T eighths, bool in_half_turns) {
    if (in_half_turns)
        return mad(radians, ONE_OVER_PI, 0.25f * eighths);
    return mad(eighths, 0.5f * HALF_PI, mad(eighths, 0.5f * HALF_PI_LOW, radians));
}

// asin(a) for a in [0, 1/2], and acos(a) for a in (1/2, 1], as 2 asin(sqrt((1 - a) / 2)).
#pragma for float double
T __asin_or_acos(T a) {
    bool large = a > 0.5f;
    T square = large ? mad(a, (T)-0.5f, (T)0.5f) : a * a;
    T sine = large ? __close_sqrt(square) : a;
    T angle = mad(sine * square, __asin_polynomial(square), sine);
    return large ? 2 * angle : angle;
}

// The arcsine or the arctangent of a tiny number.
#pragma for float double
T __tiny_angle(T x, bool in_half_turns) {
    return in_half_turns ? __multiply_tiny(x, ONE_OVER_PI) : x;
}

#pragma for float double
T __asin(T x, bool in_half_turns) {
    if (NEEDS_SOFT_SUBNORMALS && fabs(x) < TINY)
        return __tiny_angle(x, in_half_turns);
    T angle = __asin_or_acos(fabs(x));
    bool large = fabs(x) > 0.5f;
    return copysign(__add_eighths(large ? -angle : angle, large ? 2 : 0, in_half_turns), x);
}

#pragma for float double
T __acos(T x, bool in_half_turns) {
    T angle = copysign(__asin_or_acos(fabs(x)), x);
    bool large = fabs(x) > 0.5f;
    return __add_eighths(large ? angle : -angle, large ? (x < 0 ? 4 : 0) : 2, in_half_turns);
}

// atan(t) for t in [0, 1].
#pragma for float double
T __atan_reduced(T t) {
    T square = t * t;
    return mad(t * square, __atan_polynomial(square), t);
}

#pragma for float double
T __atan(T x, bool in_half_turns) {
    T a = fabs(x);
    if (NEEDS_SOFT_SUBNORMALS && a < TINY)
        return __tiny_angle(x, in_half_turns);
    bool large = a > 1;
    // The cap keeps the divisor in range, where the reciprocal is negligible anyway.
    T angle = __atan_reduced(large ? __reciprocal(fmin(a, (T)0x1p60f)) : a);
    return copysign(__add_eighths(large ? -angle : angle, large ? 2 : 0, in_half_turns), x);
}

#pragma for float double
T __atan2(T y, T x, bool in_half_turns) {
    T rise = fabs(y), run = fabs(x);
    // Bits are ordered like magnitudes, and a NaN counts as the larger one.
    bool steep = as_U(rise) > as_U(run);
    T slope = __oclc_divide(steep ? run : rise, steep ? rise : run);
    if (NEEDS_SOFT_SUBNORMALS && slope < TINY && !steep && as_I(x) >= 0)
        return __tiny_angle(copysign(slope, y), in_half_turns);
    T angle = __atan_reduced(slope);
    T eighths = steep ? 2 : 0;
    angle = steep ? -angle : angle;
    // Two zeros and two infinities have no quotient.
    if (__oclc_equal(rise, run)) {
        angle = 0;
        eighths = __oclc_equal(rise, 0) ? 0 : 1;
    }
    if (as_I(x) < 0) {
        angle = -angle;
        eighths = 4 - eighths;
    }
    return copysign(__add_eighths(angle, eighths, in_half_turns), y);
}

#pragma for float double
T asin(T x) { return __asin(x, false); }

#pragma for float double
T atan(T x) { return __atan(x, false); }

#pragma for float double
T acos(T x) { return __acos(x, false); }

#pragma for float double
T atan2(T y, T x) { return __atan2(y, x, false); }

#pragma for float double
T asinpi(T x) { return __asin(x, true); }

#pragma for float double
T atanpi(T x) { return __atan(x, true); }

#pragma for float double
T acospi(T x) { return __acos(x, true); }

#pragma for float double
T atan2pi(T y, T x) { return __atan2(y, x, true); }
