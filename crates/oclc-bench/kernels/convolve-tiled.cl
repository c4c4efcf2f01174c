// Convolution with a 9 x 9 filter. A work-group first loads its pixels and their halo into local
// memory. Pixels beyond the edge repeat the edge.

#define RADIUS 4
#define TAPS (2 * RADIUS + 1)
#define GROUP_X 32
#define GROUP_Y 8
#define TILE_X (GROUP_X + 2 * RADIUS)
#define TILE_Y (GROUP_Y + 2 * RADIUS)

__kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))
void convolve_tiled(__global const float *restrict in, __global float *restrict out,
                    __constant float *filter, int width, int height)
{
    __local float tile[TILE_Y][TILE_X];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int left = get_group_id(0) * GROUP_X - RADIUS;
    const int top = get_group_id(1) * GROUP_Y - RADIUS;

    for (int j = ly; j < TILE_Y; j += GROUP_Y) {
        const int row = min(max(top + j, 0), height - 1);
        for (int i = lx; i < TILE_X; i += GROUP_X)
            tile[j][i] = in[mad24(row, width, min(max(left + i, 0), width - 1))];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
#pragma unroll
    for (int j = 0; j < TAPS; j++) {
#pragma unroll
        for (int i = 0; i < TAPS; i++)
            sum += tile[ly + j][lx + i] * filter[j * TAPS + i];
    }

    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[mad24(y, width, x)] = sum;
}
