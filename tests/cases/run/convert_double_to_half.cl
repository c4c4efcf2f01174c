// A double is rounded to a half once, although a float in between would make a tie of it.
/*!
[config]
name: convert_double_to_half
clc_version_min: 12
kernel_name: run
require_device_extensions: cl_khr_fp16 cl_khr_fp64

[test]
name: near ties and out of range
dimensions: 1
global_size: 5 0 0
arg_out: 0 buffer ushort[5] 0x3c01 0x3c01 0x3c00 0xfc00 0x7bff
arg_in: 1 buffer double[5] 0x1.0020000000001p0 0x1.005ffffffffffp0 0x1.002p0 \
        -0x1.fffffffffffffp1023 0x1.ffdffffffffffp15
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void run(global ushort *out, global const double *in)
{
    out[get_global_id(0)] = as_ushort((half)in[get_global_id(0)]);
}
