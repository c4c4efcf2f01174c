// One pass of a separable blur, along `direction`.

__constant sampler_t sampler =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void blur(__read_only image2d_t in, __write_only image2d_t out,
                   __constant float *weights, int radius, int2 direction)
{
    int2 position = (int2)(get_global_id(0), get_global_id(1));

    float4 sum = (float4)(0.0f);
    for (int i = -radius; i <= radius; i++)
        sum += weights[i + radius] * read_imagef(in, sampler, position + i * direction);
    write_imagef(out, position, sum);
}
