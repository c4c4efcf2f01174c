// FACTS: {"local_size": [64, 1, 1], "global_size": [1048576, 1, 1], "starts_at_origin": true, "distinct_buffers": true, "schedule": {"exactly": {"items": [1, 1, 1], "group": [256, 1, 1], "lane_dimension": 0, "strided": false, "unroll": 8}}}
// CHECK-COUNT-1: OpVariable {{%\w+}} Workgroup
// CHECK-COUNT-2: OpControlBarrier
// CHECK-COUNT-2: OpAtomicIAdd

kernel void count(global const uchar *bytes, global uint *counts)
{
    atomic_inc(counts + bytes[get_global_id(0)]);
}
