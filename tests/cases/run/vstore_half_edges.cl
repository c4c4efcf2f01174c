// Half storage at overflow, among denormals and at ties, in each mode. Floats are given as bits.
/*!
[config]
name: vstore_half_edges
clc_version_min: 12
require_device_extensions: cl_khr_fp64
dimensions: 1

[test]
name: store float
kernel_name: store_float
global_size: 12 0 0
arg_out: 0 buffer ushort[48] 0x7bff 0x7bff 0x7bff 0x7bff 0x7bff 0x7bff 0x7c00 0x7bff 0x7c00 0x7bff 0x7c00 \
        0x7bff 0xfc00 0xfbff 0xfbff 0xfc00 0x7c00 0x7c00 0x7c00 0x7c00 0x8000 0x8000 0x8000 0x8000 0x0 0x0 \
        0x1 0x0 0x2 0x1 0x2 0x1 0x8000 0x8000 0x8000 0x8001 0x400 0x3ff 0x400 0x3ff 0x3c00 0x3c00 0x3c01 \
        0x3c00 0x3c01 0x3c00 0x3c01 0x3c00
arg_in: 1 buffer uint[12] 0x477fe000 0x477fef00 0x477ff000 0xc9742400 0x7f800000 0x80000000 0x33000000 \
        0x33c00000 0x8da24260 0x387ff000 0x3f801000 0x3f801001

[test]
name: store double
kernel_name: store_double
global_size: 12 0 0
arg_out: 0 buffer ushort[48] 0x7bff 0x7bff 0x7bff 0x7bff 0x7bff 0x7bff 0x7c00 0x7bff 0x7c00 0x7bff 0x7c00 \
        0x7bff 0xfc00 0xfbff 0xfbff 0xfc00 0x7c00 0x7c00 0x7c00 0x7c00 0x8000 0x8000 0x8000 0x8000 0x0 0x0 \
        0x1 0x0 0x2 0x1 0x2 0x1 0x8000 0x8000 0x8000 0x8001 0x400 0x3ff 0x400 0x3ff 0x3c00 0x3c00 0x3c01 \
        0x3c00 0x3c01 0x3c00 0x3c01 0x3c00
arg_in: 1 buffer ulong[12] 0x40effc0000000000 0x40effde000000000 0x40effe0000000000 0xc12e848000000000 \
        0x7ff0000000000000 0x8000000000000000 0x3e60000000000000 0x3e78000000000000 0xb9b4484bfeebc2a0 \
        0x3f0ffe0000000000 0x3ff0020000000000 0x3ff0020000000001

[test]
name: load
kernel_name: load
global_size: 6 0 0
arg_out: 0 buffer uint[6] 0x0 0x33800000 0xb87fc000 0x38800000 0x477fe000 0xff800000
arg_in: 1 buffer ushort[6] 0x0 0x1 0x83ff 0x400 0x7bff 0xfc00

[test]
name: NaN survives both ways
kernel_name: nan_round_trip
global_size: 1 0 0
arg_out: 0 buffer int[2] 1 1
arg_in: 1 buffer uint[2] 0x7f800001 0xffc00000

[test]
name: three aligned halves take the room of four
kernel_name: aligned_three
global_size: 2 0 0
arg_in: 0 buffer ushort[8] repeat 0
arg_out: 0 buffer ushort[8] 16896 16384 15360 0 18176 17920 17664 0
arg_in: 1 buffer ushort[8] 15360 16384 16896 17408 17664 17920 18176 18432
!*/

#define KERNEL(T)                                               \
    kernel void store_##T(global half *out, global const T *in) \
    {                                                           \
        size_t i = get_global_id(0);                            \
        vstore_half_rte(in[i], 4 * i + 0, out);                 \
        vstore_half_rtz(in[i], 4 * i + 1, out);                 \
        vstore_half_rtp(in[i], 4 * i + 2, out);                 \
        vstore_half_rtn(in[i], 4 * i + 3, out);                 \
    }

KERNEL(float)
KERNEL(double)

kernel void load(global float *out, global const half *in)
{
    out[get_global_id(0)] = vload_half(get_global_id(0), in);
}

kernel void nan_round_trip(global int2 *out, global const float2 *in)
{
    ushort bits[2];
    vstore_half2_rtz(*in, 0, (half *)bits);
    *out = -isnan(vload_half2(0, (half *)bits));
}

kernel void aligned_three(global half *out, global const half *in)
{
    size_t i = get_global_id(0);
    vstorea_half3(vloada_half3(i, in).zyx, i, out);
}
