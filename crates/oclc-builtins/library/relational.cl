// Relational functions. Each test gives 0 or 1; the caller turns that into -1 for a vector's lane.
//
// Classification reads the bits, because a driver that is not asked to preserve NaN and infinity
// may assume that `x != x` is false.

#define X_MAGNITUDE_BITS ((U)(as_U(x) & ~SIGN_BIT))

#pragma for floats
int isnan(T x) { return X_MAGNITUDE_BITS > INFINITY_BITS; }

#pragma for floats
int isinf(T x) { return X_MAGNITUDE_BITS == INFINITY_BITS; }

#pragma for floats
int isfinite(T x) { return X_MAGNITUDE_BITS < INFINITY_BITS; }

#pragma for floats
int isnormal(T x) {
    return (U)(X_MAGNITUDE_BITS - MIN_NORMAL_BITS) < INFINITY_BITS - MIN_NORMAL_BITS;
}

#pragma for floats
int signbit(T x) { return as_I(x) < 0; }

#pragma for floats
int isgreater(T x, T y) { return __oclc_less(y, x); }

#pragma for floats
int isgreaterequal(T x, T y) { return __oclc_less_equal(y, x); }

#pragma for floats
int islessgreater(T x, T y) { return __oclc_less(x, y) | __oclc_less(y, x); }

#pragma for floats
int isunordered(T x, T y) { return isnan(x) | isnan(y); }

#pragma for floats
int isordered(T x, T y) { return !isunordered(x, y); }

#pragma for integers floats
T bitselect(T a, T b, T mask) {
    return as_T((U)(as_U(a) ^ ((as_U(a) ^ as_U(b)) & as_U(mask))));
}
