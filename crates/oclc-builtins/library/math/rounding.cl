// Rounding to integers, and remainders. `trunc` and `rint` are IR operations.

#pragma for float double
T floor(T x) { return __ir_floor(__unflushable(x)); }

#pragma for float double
T ceil(T x) { return __ir_ceil(__unflushable(x)); }

// Adding a whole half would carry the largest number under a half up to 1.
#pragma for float double
T round(T x) { return trunc(x + copysign(0.5f - 0.25f * T_EPSILON, x)); }

#pragma for float double
T modf(T x, SPACE T *whole) {
    T integer = trunc(x);
    *whole = integer;
    if (NEEDS_SOFT_SUBNORMALS && integer == 0)
        return x;
    return copysign(integer == x ? 0 : x - integer, x);
}

#pragma for floats
T fract(T x, SPACE T *whole) {
    T integer = floor(x);
    *whole = integer;
    if (NEEDS_SOFT_SUBNORMALS && integer == 0)
        return x;
    if (x == integer && (x == 0 || fabs(x) == (T)INFINITY))
        return copysign((T)0, x);
    T fraction = x - integer;
    return fraction == 1 ? 1 - T_EPSILON / 2 : fraction;
}

// So few bits of a quotient that `__rough_reciprocal` estimates them to within a quarter,
// and that an `int` holds them.
#define QUOTIENT_BITS BY_SIZE(18, 29)

// One exact step of a long division. Returns `rest` less a near multiple of the divisor, and adds
// that multiple to `digits`, of which only the low 8 bits count.
#pragma for float double
T __divide_step(T rest, T divisor, uint *digits) {
    T multiple = mad(rest, __rough_reciprocal(divisor), ROUNDER) - ROUNDER;
    *digits += (int)multiple;
    return __fused_mad(-multiple, divisor, rest);
}

// Corrects the last step, for a quotient that is rounded to nearest or else towards zero.
#pragma for float double
T __round_quotient(T rest, T divisor, bool nearest, uint *digits) {
    if (rest < 0) {
        rest += divisor;
        --*digits;
    }
    bool odd = *digits & 1;
    if (nearest & ((2 * rest > divisor) | ((2 * rest == divisor) & odd))) {
        rest -= divisor;
        ++*digits;
    }
    return rest;
}

// The remainder of any two positive numbers, by long division of their significands.
#pragma for float double
T __divide_long(T x, T y, bool nearest, uint *digits) {
    int x_exponent, y_exponent;
    T rest = __significand(x, &x_exponent);
    T divisor = __significand(y, &y_exponent);
    int shift = x_exponent - y_exponent;
    if (!(rest < 2 && divisor > 0))
        return NAN;
    if (rest == 0 || divisor > 2 || shift < (nearest ? -1 : 0))
        return x;

    if (shift < 0)
        rest *= 0.5f;
    while (shift >= 0) {
        int step = min(shift, QUOTIENT_BITS);
        *digits <<= min(step, 8);
        rest = __divide_step(rest * __power_of_two(step), divisor, digits);
        shift -= QUOTIENT_BITS;
    }
    return __scale_exactly(__round_quotient(rest, divisor, nearest, digits), 0, y_exponent);
}

// x less a multiple of y: the nearest one, or else the next one towards zero.
#pragma for float double
T __remainder(T x, T y, bool nearest, int *quotient) {
    T rest = fabs(x), divisor = fabs(y);
    uint digits = 0;
    if (__is_moderate(divisor) & (rest < divisor * __power_of_two(QUOTIENT_BITS))) {
        if (rest >= divisor)
            rest = __divide_step(rest, divisor, &digits);
        rest = __round_quotient(rest, divisor, nearest, &digits);
    } else {
        rest = __divide_long(rest, divisor, nearest, &digits);
    }
    int low_bits = digits & 127;
    *quotient = (as_I(x) ^ as_I(y)) < 0 ? -low_bits : low_bits;
    return __flip_sign(rest, as_U(x));
}

#pragma for float double
T fmod(T x, T y) {
    int quotient;
    return __remainder(x, y, false, &quotient);
}

#pragma for float double
T remainder(T x, T y) {
    int quotient;
    return __remainder(x, y, true, &quotient);
}

#pragma for float double
T remquo(T x, T y, SPACE int *quotient) {
    int low_bits;
    T rest = __remainder(x, y, true, &low_bits);
    *quotient = low_bits;
    return rest;
}
