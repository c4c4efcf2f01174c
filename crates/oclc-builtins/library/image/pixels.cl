// Finds, loads and stores the pixel at whole coordinates. No coordinate leads outside the image.

// The dimensions that a sampler applies to. An array has its layer in the lane after them.
#define IMAGE_DIMENSIONS (shape <= SHAPE_1D_ARRAY ? 1 : shape <= SHAPE_2D_ARRAY ? 2 : 3)
#define IMAGE_IS_ARRAY ((shape == SHAPE_1D_ARRAY) | (shape == SHAPE_2D_ARRAY))

// The number of pixels or layers along each lane of a coordinate.
int3 __image_extents(KNOWN uint image, KNOWN uint shape) {
    int rows = __ir_image_height(image), slices = __ir_image_depth(image);
    return (int3)((int)__ir_image_width(image),
                  shape == SHAPE_1D_ARRAY ? slices : shape >= SHAPE_2D ? rows : 1,
                  shape >= SHAPE_2D_ARRAY ? slices : 1);
}

uint __pixel_index(KNOWN uint image, KNOWN uint shape, int3 at) {
    uint slice_pitch = __ir_image_slice_pitch(image);
    uint y_pitch = shape == SHAPE_1D_ARRAY ? slice_pitch : __ir_image_row_pitch(image);
    return at.x + at.y * y_pitch + at.z * slice_pitch;
}

uint4 __load_pixel(KNOWN uint image, KNOWN uint size_bytes, uint index) {
    global void *pixels = __ir_pixels(image);
    switch (size_bytes) {
    case 1:  return (uint4)((uint)((global uchar *)pixels)[index], 0, 0, 0);
    case 2:  return (uint4)((uint)((global ushort *)pixels)[index], 0, 0, 0);
    case 4:  return (uint4)(((global uint *)pixels)[index], 0, 0, 0);
    case 8:  return (uint4)(((global uint2 *)pixels)[index], 0, 0);
    default: return ((global uint4 *)pixels)[index];
    }
}

void __store_pixel(KNOWN uint image, KNOWN uint size_bytes, uint index, uint4 words) {
    global void *pixels = __ir_pixels(image);
    switch (size_bytes) {
    case 1:  ((global uchar *)pixels)[index] = words.x; break;
    case 2:  ((global ushort *)pixels)[index] = words.x; break;
    case 4:  ((global uint *)pixels)[index] = words.x; break;
    case 8:  ((global uint2 *)pixels)[index] = words.xy; break;
    default: ((global uint4 *)pixels)[index] = words;
    }
}

// The colour of the pixel nearest to `at`. With `has_border`, the border colour lies outside the
// image, but not beyond the layers of an array.
uint4 __read_color(KNOWN uint image, KNOWN uint shape, KNOWN int has_border, int3 at) {
    uint format = __ir_image_format(image);
    int3 inside = max(min(at, __image_extents(image, shape) - 1), 0);
    uint4 words = __load_pixel(image, __pixel_bytes(format), __pixel_index(image, shape, inside));
    int is_outside = (at.x != inside.x) | (IMAGE_DIMENSIONS > 1) & (at.y != inside.y)
                   | (IMAGE_DIMENSIONS > 2) & (at.z != inside.z);
    return __decode_pixel(format, has_border & is_outside ? (uint4)0 : words);
}

#pragma for float int uint
T4 __image_read(KNOWN uint image, KNOWN uint shape, int4 coord) {
    return as_T4(__read_color(image, shape, 0, coord.xyz));
}

#pragma for float int uint
void __image_write(KNOWN uint image, KNOWN uint shape, int4 coord, T4 color) {
    uint format = __ir_image_format(image);
    uint3 at = as_uint3(coord.xyz), extents = as_uint3(__image_extents(image, shape));
    if ((at.x < extents.x) & (at.y < extents.y) & (at.z < extents.z)) {
        uint index = __pixel_index(image, shape, coord.xyz);
        __store_pixel(image, __pixel_bytes(format), index, __encode_pixel(format, as_uint4(color)));
    }
}
