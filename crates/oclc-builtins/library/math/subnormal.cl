// Arithmetic that keeps subnormal doubles on a device that flushes them.
//
// On such a device the user's operators call the `__oclc_` functions. The library's own operators
// stay bare, and it calls these functions only where a subnormal number would matter. Each tries
// the device's instruction, and works on magnified numbers if its result cannot be trusted. They
// are kept short, because a driver copies them to every operator.

#define MAY_FLUSH_DOUBLES (__DENORMS_ARE_ZERO || __FAST_RELAXED_MATH)
#define NEEDS_SOFT_SUBNORMALS BY_SIZE(0, (!MAY_FLUSH_DOUBLES && !__has_feature_keeps_denormals64()))

// Beside a larger double, every subnormal one is far below the last bit of an exact product.
#define TINY BY_SIZE(0, 0x1p-900)

// x divided by the least normal number.
#pragma for float double
T __magnify(T x) {
    // The numbers from 1 to 2 are spaced like those from 0 to the least normal number.
    T subnormal = copysign(as_T(X_MAGNITUDE_BITS | ONE_BITS) - 1, x);
    return fabs(x) < MIN_NORMAL ? subnormal : x * (1 / MIN_NORMAL);
}

// x + rest, times the least normal number. x must be the rounding of x + rest.
#pragma for float double
T __shrink(T x, T rest) {
    T one = copysign((T)1, x);
    T rounded = one + x;
    T lost = x - (rounded - one);
    bool tie = fabs(lost) == 0.5f * T_EPSILON;
    if (tie & (rest != 0) & ((lost > 0) == (rest > 0)))
        rounded += 2 * lost;
    return fabs(x) < 1 ? as_T(as_U(rounded) - ONE_BITS) : x * MIN_NORMAL;
}

// Replaces a subnormal double by a tiny normal one, for callers to which only its sign matters.
#pragma for float double
T __unflushable(T x) {
    if (NEEDS_SOFT_SUBNORMALS && (as_U(x) & ~SIGN_BIT) - 1 < MIN_NORMAL_BITS)
        return as_T(as_U(x) | MIN_NORMAL_BITS);
    return x;
}

// The sum of two tiny numbers. It is exact if it is subnormal.
#pragma for float double
__attribute__((noinline)) T __add_tiny(T x, T y) {
    return __shrink(__magnify(x) + __magnify(y), 0);
}

// The product of two numbers of which one is under 1.
#pragma for float double
__attribute__((noinline)) T __multiply_tiny(T x, T y) {
    bool swapped = fabs(x) > fabs(y);
    T a = __magnify(swapped ? y : x), b = swapped ? x : y;
    return __shrink(a * b, __fused_mad(a, b, -(a * b)));
}

#pragma for floats
T __oclc_add(T x, T y) {
    if (NEEDS_SOFT_SUBNORMALS && fabs(x) + fabs(y) < TINY)
        return __add_tiny(x, y);
    return x + y;
}

#pragma for floats
T __oclc_subtract(T x, T y) { return NEEDS_SOFT_SUBNORMALS ? __oclc_add(x, -y) : x - y; }

// A flushed factor leaves zero, or NaN beside an infinite one.
#pragma for floats
T __oclc_multiply(T x, T y) {
    if (NEEDS_SOFT_SUBNORMALS && !(fabs(x * y) > 0))
        return __multiply_tiny(x, y);
    return x * y;
}

#pragma for float double
T __oclc_mad(T a, T b, T c) {
    if (NEEDS_SOFT_SUBNORMALS && !(fabs(a * b) > TINY))
        return __oclc_add(__multiply_tiny(a, b), c);
    return mad(a, b, c);
}

// Flushing can make two numbers equal, but never reverses their order.

#pragma for floats
bool __oclc_equal(T x, T y) {
    return NEEDS_SOFT_SUBNORMALS ? (x == y) & (__rank(x) == __rank(y)) : x == y;
}

#pragma for floats
bool __oclc_not_equal(T x, T y) { return !__oclc_equal(x, y); }

#pragma for floats
bool __oclc_less(T x, T y) {
    return NEEDS_SOFT_SUBNORMALS ? (x <= y) & (__rank(x) < __rank(y)) : x < y;
}

#pragma for floats
bool __oclc_less_equal(T x, T y) {
    return NEEDS_SOFT_SUBNORMALS ? (x <= y) & (__rank(x) <= __rank(y)) : x <= y;
}

// A device that compares subnormal floats as zero must not then return the wrong one of two.
#pragma for floats
T __flush_float(T x) { return IS_FLOAT && fabs(x) < MIN_NORMAL ? copysign((T)0, x) : x; }

#pragma for floats
T __oclc_fmin(T x, T y) {
    if (NEEDS_SOFT_SUBNORMALS)
        return __oclc_less(y, x) | isnan(x) ? y : x;
    return __has_feature_consistent_min_max32() ? fmin(x, y) : __flush_float(fmin(x, y));
}

#pragma for floats
T __oclc_fmax(T x, T y) {
    if (NEEDS_SOFT_SUBNORMALS)
        return __oclc_less(x, y) | isnan(x) ? y : x;
    return __has_feature_consistent_min_max32() ? fmax(x, y) : __flush_float(fmax(x, y));
}
