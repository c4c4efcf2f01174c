// Integer functions. Signed arithmetic wraps in the IR, and these definitions rely on that.

#pragma for integers
U abs(T x) { return x < 0 ? -x : x; }

#pragma for integers
U abs_diff(T x, T y) { return max(x, y) - min(x, y); }

#pragma for integers
T clamp(T x, T low, T high) { return min(max(x, low), high); }

#pragma for integers
T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }

#pragma for integers
T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

// T_MIN for a negative argument, and T_MAX otherwise.
#pragma for signed
T __limit_with_sign_of(T x) { return (x >> (T_BITS - 1)) ^ T_MAX; }

#pragma for unsigned
T add_sat(T x, T y) { return x + min(y, (T)~x); }

#pragma for signed
T add_sat(T x, T y) {
    T sum = x + y;
    return ((x ^ sum) & (y ^ sum)) < 0 ? __limit_with_sign_of(x) : sum;
}

#pragma for unsigned
T sub_sat(T x, T y) { return x - min(x, y); }

#pragma for signed
T sub_sat(T x, T y) {
    T difference = x - y;
    return ((x ^ y) & (x ^ difference)) < 0 ? __limit_with_sign_of(x) : difference;
}

#pragma for ulong
T mul_hi(T x, T y) {
    uint x_low = x, x_high = x >> 32, y_low = y, y_high = y >> 32;
    // Neither sum can overflow: (2^32 - 1)^2 leaves room for two more 32-bit numbers.
    T first = (T)x_high * y_low + mul_hi(x_low, y_low);
    T second = (T)x_low * y_high + (uint)first;
    return (T)x_high * y_high + (first >> 32) + (second >> 32);
}

// Read as unsigned, a negative factor is too large by 2^64.
#pragma for long
T mul_hi(T x, T y) { return mul_hi((U)x, (U)y) - ((x >> 63) & y) - ((y >> 63) & x); }

#pragma for integers
T mad_hi(T a, T b, T c) { return mul_hi(a, b) + c; }

#pragma for unsigned
T mad_sat(T a, T b, T c) { return mul_hi(a, b) != 0 ? T_MAX : add_sat((T)(a * b), c); }

#pragma for signed
T mad_sat(T a, T b, T c) {
    T low = a * b + c;
    T carry = (U)low < (U)c;
    T high = mul_hi(a, b) + (c >> (T_BITS - 1)) + carry;
    return high == low >> (T_BITS - 1) ? low : __limit_with_sign_of(high);
}

// The result is implementation-defined for factors of more than 24 bits.
#pragma for int uint
T mad24(T a, T b, T c) { return a * b + c; }

#pragma for integers
T rotate(T x, T count) {
    uint left = (uint)count & (T_BITS - 1);
    uint right = -left & (T_BITS - 1);
    return ((U)x << left) | ((U)x >> right);
}

#pragma for char uchar short ushort int uint
W upsample(T high, U low) { return ((W)high << T_BITS) | low; }

// Vulkan counts and finds bits in 32-bit integers only.

#pragma for char uchar short ushort int uint
T popcount(T x) { return __ir_popcount((uint)(U)x); }

#pragma for long ulong
T popcount(T x) { return popcount((uint)x) + popcount((uint)(x >> 32)); }

#pragma for char uchar short ushort int uint
T clz(T x) { return T_BITS - 1 - __ir_findmsb((uint)(U)x); }

#pragma for long ulong
T clz(T x) {
    uint high = x >> 32;
    return high != 0 ? clz(high) : 32 + clz((uint)x);
}

#pragma for char uchar short ushort int uint
T ctz(T x) { return min(__ir_findlsb((uint)x), (uint)T_BITS); }

#pragma for long ulong
T ctz(T x) {
    uint low = x;
    return low != 0 ? ctz(low) : 32 + ctz((uint)(x >> 32));
}
