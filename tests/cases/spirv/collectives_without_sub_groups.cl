// OPTIONS: -cl-std=CL3.0
// TARGET: -subgroups
// CHECK: OpControlBarrier
// CHECK-NOT: GroupNonUniform
kernel void run(global int *p)
{
    p[get_global_id(0)] = work_group_scan_exclusive_add(p[get_global_id(0)]);
}
