// Geometric functions. Those for half run in float, where no square overflows.

#pragma for float double
T __determinant(T a, T b, T c, T d) { return __oclc_mad(a, d, -__oclc_multiply(b, c)); }

#pragma for float double
T3 __cross3(T3 p, T3 q) {
    return (T3)(__determinant(p.y, p.z, q.y, q.z), __determinant(p.z, p.x, q.z, q.x),
                __determinant(p.x, p.y, q.x, q.y));
}

#pragma for float double
T4 __cross4(T4 p, T4 q) { return (T4)(__cross3(p.xyz, q.xyz), (T)0); }

// Whether a sum of squares lost nothing to overflow or underflow.
#pragma for float double
bool __is_safe(T squares) { return __is_between(squares, IS_FLOAT ? 0x1p-100 : TINY, INFINITY); }

// The exponent that makes the squares of any other vector safe. It shrinks a vector no more than it
// must, which keeps the small components for `normalize`.
#pragma for float double
int __rescaling(T squares) { return squares < 1 ? (IS_FLOAT ? 100 : 800) : -EXPONENT_BIAS / 2 - 2; }

#pragma for float double
T __length(TN p) {
    T squares = dot(p, p);
    if (__is_safe(squares))
        return sqrt(squares);
    int exponent = __rescaling(squares);
    p = ldexp(p, exponent);
    return ldexp(sqrt(dot(p, p)), -exponent);
}

#pragma for float double
T length(TN p) { return __FAST_RELAXED_MATH ? sqrt(dot(p, p)) : __length(p); }

// `fma` keeps subnormals.
#pragma for float double
T distance(TN p, TN q) { return length(NEEDS_SOFT_SUBNORMALS ? fma(q, (TN)-1, p) : p - q); }

#pragma for float double
TN normalize(TN p) {
    T squares = dot(p, p);
    if (__FAST_RELAXED_MATH ? squares == 0 : !__is_safe(squares)) {
        p = ldexp(p, __rescaling(squares));
        // Beside infinite components, which count as one, all others count as zero.
        if (isinf(dot(p, p)))
            p = copysign(convert_TN(abs(isinf(p))), p);
        squares = dot(p, p);
        if (squares == 0)
            return p;
    }
    // `fma` keeps subnormals, and this addend keeps the sign of zero.
    return NEEDS_SOFT_SUBNORMALS ? fma(p, (TN)rsqrt(squares), (TN)-0.0f) : p * rsqrt(squares);
}

#pragma for float
T fast_length(TN p) { return __ir_sqrt(dot(p, p)); }

#pragma for float
T fast_distance(TN p, TN q) { return fast_length(p - q); }

#pragma for float
TN fast_normalize(TN p) {
    T squares = dot(p, p);
    return p * __ir_inversesqrt(squares < FLT_MIN ? (T)1 : squares);
}
