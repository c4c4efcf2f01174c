// As much memory traffic, and as much arithmetic, as a device can do.

__kernel void copy(__global const uint4 *in, __global uint4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

#define ROUNDS 64
#define STEP a = mad(a, factor, start); b = mad(b, factor, start); \
             c = mad(c, factor, start); d = mad(d, factor, start);

// 64 independent chains of multiply-adds, which is enough to hide their latency on a CPU too.
__kernel void multiply_add(__global const float *in, __global float *out, float factor)
{
    float start = in[get_global_id(0)];
    float16 a = start + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    float16 b = a + 16, c = a + 32, d = a + 48;
    for (int i = 0; i < ROUNDS; i++) {
        STEP STEP STEP STEP
    }
    a += b + c + d;
    float4 sum = a.lo.lo + a.lo.hi + a.hi.lo + a.hi.hi;
    out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
