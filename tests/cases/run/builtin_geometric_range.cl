// length and normalize where the squares overflow or underflow, and of zero and infinity.
/*!
[config]
name: builtin_geometric_range
clc_version_min: 12
require_device_extensions: cl_khr_fp64
dimensions: 1

[test]
name: float
kernel_name: run_float
global_size: 5 0 0
arg_out: 0 buffer float[5] 5 1.0633824e+38 3.94430453e-30 0 inf tolerance 4 ulp
arg_out: 1 buffer float[20] 0.200000003 0.400000006 0.400000006 0.800000012 0.600000024 -0.800000012 0 \
        2.23517427e-09 0.600000024 0 -0.800000012 0 0 0 0 0 0.707106769 0 -0.707106769 0 tolerance 6 ulp
arg_in: 2 buffer float[20] 1 2 2 4 6.38029438e+37 -8.50705917e+37 0 2.37684488e+29 2.36658272e-30 0 \
        -3.15544362e-30 0 0 0 0 0 inf 5 -inf 0

[test]
name: double
kernel_name: run_double
global_size: 5 0 0
arg_out: 0 buffer double[5] 5.0 5.617791046444737e+307 7.498484069478155e-241 0.0 inf tolerance 4 ulp
arg_out: 1 buffer double[20] 0.2 0.4 0.4 0.8 0.6 -0.8 0.0 2.2351741790771484e-09 0.6 0.0 -0.8 0.0 0.0 0.0 \
        0.0 0.0 0.7071067811865476 0.0 -0.7071067811865476 0.0 tolerance 6 ulp
arg_in: 2 buffer double[20] 1.0 2.0 2.0 4.0 3.3706746278668423e+307 -4.49423283715579e+307 0.0 \
        1.255674149046407e+299 4.499090441686893e-241 0.0 -5.998787255582524e-241 0.0 0.0 0.0 0.0 0.0 inf \
        5.0 -inf 0.0

[test]
name: a small component beside a huge one
kernel_name: run_double
global_size: 1 0 0
arg_out: 0 buffer double[1] 0x1p700 tolerance 4 ulp
arg_out: 1 buffer double[4] 1.0 0x1.8p-1000 0.0 0.0 tolerance 6 ulp
arg_in: 2 buffer double[4] 0x1p700 0x1.8p-300 0.0 0.0
!*/

#define KERNEL(T)                                                                          \
    kernel void run_##T(global T *lengths, global T##4 *directions, global const T##4 *in) \
    {                                                                                      \
        size_t i = get_global_id(0);                                                       \
        lengths[i] = length(in[i]);                                                        \
        directions[i] = normalize(in[i]);                                                  \
    }

KERNEL(float)
KERNEL(double)
