// Of these angles only the last can be large, so one call of the reduction for large ones is left.
// TARGET: cpu
// FACTS: {"local_size": [64, 1, 1]}
// CHECK-COUNT-1: OpFunctionCall

kernel void waves(global float *out)
{
    int id = get_local_id(0);
    float sum = 0;
#pragma unroll
    for (int k = 1; k < 40; k++)
        sum += sin(k * 0.3f * id);
    out[id] = sum + sin(2000.0f * id);
}
