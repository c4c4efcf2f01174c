// The builtin functions that generated programs call, each as plainly as it can be written.
// Integers are computed in 128 bits, where nothing overflows.

#define BUILTIN __attribute__((overloadable))
#define WIDE(x) ((__int128)(x))
#define BITS(T) (8 * (int)sizeof(T))
#define MASK(T) ((WIDE(1) << BITS(T)) - 1)
#define LEAST(T) ((T)-1 < 0 ? -(MASK(T) + 1) / 2 : 0)
#define MOST(T) (LEAST(T) + MASK(T))
#define SATURATED(T, x) ((x) <= LEAST(T) ? (T)LEAST(T) : (x) >= MOST(T) ? (T)MOST(T) : (T)(x))

#define EACH_INTEGER(F, ...) \
    F(char, __VA_ARGS__) F(uchar, __VA_ARGS__) F(short, __VA_ARGS__) F(ushort, __VA_ARGS__) \
    F(int, __VA_ARGS__) F(uint, __VA_ARGS__) F(long, __VA_ARGS__) F(ulong, __VA_ARGS__)
#define EACH_WIDTH(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__)

// The body of a function whose result has `value` in lane `i`.
#define LANES(T, n, value) \
    { \
        T##n result; \
        for (int i = 0; i < n; i++) result[i] = value; \
        return result; \
    }

// Each of these defines a function for a scalar type and for its vectors.
#define UNARY(T, f, value) BUILTIN T f(T a) { return value; } EACH_WIDTH(UNARY_LANES, T, f)
#define BINARY(T, f, value) BUILTIN T f(T a, T b) { return value; } EACH_WIDTH(BINARY_LANES, T, f)
#define TERNARY(T, f, value, lane) \
    BUILTIN T f(T a, T b, T c) { return value; } \
    EACH_WIDTH(TERNARY_LANES, T, f, lane)
#define UNARY_LANES(n, T, f) BUILTIN T##n f(T##n a) LANES(T, n, f(a[i]))
#define BINARY_LANES(n, T, f) BUILTIN T##n f(T##n a, T##n b) LANES(T, n, f(a[i], b[i]))
#define TERNARY_LANES(n, T, f, lane) BUILTIN T##n f(T##n a, T##n b, T##n c) LANES(T, n, lane)

#define COMMON(T, ...) \
    BINARY(T, min, b < a ? b : a) \
    BINARY(T, max, a < b ? b : a) \
    BUILTIN T clamp(T a, T low, T high) { return a < low ? low : a > high ? high : a; }
EACH_INTEGER(COMMON) COMMON(float) COMMON(double)

#define INTEGER(T, ...) \
    UNARY(T, clz, a ? __builtin_clzl(a & MASK(T)) - (64 - BITS(T)) : BITS(T)) \
    UNARY(T, popcount, __builtin_popcountl(a & MASK(T))) \
    BINARY(T, rotate, (ulong)a << (b & BITS(T) - 1) | (a & MASK(T)) >> BITS(T) - (b & BITS(T) - 1)) \
    BINARY(T, mul_hi, (unsigned __int128)a * b >> BITS(T)) \
    BINARY(T, add_sat, SATURATED(T, WIDE(a) + b)) \
    BINARY(T, sub_sat, SATURATED(T, WIDE(a) - b)) \
    BINARY(T, hadd, (WIDE(a) + b) >> 1) \
    TERNARY(T, bitselect, (a & ~c) | (b & c), bitselect(a[i], b[i], c[i])) \
    TERNARY(T, select, c ? b : a, c[i] >> (BITS(T) - 1) ? b[i] : a[i])
EACH_INTEGER(INTEGER)

#define REAL(T) \
    BUILTIN T fmin(T a, T b) { return __builtin_fmin(a, b); } \
    BUILTIN T fmax(T a, T b) { return __builtin_fmax(a, b); } \
    BUILTIN T fabs(T a) { return __builtin_fabs(a); } \
    BUILTIN T floor(T a) { return __builtin_floor(a); } \
    BUILTIN T ceil(T a) { return __builtin_ceil(a); } \
    BUILTIN T trunc(T a) { return __builtin_trunc(a); } \
    BUILTIN T rint(T a) { return __builtin_rint(a); }
REAL(float) REAL(double)

#define CONVERT(To, From, suffix, value) \
    BUILTIN To convert_##To##suffix(From a) { return value; } \
    EACH_WIDTH(CONVERT_LANES, To, From, suffix)
#define CONVERT_LANES(n, To, From, suffix) \
    BUILTIN To##n convert_##To##n##suffix(From##n a) LANES(To, n, convert_##To##suffix(a[i]))
#define TO_INTEGER(To, From) CONVERT(To, From, , a) CONVERT(To, From, _sat, SATURATED(To, a))
#define FROM(From) EACH_INTEGER(TO_INTEGER, From) CONVERT(float, From, , a)
FROM(char) FROM(uchar) FROM(short) FROM(ushort) FROM(int) FROM(uint) FROM(long) FROM(ulong)
FROM(float) FROM(double)

#define LOAD(n, T, space) \
    BUILTIN T##n vload##n(size_t offset, const space T *p) LANES(T, n, p[offset * n + i])
#define STORE(n, T, space) \
    BUILTIN void vstore##n(T##n value, size_t offset, space T *p) { \
        for (int i = 0; i < n; i++) p[offset * n + i] = value[i]; \
    }
#define WRITABLE(n, T, space) LOAD(n, T, space) STORE(n, T, space)
#define ACCESSES(n, T) \
    WRITABLE(n, T, global) WRITABLE(n, T, local) WRITABLE(n, T, private) LOAD(n, T, constant)
#define VECTOR_ACCESSES(T, ...) EACH_WIDTH(ACCESSES, T)
EACH_INTEGER(VECTOR_ACCESSES) VECTOR_ACCESSES(float)

// Work-items take turns only at barriers, so nothing comes between the load and the store.
#define ATOMIC_IN(space, T, name, value) \
    BUILTIN T atomic_##name(volatile space T *p, T b) { \
        T a = *p; \
        *p = value; \
        return a; \
    }
#define ATOMIC(name, value) \
    ATOMIC_IN(global, int, name, value) ATOMIC_IN(global, uint, name, value) \
    ATOMIC_IN(local, int, name, value) ATOMIC_IN(local, uint, name, value)
ATOMIC(add, WIDE(a) + b) ATOMIC(sub, WIDE(a) - b) ATOMIC(xchg, b)
ATOMIC(min, min(a, b)) ATOMIC(max, max(a, b))
ATOMIC(and, a & b) ATOMIC(or, a | b) ATOMIC(xor, a ^ b)
