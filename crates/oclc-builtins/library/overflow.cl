// `__builtin_add_overflow` and its kin. Operands of any integer type come as their low 64 bits, and
// the exact result is worked out in 128.

ulong __high_half(ulong low, bool is_signed) { return is_signed ? (long)low >> 63 : 0; }

#pragma for integers
bool __store_wrapped(T *result, ulong high, ulong low) {
    T wrapped = low;
    *result = wrapped;
    return (ulong)wrapped != low || __high_half(low, T_IS_SIGNED) != high;
}

#pragma for integers
bool __add_overflow(ulong x, bool x_is_signed, ulong y, bool y_is_signed, T *result) {
    ulong high = __high_half(x, x_is_signed) + __high_half(y, y_is_signed) + (x + y < x);
    return __store_wrapped(result, high, x + y);
}

#pragma for integers
bool __sub_overflow(ulong x, bool x_is_signed, ulong y, bool y_is_signed, T *result) {
    ulong high = __high_half(x, x_is_signed) - __high_half(y, y_is_signed) - (x < y);
    return __store_wrapped(result, high, x - y);
}

#pragma for integers
bool __mul_overflow(ulong x, bool x_is_signed, ulong y, bool y_is_signed, T *result) {
    ulong high = mul_hi(x, y) + __high_half(x, x_is_signed) * y + x * __high_half(y, y_is_signed);
    return __store_wrapped(result, high, x * y);
}
