// As much memory traffic, and as much arithmetic, as a device can do.

__kernel void copy(__global const uint4 *in, __global uint4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

#define ROUNDS 64
#define TWICE(statement) statement statement

// Sixteen independent chains of multiply-adds, 16 for each round.
__kernel void multiply_add(__global const float *in, __global float *out, float factor)
{
    float start = in[get_global_id(0)];
    float16 x = start + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int i = 0; i < ROUNDS; i++) {
        TWICE(TWICE(TWICE(TWICE(x = mad(x, factor, start);))))
    }
    float4 sum = x.lo.lo + x.lo.hi + x.hi.lo + x.hi.hi;
    out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
