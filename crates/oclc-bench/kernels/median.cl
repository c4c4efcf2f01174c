// A 3 x 3 median filter on bytes. Pixels beyond the edge repeat the edge.

static void sort(uchar *values, int count)
{
    for (int i = 0; i < count - 1; i++) {
        for (int j = 0; j < count - 1 - i; j++) {
            if (values[j] > values[j + 1]) {
                uchar larger = values[j];
                values[j] = values[j + 1];
                values[j + 1] = larger;
            }
        }
    }
}

__kernel void median(__global const uchar *src, __global uchar *dst, int cols, int rows)
{
    int col = get_global_id(0);
    int row = get_global_id(1);

    if (col < cols && row < rows) {
        uchar window[9];
        int count = 0;
        for (int r = row - 1; r <= row + 1; r++)
            for (int c = col - 1; c <= col + 1; c++)
                window[count++] = src[clamp(r, 0, rows - 1) * cols + clamp(c, 0, cols - 1)];
        sort(window, 9);
        dst[row * cols + col] = window[4];
    }
}
