// TARGET: -float16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void run(global half *x)
{
    x[0] = x[1] * x[2]; // error here: needs 'cl_khr_fp16'
}
