// Division and roots.
//
// Vulkan bounds a float quotient by 2.5 ULP and a reciprocal square root by 2 ULP, as OpenCL does.
// Its square root may be off by the sum of the two, and doubles need be no better than floats.

#define HAS_EXACT_DIVIDE_SQRT (sizeof(T) == 8 && __has_feature_exact_divide_sqrt64())

// 1 / x to the device's precision for a float, and to 40 bits for a double.
#pragma for float double
T __rough_reciprocal(T x) {
    T estimate = 1 / x;
    if (IS_FLOAT || HAS_EXACT_DIVIDE_SQRT)
        return estimate;
    return mad(mad(-x, estimate, (T)1), estimate, estimate);
}

// x / y to about an ULP, for a finite x and a y that is far from zero and infinity.
#pragma for float double
T __quotient(T x, T y) {
    if (HAS_EXACT_DIVIDE_SQRT)
        return x / y;
    T reciprocal = __rough_reciprocal(y);
    T estimate = x * reciprocal;
    return mad(mad(-estimate, y, x), reciprocal, estimate);
}

// x / y, correctly rounded.
#pragma for float double
__attribute__((noinline)) T __divide_exactly(T x, T y) {
    int x_exponent, y_exponent;
    T dividend = __significand(x, &x_exponent);
    T divisor = __significand(y, &y_exponent);
    if (!__is_ordinary(x) || !__is_ordinary(y))
        return dividend / divisor;

    T reciprocal = __rough_reciprocal(divisor);
    T quotient = dividend * reciprocal;
    quotient = mad(__fused_mad(-quotient, divisor, dividend), reciprocal, quotient);

    // The true quotient lies between this one and a neighbour. The smaller remainder decides.
    T rest = __fused_mad(-quotient, divisor, dividend);
    T neighbour = as_T(as_U(quotient) + (rest * dividend > 0 ? 1 : -1));
    T neighbour_rest = __fused_mad(-neighbour, divisor, dividend);
    if (fabs(neighbour_rest) < fabs(rest)) {
        quotient = neighbour;
        rest = neighbour_rest;
    }
    return __scale_exactly(quotient, rest * divisor, x_exponent - y_exponent);
}

// x / y to 2.5 ULP for any y. The scaling folds away when y is a constant.
#pragma for float
T __divide_float(T x, T y) {
    T scale = fabs(y) > 0x1p126f ? 0.25f : 1;
    return x / (y * scale) * scale;
}

#pragma for half
T __oclc_divide(T x, T y) { return (T)((float)x / (float)y); }

#pragma for float
T __oclc_divide(T x, T y) {
    if (__CORRECTLY_ROUNDED_DIVIDE_SQRT)
        return __divide_exactly(x, y);
    return IS_RELAXED ? x / y : __divide_float(x, y);
}

#pragma for double
T __oclc_divide(T x, T y) { return HAS_EXACT_DIVIDE_SQRT ? x / y : __divide_exactly(x, y); }

// 1 / sqrt(x) for a positive normal x. One step of third order triples the device's bits.
#pragma for float double
T __reciprocal_root(T x) {
    T estimate = __ir_inversesqrt(x);
    T error = mad(-x * estimate, estimate, (T)1);
    return mad(estimate * error, mad(error, (T)0.375f, (T)0.5f), estimate);
}

// sqrt(x), correctly rounded.
#pragma for float double
__attribute__((noinline)) T __sqrt_exactly(T x) {
    int exponent;
    T square = __significand(x, &exponent);
    if (square < 0)
        return NAN;
    if (!__is_ordinary(x))
        return x;
    if (exponent & 1)
        square *= 2;

    T reciprocal = __reciprocal_root(square);
    T root = square * reciprocal;
    root = mad(__fused_mad(-root, root, square), 0.5f * reciprocal, root);

    // Tuckerman's test: the square lies between the root's products with its two neighbours.
    if (__fused_mad(root, root + T_EPSILON, -square) < 0)
        root += T_EPSILON;
    else if (__fused_mad(root, root - T_EPSILON, -square) >= 0)
        root -= T_EPSILON;
    return root * __power_of_two(exponent >> 1);
}

#pragma for half
T sqrt(T x) { return (T)__ir_sqrt((float)x); }

#pragma for float
T sqrt(T x) {
    if (__CORRECTLY_ROUNDED_DIVIDE_SQRT)
        return __sqrt_exactly(x);
    if (IS_RELAXED)
        return __ir_sqrt(x);
    // One step of Newton's method, in a form that cannot underflow.
    T reciprocal = __ir_inversesqrt(x);
    T root = x * reciprocal;
    root = mad(root, __fused_mad(-root, 0.5f * reciprocal, 0.5f), root);
    // Doubling keeps zero and infinity, and flushes a subnormal that the device took for zero.
    return fabs(reciprocal) == INFINITY || x == INFINITY ? x + x : root;
}

#pragma for double
T sqrt(T x) { return HAS_EXACT_DIVIDE_SQRT ? __ir_sqrt(x) : __sqrt_exactly(x); }

#pragma for float
T rsqrt(T x) { return __ir_inversesqrt(x); }

#pragma for double
T rsqrt(T x) {
    if (as_U(x) - MIN_NORMAL_BITS < INFINITY_BITS - MIN_NORMAL_BITS)
        return __reciprocal_root(x);
    int exponent;
    T square = __significand(x, &exponent);
    if (square < 0)
        return NAN;
    if (!__is_ordinary(x))
        return 1 / x;
    return __reciprocal_root(exponent & 1 ? 2 * square : square) * __power_of_two(-(exponent >> 1));
}

#pragma for float double
T cbrt(T x) {
    int exponent;
    T significand = fabs(__significand(x, &exponent));
    // Division rounds down only while the dividend is positive.
    int third = (int)((uint)(exponent + 3 * EXPONENT_BIAS) / 3) - EXPONENT_BIAS;
    T cube = significand * __power_of_two(exponent - 3 * third);

    // The device gives 20 bits, and each step of Newton's method about as many again.
    float logarithm = __ir_log2((float)cube) * (1.0f / 3);
    T root = __ir_exp2(logarithm);
    T slope = __ir_exp2(-2 * logarithm) * (1.0f / 3);
    root = mad(mad(-root * root, root, cube), slope, root);
    if (!IS_FLOAT)
        root = mad(mad(-root * root, root, cube), slope, root);
    return __is_ordinary(x) ? copysign(root * __power_of_two(third), x) : x;
}

#pragma for float double
T hypot(T x, T y) {
    T larger = fmax(fabs(x), fabs(y));
    if (NEEDS_SOFT_SUBNORMALS && larger < __power_of_two(MANTISSA_BITS - EXPONENT_BIAS)) {
        T a = ldexp(x, EXPONENT_BIAS), b = ldexp(y, EXPONENT_BIAS);
        return ldexp(sqrt(mad(a, a, b * b)), -EXPONENT_BIAS);
    }
    // Scaling the larger operand into [2, 4) keeps the squares in range.
    U exponent_bits = clamp(as_U(larger) & INFINITY_BITS, MIN_NORMAL_BITS, 2 * ONE_BITS);
    T scale = as_T(INFINITY_BITS - exponent_bits);
    T a = x * scale, b = y * scale;
    T result = 0.5f * sqrt(mad(a, a, b * b)) * as_T(exponent_bits);
    return larger == INFINITY ? larger : result;
}
