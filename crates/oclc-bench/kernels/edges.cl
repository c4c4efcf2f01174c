// Sobel edge detection on an image with three bytes for each pixel.

__kernel void to_gray(__global const unsigned char *rgb, __global unsigned char *gray, int pixels)
{
    int i = get_global_id(0);
    if (i < pixels)
        gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__kernel void sobel(__global const unsigned char *gray, __global unsigned char *edges, int w, int h)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int i = y * w + x;

    if (x == 0 || y == 0 || x == w - 1 || y == h - 1) {
        edges[i] = 0;
        return;
    }
    int gx = gray[i - w + 1] + 2 * gray[i + 1] + gray[i + w + 1]
           - gray[i - w - 1] - 2 * gray[i - 1] - gray[i + w - 1];
    int gy = gray[i + w - 1] + 2 * gray[i + w] + gray[i + w + 1]
           - gray[i - w - 1] - 2 * gray[i - w] - gray[i - w + 1];
    float magnitude = sqrt((float)(gx * gx + gy * gy));
    edges[i] = magnitude > 255.0f ? 255 : (unsigned char)magnitude;
}
