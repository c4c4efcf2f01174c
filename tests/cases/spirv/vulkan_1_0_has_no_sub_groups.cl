// The other default features stay, but sub-groups need SPIR-V 1.3.
// TARGET: vulkan1.0
// OPTIONS: -cl-std=CL2.0
// CHECK-NOT: GroupNonUniform
// CHECK: OpControlBarrier

kernel void sum(global int *x) { x[get_global_id(0)] = work_group_reduce_add(x[get_global_id(0)]); }
