// Transposes through local memory, so that both reads and writes run along rows. A group of
// TILE x ROWS work-items moves TILE x TILE elements.

#define TILE 32
#define ROWS 8

__kernel void transpose(__global const float *in, __global float *out, uint width, uint height)
{
    // The extra column keeps a column's elements in different banks.
    __local float tile[TILE][TILE + 1];
    uint lx = get_local_id(0), ly = get_local_id(1);

    uint x = get_group_id(0) * TILE + lx;
    uint y = get_group_id(1) * TILE + ly;
    for (uint j = 0; j < TILE; j += ROWS)
        if (x < width && y + j < height)
            tile[ly + j][lx] = in[(y + j) * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * TILE + lx;
    y = get_group_id(0) * TILE + ly;
    for (uint j = 0; j < TILE; j += ROWS)
        if (x < height && y + j < width)
            out[(y + j) * height + x] = tile[lx][ly + j];
}
