// Dot products of four bytes. Each letter of a suffix says whether an operand is signed.

int __dot_of_ints(int4 a, int4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

int4 __unsigned_bytes(uint word) { return as_int4((uint4)word >> (uint4)(0, 8, 16, 24)) & 0xff; }

int4 __signed_bytes(uint word) { return as_int4((uint4)word << (uint4)(24, 16, 8, 0)) >> 24; }

uint __dot_uu(uchar4 a, uchar4 b) { return __dot_of_ints(convert_int4(a), convert_int4(b)); }

int __dot_ss(char4 a, char4 b) { return __dot_of_ints(convert_int4(a), convert_int4(b)); }

int __dot_us(uchar4 a, char4 b) { return __dot_of_ints(convert_int4(a), convert_int4(b)); }

int __dot_su(char4 a, uchar4 b) { return __dot_of_ints(convert_int4(a), convert_int4(b)); }

uint __dot_add_uu(uchar4 a, uchar4 b, uint sum) { return add_sat(__dot_uu(a, b), sum); }

int __dot_add_ss(char4 a, char4 b, int sum) { return add_sat(__dot_ss(a, b), sum); }

int __dot_add_us(uchar4 a, char4 b, int sum) { return add_sat(__dot_us(a, b), sum); }

int __dot_add_su(char4 a, uchar4 b, int sum) { return add_sat(__dot_su(a, b), sum); }

uint dot_4x8packed_uu_uint(uint a, uint b) {
    return __dot_of_ints(__unsigned_bytes(a), __unsigned_bytes(b));
}

int dot_4x8packed_ss_int(uint a, uint b) {
    return __dot_of_ints(__signed_bytes(a), __signed_bytes(b));
}

int dot_4x8packed_us_int(uint a, uint b) {
    return __dot_of_ints(__unsigned_bytes(a), __signed_bytes(b));
}

int dot_4x8packed_su_int(uint a, uint b) {
    return __dot_of_ints(__signed_bytes(a), __unsigned_bytes(b));
}

uint dot_acc_sat_4x8packed_uu_uint(uint a, uint b, uint sum) {
    return add_sat(dot_4x8packed_uu_uint(a, b), sum);
}

int dot_acc_sat_4x8packed_ss_int(uint a, uint b, int sum) {
    return add_sat(dot_4x8packed_ss_int(a, b), sum);
}

int dot_acc_sat_4x8packed_us_int(uint a, uint b, int sum) {
    return add_sat(dot_4x8packed_us_int(a, b), sum);
}

int dot_acc_sat_4x8packed_su_int(uint a, uint b, int sum) {
    return add_sat(dot_4x8packed_su_int(a, b), sum);
}
