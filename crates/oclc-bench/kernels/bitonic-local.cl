// Bitonic sort with a work-item for each pair. All steps that stay inside a block of BLOCK keys
// run in local memory.

#define BLOCK 512

// The lower index of a work-item's pair.
inline uint lower(uint item, uint stride)
{
    return 2 * item - (item & (stride - 1));
}

// The steps from `stride` down to 1, towards sorted runs of `size` keys.
inline void merge_in_block(__local uint *block, uint size, uint stride)
{
    for (; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint i = lower(get_local_id(0), stride);
        bool ascending = (get_global_id(0) & (size / 2)) == 0;
        uint a = block[i], b = block[i + stride];
        block[i] = ascending ? min(a, b) : max(a, b);
        block[i + stride] = ascending ? max(a, b) : min(a, b);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void sort_blocks(__global const uint *in, __global uint *out)
{
    __local uint block[BLOCK];
    vstore2(vload2(get_global_id(0), in), get_local_id(0), block);
    for (uint size = 2; size <= BLOCK; size <<= 1)
        merge_in_block(block, size, size / 2);
    vstore2(vload2(get_local_id(0), block), get_global_id(0), out);
}

__kernel void merge_global(__global uint *keys, uint size, uint stride)
{
    uint i = lower(get_global_id(0), stride);
    uint a = keys[i], b = keys[i + stride];
    if ((a > b) == ((i & size) == 0)) {
        keys[i] = b;
        keys[i + stride] = a;
    }
}

__kernel void merge_blocks(__global uint *keys, uint size)
{
    __local uint block[BLOCK];
    vstore2(vload2(get_global_id(0), keys), get_local_id(0), block);
    merge_in_block(block, size, BLOCK / 2);
    vstore2(vload2(get_local_id(0), block), get_global_id(0), keys);
}
