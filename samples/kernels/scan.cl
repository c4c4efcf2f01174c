// Exclusive prefix sum, by Blelloch's algorithm. Each work-group scans a block of two elements
// for each work-item. The host scans the blocks' totals in the same way, then adds them back.
// The local size is a power of two.

__kernel void scan_blocks(__global const uint *in, __global uint *out, __global uint *totals,
                          __local uint *tree, uint n)
{
    uint lid = get_local_id(0);
    uint items = get_local_size(0);
    uint block = 2 * items;
    uint low = get_group_id(0) * block + lid;
    uint high = low + items;

    tree[lid] = low < n ? in[low] : 0;
    tree[lid + items] = high < n ? in[high] : 0;

    // Up the tree: the last element of each subtree becomes the subtree's sum.
    for (uint stride = 1; stride < block; stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (lid + 1) * 2 * stride - 1;
        if (right < block)
            tree[right] += tree[right - stride];
    }

    if (lid == 0) {
        totals[get_group_id(0)] = tree[block - 1];
        tree[block - 1] = 0;
    }

    // Down again: each subtree receives the sum of everything to its left.
    for (uint stride = items; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (lid + 1) * 2 * stride - 1;
        if (right < block) {
            uint left_sum = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left_sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (low < n)
        out[low] = tree[lid];
    if (high < n)
        out[high] = tree[lid + items];
}

// Adds to each block the sum of the blocks before it. Takes the same range as scan_blocks.
__kernel void add_offsets(__global uint *data, __global const uint *offsets, uint n)
{
    uint items = get_local_size(0);
    uint low = get_group_id(0) * 2 * items + get_local_id(0);
    uint high = low + items;
    uint offset = offsets[get_group_id(0)];

    if (low < n)
        data[low] += offset;
    if (high < n)
        data[high] += offset;
}
