// Four work-items share one invocation, which needs no guard and moves 16 bytes at a time.
// FACTS: {"local_size": [64, 1, 1], "global_size": [1048576, 1, 1], "starts_at_origin": true, "distinct_buffers": true, "arguments": {"3": 1048576}, "schedule": {"best": {"compute_units": 16, "max_group_size": 256, "is_cpu": false}}}
// CHECK-COUNT-2: ArrayStride 16
// CHECK-COUNT-1: OpStore
// CHECK-NOT: OpBranchConditional

kernel void saxpy(float a, global const float *x, global float *y, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}
