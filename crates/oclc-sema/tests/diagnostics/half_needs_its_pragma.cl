kernel void before(global half *p, global float *out)
{
    half h; // error: needs 'cl_khr_fp16' // note: add '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'
    *out = *p; // error: needs 'cl_khr_fp16'
    p[1] = *out; // error: needs 'cl_khr_fp16'
    *out = vload_half(0, &p[sizeof(half)]);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void after(global half *p, half4 v)
{
    _Static_assert(sizeof(*p * 2) == 2 && sizeof(*p * 2.0f) == 4, "");
    *p = *p * 0.5h + v.x;
}
