// So little work that only the launch takes time.

__kernel void increment(__global int *counts)
{
    counts[get_global_id(0)]++;
}
