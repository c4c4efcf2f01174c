// Geometric functions. Those for half run in float, where no square overflows.

#pragma for float double
T3 __cross3(T3 p, T3 q) { return mad(p.yzx, q.zxy, -(p.zxy * q.yzx)); }

#pragma for float double
T4 __cross4(T4 p, T4 q) { return (T4)(__cross3(p.xyz, q.xyz), (T)0); }

// The power of two that brings a vector with this sum of squares into the range where squaring
// loses nothing. It is nearly always one.
#pragma for float
T __safe_scale(T squares) { return squares < 0x1p-100f ? 0x1p100f : isinf(squares) ? 0x1p-65f : 1; }

#pragma for double
T __safe_scale(T squares) { return squares < 0x1p-960 ? 0x1p600 : isinf(squares) ? 0x1p-513 : 1; }

#pragma for float double
T length(TN p) {
    T squares = dot(p, p);
    T scale = __FAST_RELAXED_MATH ? 1 : __safe_scale(squares);
    T inverse_scale = 1;
    if (scale != 1) {
        squares = dot(p * scale, p * scale);
        inverse_scale = as_T(2 * as_U((T)1) - as_U(scale));
    }
    return sqrt(squares) * inverse_scale;
}

#pragma for float double
T distance(TN p, TN q) { return length(p - q); }

#pragma for float double
TN normalize(TN p) {
    T squares = dot(p, p);
    T scale = __FAST_RELAXED_MATH ? 1 : __safe_scale(squares);
    if (scale != 1) {
        p *= scale;
        // Beside infinite components, which count as one, all others count as zero.
        if (isinf(dot(p, p))) {
            p = copysign(convert_TN(abs(isinf(p))), p);
        }
        squares = dot(p, p);
    }
    return p * rsqrt(squares == 0 ? (T)1 : squares);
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
