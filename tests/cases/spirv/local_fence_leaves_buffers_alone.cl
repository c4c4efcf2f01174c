// 264 is AcquireRelease on workgroup memory.
// CHECK-NOT: Coherent
// CHECK: OpConstant {{%\w+}} 264
// CHECK-COUNT-1: OpVariable {{%\w+}} Workgroup
// CHECK: OpControlBarrier

kernel void reverse(global int *data)
{
    local int tile[64];
    size_t i = get_local_id(0);
    tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[63 - i];
}
