// Adds to `bins` the number of times that each byte value occurs. A work-group counts in local
// memory first, so that only one global atomic for each bin and group remains.

#define BINS 256

__kernel void histogram(__global const uchar *bytes, uint n, __global uint *bins)
{
    __local uint counts[BINS];

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
