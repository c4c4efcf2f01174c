// Rotates an image about its centre, with bilinear filtering.

kernel void rotate_image(read_only image2d_t source, write_only image2d_t target, float angle)
{
    const sampler_t linear =
        CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

    int x = get_global_id(0), y = get_global_id(1);
    if (x >= get_image_width(target) || y >= get_image_height(target))
        return;

    float2 centre = 0.5f * convert_float2(get_image_dim(source));
    float2 p = (float2)(x + 0.5f, y + 0.5f) - centre;
    float c = cos(angle), s = sin(angle);
    float2 from = (float2)(c * p.x - s * p.y, s * p.x + c * p.y) + centre;
    write_imagef(target, (int2)(x, y), read_imagef(source, linear, from));
}
