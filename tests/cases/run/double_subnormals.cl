// Subnormal doubles survive operators and builtins, also on a driver that flushes them. The bits of
// a subnormal number count units of 2^-1074, so x is 3 and y is 4.
/*!
[config]
name: double_subnormals
clc_version_min: 12
kernel_name: run
require_device_extensions: cl_khr_fp64

[test]
name: three and four units
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer long[16] 7 4 10 18 5 5 0x3ff0000000000000 6 3 5 0 172 -1 1 1 0x0170000000000000
arg_in: 1 ulong 3
arg_in: 2 ulong 4
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void run(global long *out, double x, double y)
{
    double2 v = (double2)(x, y);
    double sum = y;
    sum += 2 * x;
    out[0] = as_long(x + y);
    out[1] = as_long(x * 1.5);
    out[2] = as_long(sum);
    out[3] = as_long(dot(v, (double2)(2, 3)));
    out[4] = as_long(length(v));
    out[5] = as_long(distance(v, v + v));
    out[6] = as_long(normalize((double2)(y, 0)).x);
    out[7] = as_long(cross((double3)(x, 0, 0), (double3)(0, 2, 0)).z);
    out[8] = as_long(clamp(y, 0.0, x));
    out[9] = as_long(mix(x, 2 * y, 0.4));
    out[10] = as_long(step(y, x));
    out[11] = as_long(degrees(x));
    out[12] = (v < v.yx).x;
    out[13] = convert_long_rtp(x);
    out[14] = (bool)x;
    out[15] = as_long(y * 0x1p72);
}
