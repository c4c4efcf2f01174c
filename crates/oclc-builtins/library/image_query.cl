// What a kernel can ask about an image. To the library, an image and a sampler are each a uint.

// Marks a parameter for whose constant arguments the function is copied.
#define KNOWN __attribute__((specialized))

// In the order of `ImageShape`.
#define SHAPE_1D 0
#define SHAPE_1D_BUFFER 1
#define SHAPE_1D_ARRAY 2
#define SHAPE_2D 3
#define SHAPE_2D_ARRAY 4
#define SHAPE_3D 5

int get_image_width(KNOWN uint image) { return __ir_image_width(image); }

int get_image_height(KNOWN uint image) { return __ir_image_height(image); }

int get_image_depth(KNOWN uint image) { return __ir_image_depth(image); }

size_t get_image_array_size(KNOWN uint image) { return __ir_image_depth(image); }

int get_image_channel_order(KNOWN uint image) { return __ir_image_format(image) >> 16; }

int get_image_channel_data_type(KNOWN uint image) { return __ir_image_format(image) & 0xffff; }

int2 __image_dim2(KNOWN uint image) {
    return (int2)(__ir_image_width(image), __ir_image_height(image));
}

int4 __image_dim4(KNOWN uint image) {
    return (int4)(__image_dim2(image), __ir_image_depth(image), 0);
}
