// A barrier publishes only accesses to coherent buffers. 328 is AcquireRelease on workgroup and
// uniform memory. The buffer that is only read needs nothing.
// FACTS: {"distinct_buffers": true}
// CHECK-COUNT-1: Coherent
// CHECK: OpConstant {{%\w+}} 328
// CHECK: OpStore
// CHECK: OpControlBarrier
// CHECK: OpLoad

kernel void rotate_left(global const int *in, global int *scratch)
{
    size_t i = get_local_id(0);
    scratch[i] = in[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    scratch[i + 64] = scratch[(i + 1) % 64];
}
