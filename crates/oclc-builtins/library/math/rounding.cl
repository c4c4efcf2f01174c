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
    return integer == 0 ? x : copysign(integer == x ? 0 : x - integer, x);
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

// So few bits of a quotient that the device's division estimates them to within a quarter.
#define QUOTIENT_BITS (MANTISSA_BITS - 5)

// Long division of dividend 2^shift by `divisor`, both significands. Returns the remainder, in
// [0, divisor), and the low 8 bits of the quotient. Every step is exact.
#pragma for float double
T __divide_long(T dividend, T divisor, int shift, uint *quotient) {
    T reciprocal = __quotient((T)1, divisor);
    T rest = dividend;
    uint digits = 0;
    do {
        int step = min(shift, QUOTIENT_BITS);
        rest *= __power_of_two(step);
        T digit = mad(rest, reciprocal, ROUNDER);
        rest = __fused_mad(ROUNDER - digit, divisor, rest);
        digits = (digits << min(step, 8)) + (uint)as_U(digit);
        shift -= step;
    } while (shift > 0);
    *quotient = rest < 0 ? digits - 1 : digits;
    return rest < 0 ? rest + divisor : rest;
}

// x less a multiple of y: the nearest one, or else the next one towards zero.
#pragma for float double
T __remainder(T x, T y, bool nearest, int *quotient) {
    int x_exponent, y_exponent;
    T dividend = fabs(__significand(x, &x_exponent));
    T divisor = fabs(__significand(y, &y_exponent));
    int shift = x_exponent - y_exponent;
    *quotient = 0;
    if (!(dividend < 2 && divisor > 0))
        return NAN;
    if (dividend == 0 || divisor > 2 || shift < (nearest ? -1 : 0))
        return x;

    uint digits = 0;
    T rest = shift < 0 ? 0.5f * dividend : __divide_long(dividend, divisor, shift, &digits);
    if (nearest && (2 * rest > divisor || (2 * rest == divisor && (digits & 1)))) {
        rest -= divisor;
        digits++;
    }
    int low_bits = digits & 127;
    *quotient = (as_I(x) ^ as_I(y)) < 0 ? -low_bits : low_bits;
    return __flip_sign(__scale(rest, y_exponent), as_U(x));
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
