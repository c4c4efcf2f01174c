// Convolution with a square filter of any radius. Pixels beyond the edge repeat the edge.

__kernel void convolve(__global const float *in, __global float *out, __constant float *filter,
                       int width, int height, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float sum = 0.0f;
    int tap = 0;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            int sx = clamp(x + i, 0, width - 1);
            int sy = clamp(y + j, 0, height - 1);
            sum += in[sy * width + sx] * filter[tap++];
        }
    }
    out[y * width + x] = sum;
}
