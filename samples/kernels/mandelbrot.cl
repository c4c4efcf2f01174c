// Draws the Mandelbrot set, one RGBA pixel for each work-item. `corner` is the point of the
// complex plane at pixel (0, 0), and `spacing` the distance between pixels.

// How many times z = z * z + c runs before z leaves the circle of radius two.
static int escape_time(float2 c, int limit)
{
    float2 z = 0.0f;
    int count = 0;
    while (count < limit && dot(z, z) <= 4.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        count++;
    }
    return count;
}

// From black through blue, green and red, and back to black for the points of the set.
static uchar4 palette(float t)
{
    float s = 1.0f - t;
    float4 color = (float4)(9.0f * s * t * t * t, 15.0f * s * s * t * t, 8.5f * s * s * s * t, 1.0f);
    return convert_uchar4_sat(color * 255.0f);
}

__kernel void mandelbrot(__global uchar4 *image, int width, int height,
                         float2 corner, float spacing, int limit)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float2 c = corner + spacing * (float2)(x, y);
    image[y * width + x] = palette(sqrt((float)escape_time(c, limit) / limit));
}
