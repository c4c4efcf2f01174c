// A true test is 1 for a scalar and -1 in a vector. Floats are given as bits.
/*!
[config]
name: builtin_relational_tests
clc_version_min: 12
require_device_extensions: cl_khr_fp64
dimensions: 1

[test]
name: float
kernel_name: run_float
global_size: 8 0 0
arg_out: 0 buffer int[112] 1 0 0 1 0 1 0 1 0 1 0 0 0 0 0 1 0 0 1 1 1 1 0 1 0 0 0 1 0 1 0 0 0 0 0 0 1 0 0 1 0 \
        0 1 0 0 1 0 1 0 1 0 0 1 0 0 1 0 1 0 0 0 0 0 0 1 1 0 0 1 0 0 1 1 1 0 0 1 1 0 1 0 0 1 0 0 1 0 0 1 1 1 \
        1 0 1 0 0 0 0 0 1 1 1 0 0 1 1 0 1 0 0 1 1
arg_out: 1 buffer int[112] -1 0 0 -1 0 -1 0 -1 0 -1 0 0 0 0 0 -1 0 0 -1 -1 -1 -1 0 -1 0 0 0 -1 0 -1 0 0 0 0 \
        0 0 -1 0 0 -1 0 0 -1 0 0 -1 0 -1 0 -1 0 0 -1 0 0 -1 0 -1 0 0 0 0 0 0 -1 -1 0 0 -1 0 0 -1 -1 -1 0 0 \
        -1 -1 0 -1 0 0 -1 0 0 -1 0 0 -1 -1 -1 -1 0 -1 0 0 0 0 0 -1 -1 -1 0 0 -1 -1 0 -1 0 0 -1 -1
arg_in: 2 buffer uint[16] 0x0 0x80000000 0x80000000 0x3f800000 0x7fc00000 0x3f800000 0xff800000 0xff800000 \
        0x7f7fffff 0x7fc00000 0x800000 0x80800000 0x1 0x40000000 0xc0000000 0xc0400000

[test]
name: double
kernel_name: run_double
global_size: 8 0 0
arg_out: 0 buffer int[112] 1 0 0 1 0 1 0 1 0 1 0 0 0 0 0 1 0 0 1 1 1 1 0 1 0 0 0 1 0 1 0 0 0 0 0 0 1 0 0 1 0 \
        0 1 0 0 1 0 1 0 1 0 0 1 0 0 1 0 1 0 0 0 0 0 0 1 1 0 0 1 0 0 1 1 1 0 0 1 1 0 1 0 0 1 0 0 1 0 0 1 1 1 \
        1 0 1 0 0 0 0 0 1 1 1 0 0 1 1 0 1 0 0 1 1
arg_out: 1 buffer int[112] -1 0 0 -1 0 -1 0 -1 0 -1 0 0 0 0 0 -1 0 0 -1 -1 -1 -1 0 -1 0 0 0 -1 0 -1 0 0 0 0 \
        0 0 -1 0 0 -1 0 0 -1 0 0 -1 0 -1 0 -1 0 0 -1 0 0 -1 0 -1 0 0 0 0 0 0 -1 -1 0 0 -1 0 0 -1 -1 -1 0 0 \
        -1 -1 0 -1 0 0 -1 0 0 -1 0 0 -1 -1 -1 -1 0 -1 0 0 0 0 0 -1 -1 -1 0 0 -1 -1 0 -1 0 0 -1 -1
arg_in: 2 buffer ulong[16] 0x0 0x8000000000000000 0x8000000000000000 0x3ff0000000000000 0x7ff8000000000000 \
        0x3ff0000000000000 0xfff0000000000000 0xfff0000000000000 0x7fefffffffffffff 0x7ff8000000000000 \
        0x10000000000000 0x8010000000000000 0x1 0x4000000000000000 0xc000000000000000 0xc008000000000000
!*/

#define BINARY(f) *scalars++ = f(p.x, p.y), *lanes++ = f(p.yxy, p.xyx).y
#define UNARY(f) *scalars++ = f(p.x), *lanes++ = f(p.yx).y

#define KERNEL(T)                                                                       \
    kernel void run_##T(global int *scalars, global int *lanes, global const T##2 *in)  \
    {                                                                                   \
        T##2 p = in[get_global_id(0)];                                                  \
        scalars += 14 * get_global_id(0);                                               \
        lanes += 14 * get_global_id(0);                                                 \
        BINARY(isequal), BINARY(isnotequal), BINARY(isgreater), BINARY(isgreaterequal); \
        BINARY(isless), BINARY(islessequal), BINARY(islessgreater);                     \
        BINARY(isordered), BINARY(isunordered);                                         \
        UNARY(isfinite), UNARY(isinf), UNARY(isnan), UNARY(isnormal), UNARY(signbit);   \
    }

KERNEL(float)
KERNEL(double)
