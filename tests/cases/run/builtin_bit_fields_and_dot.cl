/*!
[config]
require_device_extensions: cl_khr_extended_bit_ops cl_khr_integer_dot_product
dimensions: 1
global_size: 1 0 0

[test]
name: bit fields
kernel_name: fields
arg_in: 1 uint 0x8765f321
arg_out: 0 buffer uint[12] 0x8765fab1 7 0xfffffff3 0xf3 0 0x84cfa6e1 0x84 0xfffffff8 0x21f36587 0x21f3 \
    0xc3b2f990 16

[test]
name: dot products
kernel_name: dots
arg_in: 1 uint 0x80ff0201
arg_out: 0 buffer int[6] 81414 16390 -16634 -16634 2147483647 -2147483648

[test]
name: a function of the program hides those of an extension
kernel_name: hidden
arg_in: 1 int 5
arg_out: 0 buffer int[1] 6
!*/

kernel void fields(global uint *out, uint x)
{
    out[0] = bitfield_insert(x, 0xcabu, 4, 8);
    out[1] = bitfield_insert(x, 7u, 0, 32);
    out[2] = bitfield_extract_signed(x, 8, 8);
    out[3] = bitfield_extract_unsigned((short)x, 8, 8);
    out[4] = bitfield_extract_signed(x, 32, 0);
    out[5] = bit_reverse((ulong)x) >> 32;
    out[6] = bit_reverse((uchar)x);
    out[7] = bitfield_extract_signed((long)x << 32, 60, 4);
    out[8] = __builtin_bswap32(x);
    out[9] = __builtin_bswap16(x);
    out[10] = __builtin_rotateright32(x, 1);
    out[11] = __builtin_popcount(x) + __builtin_clz(x) + __builtin_ctzl(x);
}

kernel void dots(global int *out, uint x)
{
    out[0] = dot(as_uchar4(x), as_uchar4(x));
    out[1] = dot_4x8packed_ss_int(x, x);
    out[2] = dot(as_uchar4(x), as_char4(x));
    out[3] = dot_4x8packed_su_int(x, x);
    out[4] = dot_acc_sat(as_char4(x), as_char4(x), INT_MAX - 5);
    out[5] = dot_acc_sat_4x8packed_us_int(x, x, INT_MIN + 5);
}

uint sub_group_reduce_add(uint x) { return x + 1; }

kernel void hidden(global int *out, int x) { *out = sub_group_reduce_add(x); }
