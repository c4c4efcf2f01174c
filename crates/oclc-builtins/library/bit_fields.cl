// Operations on the bits and bytes of integers, from extensions and from GNU C.

// The lowest `count` bits, which may be all of them.
#pragma for unsigned
T __low_bits(T ones, uint count) { return count < T_BITS ? ~(ones << count) : ones; }

#pragma for integers
T bitfield_insert(T base, T insert, uint offset, uint count) {
    U field = __low_bits((U)-1, count) << offset;
    return (base & ~field) | (((U)insert << offset) & field);
}

#pragma for integers
U bitfield_extract_unsigned(T base, uint offset, uint count) {
    return ((U)base >> offset) & __low_bits((U)-1, count);
}

#pragma for integers
I bitfield_extract_signed(T base, uint offset, uint count) {
    I at_top = (U)base << (T_BITS - offset - count);
    return count == 0 ? 0 : at_top >> (T_BITS - count);
}

// Exchanges each run of `width` bits with its neighbour.
#pragma for unsigned
T __swap_runs(T x, T low_runs, int width) {
    return ((x & low_runs) << width) | ((x >> width) & low_runs);
}

#pragma for unsigned
T __swap_bytes(T x) {
    if (sizeof(T) > 1) x = __swap_runs(x, (T)0x00ff00ff00ff00ff, 8);
    if (sizeof(T) > 2) x = __swap_runs(x, (T)0x0000ffff0000ffff, 16);
    if (sizeof(T) > 4) x = __swap_runs(x, (T)0x00000000ffffffff, 32);
    return x;
}

#pragma for integers
T bit_reverse(T x) {
    U bits = __swap_runs((U)x, (U)0x5555555555555555, 1);
    bits = __swap_runs(bits, (U)0x3333333333333333, 2);
    return __swap_bytes(__swap_runs(bits, (U)0x0f0f0f0f0f0f0f0f, 4));
}

#pragma for uint ulong
int __leading_zeros(T x) { return clz(x); }

#pragma for uint ulong
int __trailing_zeros(T x) { return ctz(x); }

int __first_set_bit(int x) { return x ? ctz(x) + 1 : 0; }

#pragma for uint ulong
int __set_bits(T x) { return popcount(x); }

#pragma for uint ulong
T __rotate_right(T x, T count) { return rotate(x, -count); }

#pragma for uint ulong
int __parity(T x) { return popcount(x) & 1; }
