// Reads with a sampler, by the formulas of "Addressing and Filter Modes" in the specification.

#define SAMPLER_ADDRESSING (sampler & 0xe)
#define SAMPLER_HAS_BORDER (SAMPLER_ADDRESSING == CLK_ADDRESS_CLAMP)
#define SAMPLER_IS_LINEAR ((sampler & CLK_FILTER_LINEAR) != 0)

// A coordinate in pixels, measured so that its floor is the first pixel to read. Nothing changes
// beyond the first pixel outside the image, so it stops there, where it fits an int.
float __sample_position(KNOWN uint sampler, float s, int extent) {
    if (SAMPLER_ADDRESSING == CLK_ADDRESS_REPEAT) {
        s -= __ir_floor(s);
    } else if (SAMPLER_ADDRESSING == CLK_ADDRESS_MIRRORED_REPEAT) {
        s = fabs(s - 2.0f * rint(0.5f * s));
    }
    float u = sampler & CLK_NORMALIZED_COORDS_TRUE ? s * extent : s;
    return fmin(fmax(SAMPLER_IS_LINEAR ? u - 0.5f : u, -1.0f), (float)extent);
}

// The same for any lane of a coordinate.
float __lane_position(KNOWN uint shape, KNOWN uint sampler, KNOWN uint lane, float s, int extent) {
    if (lane < IMAGE_DIMENSIONS) {
        return __sample_position(sampler, s, extent);
    }
    int is_layer = IMAGE_IS_ARRAY & (lane == IMAGE_DIMENSIONS);
    return is_layer ? fmin(fmax(rint(s), 0.0f), (float)(extent - 1)) : 0.0f;
}

// `at` is at most one step outside the image.
uint4 __sample_pixel(KNOWN uint image, KNOWN uint shape, KNOWN uint sampler, int3 at) {
    if (SAMPLER_ADDRESSING == CLK_ADDRESS_REPEAT) {
        int3 extents = __image_extents(image, shape);
        at = at < 0 ? at + extents : at >= extents ? at - extents : at;
    }
    return __read_color(image, shape, SAMPLER_HAS_BORDER, at);
}

uint4 __sample(KNOWN uint image, KNOWN uint shape, KNOWN uint sampler, float4 coord) {
    int3 extents = __image_extents(image, shape);
    float3 position = (float3)(__lane_position(shape, sampler, 0, coord.x, extents.x),
                               __lane_position(shape, sampler, 1, coord.y, extents.y),
                               __lane_position(shape, sampler, 2, coord.z, extents.z));
    float3 whole = (float3)(__ir_floor(position.x), __ir_floor(position.y), __ir_floor(position.z));
    int3 first = convert_int3(whole);
    if (!SAMPLER_IS_LINEAR) {
        return __sample_pixel(image, shape, sampler, first);
    }

    // Each bit of a corner's number says whether it is the second pixel of a dimension.
    float3 fraction = position - whole;
    float4 sum = 0;
    __attribute__((opencl_unroll_hint))
    for (int corner = 0; corner < 1 << IMAGE_DIMENSIONS; corner++) {
        int3 step = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        float3 share = step != 0 ? fraction : 1.0f - fraction;
        float4 color = as_float4(__sample_pixel(image, shape, sampler, first + step));
        sum = mad((float4)(share.x * share.y * share.z), color, sum);
    }
    return as_uint4(sum);
}

// Integers are never filtered.
#pragma for float int uint
T4 __image_sample_float(KNOWN uint image, KNOWN uint shape, KNOWN uint sampler, float4 coord) {
    int is_float = (T)0.5f != 0;
    return as_T4(__sample(image, shape, is_float ? sampler : sampler & ~CLK_FILTER_LINEAR, coord));
}

// Whole coordinates go only with samplers that neither scale, repeat nor filter.
#pragma for float int uint
T4 __image_sample_int(KNOWN uint image, KNOWN uint shape, KNOWN uint sampler, int4 coord) {
    return as_T4(__read_color(image, shape, SAMPLER_HAS_BORDER, coord.xyz));
}
