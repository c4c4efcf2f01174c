// NO EXTENSIONS
#pragma OPENCL EXTENSION cl_khr_fp16 : enable // warning: unsupported OpenCL extension 'cl_khr_fp16'

kernel void run(global float4 *out)
{
    _Static_assert(sizeof(1.0) == 4, "a constant is a float where there are no doubles");
    *out = *out * 0.5;
    double d = 1; // error: needs 'cl_khr_fp64' // note: the target does not have
    half h = 1; // error: needs 'cl_khr_fp16' // note: the target does not have
}
