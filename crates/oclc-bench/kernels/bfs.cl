// Breadth-first search, one level for each launch. The host reads `deepest` after each, and stops
// when it no longer grows.

#define UNSEEN -1

__kernel void start(__global int *distance, __global int *deepest, int source)
{
    int node = get_global_id(0);
    distance[node] = node == source ? 0 : UNSEEN;
    if (node == source)
        *deepest = 0;
}

__kernel void expand(__global const int *first_edge, __global const int *targets,
                     __global int *distance, __global int *deepest, int nodes, int level)
{
    int node = get_global_id(0);
    if (node >= nodes || distance[node] != level)
        return;

    for (int edge = first_edge[node]; edge < first_edge[node + 1]; edge++) {
        int target = targets[edge];
        if (distance[target] == UNSEEN) {
            distance[target] = level + 1;
            *deepest = level + 1;
        }
    }
}
