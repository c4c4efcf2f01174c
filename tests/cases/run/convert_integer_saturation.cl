// Saturates every integer type to every other.
/*!
[config]
name: convert_integer_saturation
clc_version_min: 12
dimensions: 1

[test]
name: from char
kernel_name: from_char
global_size: 3 0 0
arg_out: 0 buffer long[24] -128 0 -128 0 -128 0 -128 0 -1 0 -1 0 -1 0 -1 0 127 127 127 127 127 127 127 127
arg_in: 1 buffer char[3] -128 -1 127

[test]
name: from uchar
kernel_name: from_uchar
global_size: 3 0 0
arg_out: 0 buffer long[24] 0 0 0 0 0 0 0 0 127 128 128 128 128 128 128 128 127 255 255 255 255 255 255 255
arg_in: 1 buffer uchar[3] 0 128 255

[test]
name: from short
kernel_name: from_short
global_size: 5 0 0
arg_out: 0 buffer long[40] -128 0 -32768 0 -32768 0 -32768 0 -128 0 -129 0 -129 0 -129 0 -1 0 -1 0 -1 0 -1 0 \
        127 128 128 128 128 128 128 128 127 255 32767 32767 32767 32767 32767 32767
arg_in: 1 buffer short[5] -32768 -129 -1 128 32767

[test]
name: from ushort
kernel_name: from_ushort
global_size: 3 0 0
arg_out: 0 buffer long[24] 0 0 0 0 0 0 0 0 127 128 128 128 128 128 128 128 127 255 32767 65535 65535 65535 \
        65535 65535
arg_in: 1 buffer ushort[3] 0 128 65535

[test]
name: from int
kernel_name: from_int
global_size: 6 0 0
arg_out: 0 buffer long[48] -128 0 -32768 0 -2147483648 0 -2147483648 0 -128 0 -129 0 -129 0 -129 0 -1 0 -1 0 \
        -1 0 -1 0 127 128 128 128 128 128 128 128 127 255 32767 65535 65536 65536 65536 65536 127 255 32767 \
        65535 2147483647 2147483647 2147483647 2147483647
arg_in: 1 buffer int[6] -2147483648 -129 -1 128 65536 2147483647

[test]
name: from uint
kernel_name: from_uint
global_size: 4 0 0
arg_out: 0 buffer long[32] 0 0 0 0 0 0 0 0 127 128 128 128 128 128 128 128 127 255 32767 65535 65536 65536 \
        65536 65536 127 255 32767 65535 2147483647 4294967295 4294967295 4294967295
arg_in: 1 buffer uint[4] 0 128 65536 4294967295

[test]
name: from long
kernel_name: from_long
global_size: 6 0 0
arg_out: 0 buffer long[48] -128 0 -32768 0 -2147483648 0 -9223372036854775808 0 -128 0 -129 0 -129 0 -129 0 \
        -1 0 -1 0 -1 0 -1 0 127 128 128 128 128 128 128 128 127 255 32767 65535 65536 65536 65536 65536 127 \
        255 32767 65535 2147483647 4294967295 9223372036854775807 9223372036854775807
arg_in: 1 buffer long[6] -9223372036854775808 -129 -1 128 65536 9223372036854775807

[test]
name: from ulong
kernel_name: from_ulong
global_size: 4 0 0
arg_out: 0 buffer long[32] 0 0 0 0 0 0 0 0 127 128 128 128 128 128 128 128 127 255 32767 65535 65536 65536 \
        65536 65536 127 255 32767 65535 2147483647 4294967295 9223372036854775807 -1
arg_in: 1 buffer ulong[4] 0 128 65536 18446744073709551615
!*/

#define KERNEL(T)                                              \
    kernel void from_##T(global long *out, global const T *in) \
    {                                                          \
        T x = in[get_global_id(0)];                            \
        out += 8 * get_global_id(0);                           \
        *out++ = convert_char_sat(x);                          \
        *out++ = convert_uchar_sat(x);                         \
        *out++ = convert_short_sat(x);                         \
        *out++ = convert_ushort_sat(x);                        \
        *out++ = convert_int_sat(x);                           \
        *out++ = convert_uint_sat(x);                          \
        *out++ = convert_long_sat(x);                          \
        *out++ = convert_ulong_sat(x);                         \
    }

KERNEL(char)
KERNEL(uchar)
KERNEL(short)
KERNEL(ushort)
KERNEL(int)
KERNEL(uint)
KERNEL(long)
KERNEL(ulong)
