// Sine, cosine and tangent.
//
// All write the angle as a number of quarter turns plus r, with |r| <= pi / 4, and then choose
// between the polynomials for sin(r) and cos(r). Only the count's last two bits matter.

// Up to here, three parts of pi / 2 give every bit of r.
#define MODERATE_ANGLE BY_SIZE(0x1p16f, 0x1p30)

#define WORD_UNIT BY_SIZE(0x1p-32f, 0x1p-64)

// The word that starts `shift` bits into a pair of words.
#pragma for float double
U __word_across(U upper, U lower, uint shift) {
    return upper << shift | lower >> 1 >> (T_BITS - 1 - shift);
}

// Payne and Hanek's reduction, which gives r and the quarter turns. It multiplies the significand
// by three words of 2 / pi. Earlier bits would add only whole turns, and later ones too little.
#pragma for float double
__attribute__((noinline)) T2 __reduce_large_angle(T x) {
    U bits = as_U(x) & ~SIGN_BIT;
    U significand = (bits & (MIN_NORMAL_BITS - 1)) | MIN_NORMAL_BITS;
    uint position = (uint)(bits >> MANTISSA_BITS) + (T_BITS - 2 - EXPONENT_BIAS - MANTISSA_BITS);
    constant U *words = __two_over_pi + position / T_BITS;
    uint shift = position % T_BITS;
    U first = __word_across(words[0], words[1], shift);
    U second = __word_across(words[1], words[2], shift);
    U third = __word_across(words[2], words[3], shift);

    // The top two bits of `high` count quarter turns.
    U carried = mul_hi(significand, third);
    U low = significand * second + carried;
    U high = significand * first + mul_hi(significand, second) + (low < carried);

    // Rounding both words makes their fractions signed, so that a small r has small parts.
    high += low >> (T_BITS - 1);
    int quarters = (high + (SIGN_BIT >> 2)) >> (T_BITS - 2);
    I fraction = (I)(high << 2) >> 2;
    T head = (T)fraction;
    T tail = mad((T)(I)low, WORD_UNIT, (T)(fraction - (I)head));
    T r = mad(head, HALF_PI, mad(head, HALF_PI_LOW, tail * HALF_PI));
    T sign = x < 0 ? -1 : 1;
    return (T2)(bits < INFINITY_BITS ? r * (4 * WORD_UNIT) : NAN, quarters) * sign;
}

// Cody and Waite's reduction, for all but large angles.
#pragma for float double
T __reduce_angle(T x, int *quarters) {
    T multiple = -__nearest_multiple(x, 2 * ONE_OVER_PI, quarters);
    T r = __fused_mad(multiple, HALF_PI, x);
    r = __fused_mad(multiple, HALF_PI_LOW, r);
    r = mad(multiple, HALF_PI_LOWEST, r);
    if (!__is_below(x, MODERATE_ANGLE)) {
        T2 reduced = __reduce_large_angle(x);
        r = reduced.x;
        *quarters = (int)reduced.y;
    }
    return r;
}

// The same for the angle pi x. Everything before the multiplication by pi is exact.
#pragma for float double
T __reduce_half_turns(T x, int *quarters) {
    x -= 2 * rint(0.5f * x);
    T fraction = 2 * x - __nearest_multiple(x, 2, quarters);
    return mad(fraction, HALF_PI, fraction * HALF_PI_LOW);
}

#pragma for float double
T __sin_reduced(T r, int quarters) {
    T square = r * r;
    T sine = mad(r * square, __sin_polynomial(square), r);
    T cosine = mad(square, __cos_polynomial(square), (T)1);
    return __flip_sign(quarters & 1 ? cosine : sine, (U)quarters << (T_BITS - 2));
}

#pragma for float double
T __tan_reduced(T r, int quarters) {
    T square = r * r;
    T tangent = mad(r * square, __tan_polynomial(square), r);
    T cotangent = IS_FLOAT ? __quotient((T)1, tangent) : __reciprocal(tangent);
    return quarters & 1 ? -cotangent : tangent;
}

// The tests for zero below keep its sign, and also a subnormal that the device takes for zero.

#pragma for float double
T sin(T x) {
    if (IS_RELAXED)
        return native_sin((float)x);
    int quarters;
    T r = __reduce_angle(x, &quarters);
    return x == 0 ? x : __sin_reduced(r, quarters);
}

#pragma for float double
T cos(T x) {
    if (IS_RELAXED)
        return native_cos((float)x);
    int quarters;
    T r = __reduce_angle(x, &quarters);
    return __sin_reduced(r, quarters + 1);
}

#pragma for float double
T sincos(T x, SPACE T *cosine) {
    if (IS_RELAXED) {
        *cosine = native_cos((float)x);
        return native_sin((float)x);
    }
    int quarters;
    T r = __reduce_angle(x, &quarters);
    *cosine = __sin_reduced(r, quarters + 1);
    return x == 0 ? x : __sin_reduced(r, quarters);
}

#pragma for float double
T tan(T x) {
    if (IS_RELAXED)
        return native_tan((float)x);
    int quarters;
    T r = __reduce_angle(x, &quarters);
    return x == 0 ? x : __tan_reduced(r, quarters);
}

#pragma for float double
T sinpi(T x) {
    if (NEEDS_SOFT_SUBNORMALS && fabs(x) < TINY)
        return __multiply_tiny(x, 2 * HALF_PI);
    int quarters;
    T r = __reduce_half_turns(x, &quarters);
    T result = __sin_reduced(r, quarters);
    return result == 0 ? copysign((T)0, x) : result;
}

#pragma for float double
T cospi(T x) {
    int quarters;
    T r = __reduce_half_turns(x, &quarters);
    T result = __sin_reduced(r, quarters + 1);
    return result == 0 ? 0 : result;
}

#pragma for float double
T tanpi(T x) {
    if (NEEDS_SOFT_SUBNORMALS && fabs(x) < TINY)
        return __multiply_tiny(x, 2 * HALF_PI);
    int quarters;
    T r = __reduce_half_turns(fabs(x), &quarters);
    T result = __tan_reduced(r, quarters);
    // Zeros and poles are negative in the second half of a turn.
    if (r == 0)
        result = __flip_sign((T)(quarters & 1 ? INFINITY : 0), (U)quarters << (T_BITS - 2));
    return __flip_sign(result, as_U(x));
}
