// Sums n floats into one value for each work-group. A second launch with a single group adds
// those up. The local size is a power of two, and `scratch` holds one float for each work-item.

__kernel void reduce_sum(__global const float *in, __global float *sums, __local float *scratch,
                         uint n)
{
    uint lid = get_local_id(0);

    // Neighbouring work-items read neighbouring elements, however long the input is.
    float sum = 0.0f;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
    scratch[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Fold the upper half onto the lower half until one value is left.
    for (uint width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (lid < width)
            scratch[lid] += scratch[lid + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        sums[get_group_id(0)] = scratch[0];
}
