// Merged work-items would run this loop in turn, and could pass lavapipe's limit on iterations.
// FACTS: {"local_size": [64, 1, 1], "global_size": [4096, 1, 1], "starts_at_origin": true, "schedule": {"exactly": {"items": [4, 1, 1], "group": [64, 1, 1], "lane_dimension": 0, "strided": false, "unroll": 4}}}
// CHECK-COUNT-1: OpLoopMerge

kernel void collatz(global uint *steps)
{
    uint count = 0;
    for (uint n = get_global_id(0) + 1; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    steps[get_global_id(0)] = count;
}
