// Builtins on the half type: those that run in float, a pointer result, and conversions.
/*!
[config]
name: builtin_half_arithmetic
clc_version_min: 12
require_device_extensions: cl_khr_fp16
kernel_name: run

[test]
name: halves as bits
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer ushort[12] 0x3800 0xb400 0x4000 0xc200  0x5cb0 0x4400 0x7bff 0x7c00 \
        0xfbff 0x6801 0x3c01 0x3c00
arg_out: 1 buffer int[4] 2 -4 127 -1
arg_in: 2 buffer ushort[4] 0x4100 0xc280 0x5cb0 0x7c00
arg_in: 3 buffer int[2] 70000 2049
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void run(global half2 *out, global int4 *whole, global const half4 *in, global const int2 *n)
{
    half4 x = *in; // 2.5, -3.25, 300, infinity
    out[0] = modf(x.xy, out + 1);
    // The square of 300 is beyond the range of half.
    out[2] = (half2)(length(x.zx), clamp(x.z, x.x, (half)4));
    out[3] = (half2)(convert_half_rtz(n->x), convert_half_rtp(n->x));
    out[4] = convert_half2_rtp((int2)(-n->x, n->y));
    float above_one = 1 + n->y * 0x1p-30f;
    out[5] = (half2)(convert_half_rtp(above_one), convert_half_rtn(above_one));
    *whole = (int4)(convert_int_rte(x.x), convert_int_rtn(x.y), convert_char_sat(x.z), isinf(x).w);
}
