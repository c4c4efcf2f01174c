// The assignment step of k-means: finds each point's nearest centre, and counts the members.

__kernel void assign(__global const float *points, __global const float *centres,
                     __global int *membership, __global int *sizes,
                     int count, int clusters, int features)
{
    int p = get_global_id(0);
    if (p >= count)
        return;

    int best = 0;
    float best_distance = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[p * features + f] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < best_distance) {
            best_distance = distance;
            best = c;
        }
    }
    membership[p] = best;
    atomic_inc(&sizes[best]);
}
