// Division and roots.
//
// Vulkan bounds a float quotient by 2.5 ULP and a reciprocal square root by 2 ULP, as OpenCL does.
// Its square root may be off by the sum of the two, and doubles need be no better than floats.

#define HAS_EXACT_DIVIDE_SQRT __has_feature_exact_divide_sqrt64()

// The next three functions take a divisor well inside the range of floats.

// 1 / x to the device's precision for a float, and to 40 bits for a double.
#pragma for float double
T __rough_reciprocal(T x) {
    T estimate = 1 / (float)x;
    return IS_FLOAT ? estimate : mad(mad(-x, estimate, (T)1), estimate, estimate);
}

// 1 / x to the device's precision for a float, and to about an ULP for a double.
#pragma for float double
T __reciprocal(T x) {
    T estimate = 1 / (float)x;
    T error = mad(-x, estimate, (T)1);
    return IS_FLOAT ? estimate : mad(mad(error, error, error), estimate, estimate);
}

// x / y to about an ULP, for a finite x.
#pragma for float double
T __quotient(T x, T y) {
    T reciprocal = __rough_reciprocal(y);
    T estimate = x * reciprocal;
    return mad(mad(-estimate, y, x), reciprocal, estimate);
}

// 1 / x for a positive x, as a term of a sum in which it is negligible if x is huge.
#pragma for float double
T __capped_reciprocal(T x) { return __reciprocal(__is_below(x, 0x1p60f) ? x : 0x1p60f); }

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
    if (__has_feature_full_range_divide32())
        return x / y;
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

// Flushing an operand or the quotient leaves zero, infinity or NaN.
#pragma for double
T __oclc_divide(T x, T y) {
    if (HAS_EXACT_DIVIDE_SQRT && (!NEEDS_SOFT_SUBNORMALS || __is_normal(x / y)))
        return x / y;
    return __divide_exactly(x, y);
}

#pragma for float
T __rough_reciprocal_root(T x) { return __ir_inversesqrt(x); }

// The difference between the exponent fields of a double and a float, in a high word.
#define EXPONENT_GAP ((1023 - 127) << 20)

// 19 bits. Moving the high word's bits is cheaper for a GPU than converting.
#pragma for double
T __rough_reciprocal_root(T x) {
    float estimate = __ir_inversesqrt(as_float((__high_word(x) - EXPONENT_GAP) << 3));
    return as_T((U)((as_uint(estimate) >> 3) + EXPONENT_GAP) << 32);
}

// 1 / sqrt(x) for a moderate x. One step of third order triples the bits.
#pragma for float double
T __reciprocal_root(T x) {
    T estimate = __rough_reciprocal_root(x);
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
    if (IS_RELAXED || __has_feature_accurate_sqrt32())
        return __ir_sqrt(x);
    // One step of Newton's method, in a form that cannot underflow.
    T reciprocal = __ir_inversesqrt(x);
    T root = x * reciprocal;
    root = mad(root, __fused_mad(-root, 0.5f * reciprocal, 0.5f), root);
    // The product keeps zero and infinity, and flushes a subnormal that the device took for zero.
    return (fabs(x) < FLT_MIN) | (x == INFINITY) ? x * FLT_MIN : root;
}

// sqrt(x) for a moderate x, from 70 good bits. The first step refines the root and half of its
// reciprocal together (Goldschmidt).
#pragma for double
T __moderate_root(T x) {
    T estimate = __rough_reciprocal_root(x);
    T root = x * estimate, slope = __add_exponent(estimate, -1);
    T error = mad(-root, slope, 0.5);
    root = mad(root, error, root);
    return mad(mad(-root, root, x), mad(slope, error, slope), root);
}

// A GPU has no instruction for this. NVIDIA's routine takes twice as long, and its compiler would
// run that even on a path that is not taken.
#pragma for double
T sqrt(T x) {
    if (HAS_FUSED_FMA) {
        // The root is correctly rounded if its square is off by less than an ULP times the root.
        T root = __moderate_root(x);
        T bound = __add_exponent(root, (__exponent(x) >> 1) - MANTISSA_BITS);
        if (__is_moderate(x) & __is_below(__ir_fma(-root, root, x), bound))
            return root;
    } else if (HAS_EXACT_DIVIDE_SQRT && !NEEDS_SOFT_SUBNORMALS) {
        return __ir_sqrt(x);
    }
    return __sqrt_exactly(x);
}

// sqrt(x) to about half an ULP, for an x that is zero, negative or moderate.
#pragma for float
T __close_sqrt(T x) {
    T reciprocal = __ir_inversesqrt(x + FLT_MIN);
    T root = x * reciprocal;
    return mad(mad(-root, root, x), 0.5f * reciprocal, root);
}

#pragma for double
T __close_sqrt(T x) { return __is_moderate(x) ? __moderate_root(x) : x == 0 ? 0 : NAN; }

#pragma for float
T rsqrt(T x) { return __ir_inversesqrt(x); }

#pragma for double
T rsqrt(T x) {
    if (__is_moderate(x))
        return __reciprocal_root(x);
    int exponent;
    T square = __significand(x, &exponent);
    if (square < 0)
        return NAN;
    if (!__is_ordinary(x))
        return 1 / x;
    return __reciprocal_root(exponent & 1 ? 2 * square : square) * __power_of_two(-(exponent >> 1));
}

// The cube root of a moderate number. The device gives 15 bits, and each step of Newton's method
// with a fixed slope about as many again.
#pragma for float double
T __cube_root(T x) {
    float estimate = __ir_exp2(__ir_log2((float)x) * (-2.0f / 3));
    T root = x * estimate;
    T slope = estimate * (T)(1.0 / 3);
    for (int step = 0; step < (IS_FLOAT ? 1 : 3); step++)
        root = mad(mad(-root * root, root, x), slope, root);
    return root;
}

#pragma for float double
T cbrt(T x) {
    if (__is_moderate(fabs(x)))
        return copysign(__cube_root(fabs(x)), x);
    if (!__is_ordinary(x))
        return x;
    int exponent;
    T significand = fabs(__significand(x, &exponent));
    // Division rounds down only while the dividend is positive.
    int third = (int)((uint)(exponent + 3 * EXPONENT_BIAS) / 3) - EXPONENT_BIAS;
    T root = __cube_root(__add_exponent(significand, exponent - 3 * third));
    return copysign(__add_exponent(root, third), x);
}

#pragma for float double
T hypot(T x, T y) {
    T result = __length((T2)(x, y));
    return fmax(fabs(x), fabs(y)) == INFINITY ? INFINITY : result;
}
