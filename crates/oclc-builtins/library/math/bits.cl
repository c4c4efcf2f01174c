// Signs, exponents and neighbours. These functions are exact, and those that could meet a
// subnormal number work on its bits, because some devices flush it in arithmetic.

#define IS_FLOAT BY_SIZE(0, 1, 0)
#define IS_RELAXED BY_SIZE(0, __FAST_RELAXED_MATH, 0)
#define ONE_BITS BY_SIZE(0x3f800000u, 0x3ff0000000000000ul)
#define T_EPSILON BY_SIZE(((T)0x1p-10f), 0x1p-23f, 0x1p-52)
#define MIN_NORMAL BY_SIZE(0x1p-126f, 0x1p-1022)

// Adding this rounds a small number to an integer, and leaves that in the sum's low bits.
#define ROUNDER BY_SIZE(0x1.8p23f, 0x1.8p52)

// A GPU's integers have 32 bits, so common paths look only at the word with the exponent.
#define LOW_WORD_BITS BY_SIZE(0, 32)
#define EXPONENT_SHIFT BY_SIZE(23, 20)

#pragma for float double
uint __high_word(T x) { return as_U(x) >> LOW_WORD_BITS; }

// x 2^n, where both that and x are normal.
#pragma for float double
T __add_exponent(T x, int n) {
    uint high = __high_word(x) + (n << EXPONENT_SHIFT);
    return as_T((U)high << LOW_WORD_BITS | (IS_FLOAT ? 0 : (uint)as_U(x)));
}

// The exponent of a normal number.
#pragma for float double
int __exponent(T x) { return (__high_word(x) << 1 >> (EXPONENT_SHIFT + 1)) - EXPONENT_BIAS; }

// |x| < limit, ignoring the limit's low word. A double's high word is ordered like a float.
#pragma for float double
bool __is_below(T x, T limit) {
    return fabs(as_float(__high_word(x))) < as_float(__high_word(limit));
}

// low <= x < high, for positive bounds of few bits.
#pragma for float double
bool __is_between(T x, T low, T high) {
    return __high_word(x) - __high_word(low) < __high_word(high) - __high_word(low);
}

// Whether x is positive, and so far inside the range of floats that its rounding errors are too.
#pragma for float double
bool __is_moderate(T x) { return __is_between(x, 0x1p-100f, 0x1p100f); }

#pragma for float double
bool __is_normal(T x) { return (uint)(__exponent(x) + EXPONENT_BIAS - 1) < 2 * EXPONENT_BIAS; }

// Whether x is neither zero, infinite nor NaN.
#pragma for float double
bool __is_ordinary(T x) { return (as_U(x) & ~SIGN_BIT) - 1 < INFINITY_BITS - 1; }

// 2^n for the exponent of a normal number. The next exponent gives infinity.
#pragma for float double
T __power_of_two(int n) {
    return as_T((U)(uint)((n + EXPONENT_BIAS) << EXPONENT_SHIFT) << LOW_WORD_BITS);
}

// x, negated if the sign bit of `sign` is set.
#pragma for float double
T __flip_sign(T x, U sign) { return as_T(as_U(x) ^ (sign & SIGN_BIT)); }

// Splits x into 2^exponent and a signed significand in [1, 2). Zero, infinity and NaN are
// returned as they are, with the exponent 0.
#pragma for float double
T __significand(T x, int *exponent) {
    bool small = fabs(x) < MIN_NORMAL;
    T normal = small ? __magnify(x) : x;
    int power = __exponent(normal);
    bool ordinary = __is_ordinary(x);
    *exponent = ordinary ? power + (small ? 1 - EXPONENT_BIAS : 0) : 0;
    return ordinary ? __add_exponent(normal, -power) : x;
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
    int shift = max(exponent + EXPONENT_BIAS - 1, -MANTISSA_BITS - 3);
    return __shrink(significand * __power_of_two(shift), rest);
}

#pragma for float double
T ldexp(T x, int n) {
    if ((uint)(n + EXPONENT_BIAS - 1) < 2 * EXPONENT_BIAS)
        return __oclc_multiply(x, __power_of_two(n));
    return __scale_exactly(x, 0, clamp(n, -3 * EXPONENT_BIAS, 3 * EXPONENT_BIAS));
}

#pragma for float double
T frexp(T x, SPACE int *exponent) {
    int power = __exponent(x) + 1;
    T fraction = __add_exponent(x, -power);
    if (!__is_normal(x)) {
        fraction = 0.5f * __significand(x, &power);
        power += __is_ordinary(x);
    }
    *exponent = power;
    return fraction;
}

#pragma for float double
int ilogb(T x) {
    int exponent = __exponent(x);
    if (__is_normal(x))
        return exponent;
    T significand = __significand(x, &exponent);
    return __is_ordinary(x) ? exponent : significand == 0 ? FP_ILOGB0 : INT_MAX;
}

#pragma for float double
T logb(T x) {
    int exponent = __exponent(x);
    if (__is_normal(x))
        return exponent;
    T significand = __significand(x, &exponent);
    return __is_ordinary(x) ? exponent : significand == 0 ? -INFINITY : x * x;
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
    // A device that flushes subnormals compares them all as zero.
    bool rises = x < y;
    if (!(rises | (x > y)) || x == 0) {
        if (isunordered(x, y))
            return NAN;
        if (__rank(x) == __rank(y))
            return y;
        if (__rank(x) == 0)
            return copysign(as_T((U)1), y);
        rises = __rank(x) < __rank(y);
    }
    return as_T((U)(as_U(x) + (rises == (as_I(x) < 0) ? -1 : 1)));
}

// An integer that is ordered by the magnitude of x, and then by its sign. NaN comes last. Unlike
// a comparison of floats, it tells subnormals apart.
#pragma for float
U __magnitude_rank(T x) { return as_U(x) << 1 | ~as_U(x) >> 31; }

#pragma for float
T minmag(T x, T y) { return __magnitude_rank(x) < __magnitude_rank(y) ? x : y; }

#pragma for float
T maxmag(T x, T y) {
    // Subtracting from the rank of infinity reverses the order, and still leaves NaN last.
    U last = __magnitude_rank(INFINITY);
    return last - __magnitude_rank(x) < last - __magnitude_rank(y) ? x : y;
}

#pragma for double
T minmag(T x, T y) {
    T a = fabs(x), b = fabs(y);
    return __oclc_less(a, b) ? x : __oclc_less(b, a) ? y : __oclc_fmin(x, y);
}

#pragma for double
T maxmag(T x, T y) {
    T a = fabs(x), b = fabs(y);
    return __oclc_less(b, a) ? x : __oclc_less(a, b) ? y : __oclc_fmax(x, y);
}

#pragma for float double
T fdim(T x, T y) { return __oclc_less_equal(x, y) ? 0 : __oclc_subtract(x, y); }
