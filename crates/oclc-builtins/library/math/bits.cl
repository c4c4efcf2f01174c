// Signs, exponents and neighbours. These functions are exact, and those that could meet a
// subnormal double work on its bits, because some devices flush it in arithmetic.

#define IS_FLOAT (sizeof(T) == 4)
#define IS_RELAXED (__FAST_RELAXED_MATH && IS_FLOAT)
#define ONE_BITS ((U)((U)EXPONENT_BIAS << MANTISSA_BITS))
#define T_EPSILON ((T)(sizeof(T) == 2 ? 0x1p-10f : IS_FLOAT ? 0x1p-23f : 0x1p-52f))

// Adding this rounds a small number to an integer, and leaves that in the sum's low bits.
#define ROUNDER ((T)(IS_FLOAT ? 0x1.8p23f : 0x1.8p52f))

// OpenCL requires subnormal doubles, and this device does not promise them.
#define NEEDS_SOFT_SUBNORMALS (sizeof(T) == 8 && !__DENORMS_ARE_ZERO && !KEEPS_SUBNORMAL_DOUBLES)
#define KEEPS_SUBNORMAL_DOUBLES __has_feature_preserve_denormals64()

// 2^n for the exponent of a normal number. The next exponent gives infinity.
#pragma for float double
T __power_of_two(int n) { return as_T((U)(n + EXPONENT_BIAS) << MANTISSA_BITS); }

// x, negated if the sign bit of `sign` is set.
#pragma for float double
T __flip_sign(T x, U sign) { return as_T(as_U(x) ^ (sign & SIGN_BIT)); }

// Whether x is neither zero, infinite nor NaN.
#pragma for float double
bool __is_ordinary(T x) { return (as_U(x) & ~SIGN_BIT) - 1 < INFINITY_BITS - 1; }

// Replaces a subnormal double by a tiny normal one, for callers to which only its sign matters.
#pragma for float double
T __unflushable(T x) {
    if (NEEDS_SOFT_SUBNORMALS && (as_U(x) & ~SIGN_BIT) - 1 < MIN_NORMAL_BITS)
        return as_T(as_U(x) | MIN_NORMAL_BITS);
    return x;
}

// Splits x into 2^exponent and a signed significand in [1, 2). Zero, infinity and NaN are
// returned as they are, with the exponent 0.
#pragma for float double
T __significand(T x, int *exponent) {
    U bits = as_U(x) & ~SIGN_BIT;
    int bias = EXPONENT_BIAS;
    if (bits < MIN_NORMAL_BITS) {
        // The subtraction shifts the leading bit into place.
        bits = as_U(as_T(bits | ONE_BITS) - 1);
        bias += EXPONENT_BIAS - 1;
    }
    bool ordinary = __is_ordinary(x);
    *exponent = ordinary ? (int)(bits >> MANTISSA_BITS) - bias : 0;
    U significand = (as_U(x) & SIGN_BIT) | ONE_BITS | (bits & (MIN_NORMAL_BITS - 1));
    return ordinary ? as_T(significand) : x;
}

// (x + rest) 2^n, correctly rounded even where the device flushes. x must be the rounding of
// x + rest, so `rest` only breaks the ties of a subnormal result.
#pragma for float double
__attribute__((noinline)) T __scale_exactly(T x, T rest, int n) {
    if (!__is_ordinary(x))
        return x;
    int exponent;
    T significand = __significand(x, &exponent);
    exponent += n;
    if (exponent > -EXPONENT_BIAS)
        return significand * __power_of_two(min(exponent, EXPONENT_BIAS + 1));

    // The numbers from 1 to 2 are spaced like those from 0 to the least normal number.
    int shift = max(exponent + EXPONENT_BIAS - 1, -MANTISSA_BITS - 3);
    T fraction = fabs(significand) * __power_of_two(shift);
    T rounded = 1 + fraction;
    T lost = fraction - (rounded - 1);
    if (fabs(lost) == 0.5f * T_EPSILON && lost * rest * significand > 0)
        rounded += 2 * lost;
    return __flip_sign(as_T(as_U(rounded) - ONE_BITS), as_U(x));
}

// x 2^n, for x near 1 and |n| under twice the largest exponent.
#pragma for float double
T __scale(T x, int n) {
    int first = n >> 1;
    T result = x * __power_of_two(first) * __power_of_two(n - first);
    if (NEEDS_SOFT_SUBNORMALS && result == 0)
        result = __scale_exactly(x, 0, n);
    return result;
}

#pragma for float double
T ldexp(T x, int n) {
    int limit = EXPONENT_BIAS - 1;
    n = clamp(n, -3 * limit, 3 * limit);
    if (NEEDS_SOFT_SUBNORMALS)
        return __scale_exactly(x, 0, n);
    // The largest step comes last, so that a subnormal result is rounded once.
    int last = clamp(n, -limit, limit);
    int middle = clamp(n - last, -limit, limit);
    return x * __power_of_two(n - last - middle) * __power_of_two(middle) * __power_of_two(last);
}

#pragma for float double
T frexp(T x, SPACE int *exponent) {
    int power;
    T significand = __significand(x, &power);
    *exponent = __is_ordinary(x) ? power + 1 : 0;
    return 0.5f * significand;
}

#pragma for float double
int ilogb(T x) {
    int exponent;
    T significand = __significand(x, &exponent);
    if (__is_ordinary(x))
        return exponent;
    return significand == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : INT_MAX;
}

#pragma for float double
T logb(T x) {
    int exponent;
    T significand = __significand(x, &exponent);
    if (__is_ordinary(x))
        return exponent;
    return significand == 0 ? -INFINITY : x * x;
}

#pragma for floats
T copysign(T x, T y) { return as_T((U)((as_U(x) & ~SIGN_BIT) | (as_U(y) & SIGN_BIT))); }

#pragma for floats
T nan(U code) { return as_T((U)(INFINITY_BITS | MIN_NORMAL_BITS >> 1 | (code & ~SIGN_BIT))); }

// An integer that is ordered like x. Both zeros give 0.
#pragma for floats
I __rank(T x) {
    I magnitude = as_U(x) & ~SIGN_BIT;
    return as_I(x) < 0 ? -magnitude : magnitude;
}

#pragma for floats
T nextafter(T x, T y) {
    if (x != x || y != y)
        return NAN;
    I from = __rank(x);
    I to = __rank(y);
    if (from == to)
        return y;
    if (from == 0)
        return as_T((U)((as_U(y) & SIGN_BIT) | 1));
    return as_T((U)(as_U(x) + ((from < to) == (from > 0) ? 1 : -1)));
}

#pragma for float double
T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }

#pragma for float double
T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }

#pragma for float double
T fdim(T x, T y) { return x <= y ? 0 : x - y; }
