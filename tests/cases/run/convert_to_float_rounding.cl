// Rounds integers and doubles to floating point in each mode. Floats are given as bits.
/*!
[config]
name: convert_to_float_rounding
clc_version_min: 12
require_device_extensions: cl_khr_fp64
dimensions: 1

[test]
name: int to float
kernel_name: int_to_float
global_size: 7 0 0
arg_out: 0 buffer uint[28] 0xcf000000 0xcf000000 0xcf000000 0xcf000000 0xcb800000 0xcb800000 0xcb800000 \
        0xcb800001 0x0 0x0 0x0 0x0 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b800000 0x4b800000 \
        0x4b800001 0x4b800000 0x4b800002 0x4b800001 0x4b800002 0x4b800001 0x4f000000 0x4effffff 0x4f000000 \
        0x4effffff
arg_in: 1 buffer int[7] -2147483648 -16777217 0 16777215 16777217 16777219 2147483647

[test]
name: uint to float
kernel_name: uint_to_float
global_size: 5 0 0
arg_out: 0 buffer uint[20] 0x0 0x0 0x0 0x0 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b800000 0x4b800000 \
        0x4b800001 0x4b800000 0x4b800002 0x4b800001 0x4b800002 0x4b800001 0x4f800000 0x4f7fffff 0x4f800000 \
        0x4f7fffff
arg_in: 1 buffer uint[5] 0 16777215 16777217 16777219 4294967295

[test]
name: long to float
kernel_name: long_to_float
global_size: 8 0 0
arg_out: 0 buffer uint[32] 0xdf000000 0xdf000000 0xdf000000 0xdf000000 0xcb800000 0xcb800000 0xcb800000 \
        0xcb800001 0x0 0x0 0x0 0x0 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b800000 0x4b800000 \
        0x4b800001 0x4b800000 0x4b800002 0x4b800001 0x4b800002 0x4b800001 0x5e800001 0x5e800000 0x5e800001 \
        0x5e800000 0x5f000000 0x5effffff 0x5f000000 0x5effffff
arg_in: 1 buffer long[8] -9223372036854775808 -16777217 0 16777215 16777217 16777219 4611686293305294849 \
        9223372036854775807

[test]
name: ulong to float
kernel_name: ulong_to_float
global_size: 6 0 0
arg_out: 0 buffer uint[24] 0x0 0x0 0x0 0x0 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b7fffff 0x4b800000 0x4b800000 \
        0x4b800001 0x4b800000 0x4b800002 0x4b800001 0x4b800002 0x4b800001 0x5e800001 0x5e800000 0x5e800001 \
        0x5e800000 0x5f800000 0x5f7fffff 0x5f800000 0x5f7fffff
arg_in: 1 buffer ulong[6] 0 16777215 16777217 16777219 4611686293305294849 18446744073709551615

[test]
name: long to double
kernel_name: long_to_double
global_size: 8 0 0
arg_out: 0 buffer ulong[32] 0xc3e0000000000000 0xc3e0000000000000 0xc3e0000000000000 0xc3e0000000000000 \
        0xc340000000000000 0xc340000000000000 0xc340000000000000 0xc340000000000001 0x0 0x0 0x0 0x0 \
        0x433fffffffffffff 0x433fffffffffffff 0x433fffffffffffff 0x433fffffffffffff 0x4340000000000000 \
        0x4340000000000000 0x4340000000000001 0x4340000000000000 0x4340000000000002 0x4340000000000001 \
        0x4340000000000002 0x4340000000000001 0x43d0000010000000 0x43d0000010000000 0x43d0000010000001 \
        0x43d0000010000000 0x43e0000000000000 0x43dfffffffffffff 0x43e0000000000000 0x43dfffffffffffff
arg_in: 1 buffer long[8] -9223372036854775808 -9007199254740993 0 9007199254740991 9007199254740993 \
        9007199254740995 4611686293305294849 9223372036854775807

[test]
name: ulong to double
kernel_name: ulong_to_double
global_size: 6 0 0
arg_out: 0 buffer ulong[24] 0x0 0x0 0x0 0x0 0x433fffffffffffff 0x433fffffffffffff 0x433fffffffffffff \
        0x433fffffffffffff 0x4340000000000000 0x4340000000000000 0x4340000000000001 0x4340000000000000 \
        0x4340000000000002 0x4340000000000001 0x4340000000000002 0x4340000000000001 0x43d0000010000000 \
        0x43d0000010000000 0x43d0000010000001 0x43d0000010000000 0x43f0000000000000 0x43efffffffffffff \
        0x43f0000000000000 0x43efffffffffffff
arg_in: 1 buffer ulong[6] 0 9007199254740991 9007199254740993 9007199254740995 4611686293305294849 \
        18446744073709551615

[test]
name: double to float
kernel_name: double_to_float
global_size: 8 0 0
arg_out: 0 buffer uint[32] 0x3f800000 0x3f800000 0x3f800001 0x3f800000 0x3f800002 0x3f800001 0x3f800002 \
        0x3f800001 0xbf800000 0xbf800000 0xbf800000 0xbf800001 0x7f800000 0x7f7fffff 0x7f800000 0x7f7fffff \
        0xff800000 0xff7fffff 0xff7fffff 0xff800000 0x7f800000 0x7f7fffff 0x7f800000 0x7f7fffff 0xff800000 \
        0xff800000 0xff800000 0xff800000 0x80000000 0x80000000 0x80000000 0x80000000
arg_in: 1 buffer ulong[8] 0x3ff0000010000000 0x3ff0000030000000 0xbff0000000000001 0x48078287f49c4a1d \
        0xc8078287f49c4a1d 0x47effffff0000000 0xfff0000000000000 0x8000000000000000
!*/

#define KERNEL(T, R)                                          \
    kernel void T##_to_##R(global R *out, global const T *in) \
    {                                                         \
        T x = in[get_global_id(0)];                           \
        out += 4 * get_global_id(0);                          \
        *out++ = convert_##R##_rte(x);                        \
        *out++ = convert_##R##_rtz(x);                        \
        *out++ = convert_##R##_rtp(x);                        \
        *out++ = convert_##R##_rtn(x);                        \
    }

KERNEL(int, float)
KERNEL(uint, float)
KERNEL(long, float)
KERNEL(ulong, float)
KERNEL(long, double)
KERNEL(ulong, double)
KERNEL(double, float)
