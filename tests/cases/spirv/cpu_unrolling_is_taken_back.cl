// With its radius known, each filter would be unrolled, to over 600 loads in all. That would take a
// CPU driver several seconds to compile, so the loops stay.
// TARGET: cpu
// FACTS: {"arguments": {"2": 15}}
// CHECK-COUNT-12: OpLoopMerge

#define FILTER(n) \
    for (int i = -radius; i <= radius; i++) sum = sum * in[x + n * i] + in[x * n - 7 * i];
#define FOUR(n) FILTER((n + 1)) FILTER((n + 2)) FILTER((n + 3)) FILTER((n + 4))

kernel void run(global float *out, global const float *in, int radius)
{
    int x = get_global_id(0);
    float sum = 0;
    FOUR(100) FOUR(200) FOUR(300)
    out[x] = sum;
}
