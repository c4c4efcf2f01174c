// Converts between the channels of a pixel and a colour. A colour here is the bits of its four
// lanes: floats, unless the format holds plain integers. With a known format, all choices fold.

#define FORMAT_ORDER (format >> 16)
#define FORMAT_TYPE (format & 0xffff)

#define HOLDS_SIGNED (FORMAT_TYPE - CLK_SIGNED_INT8 <= CLK_SIGNED_INT32 - CLK_SIGNED_INT8)
#define HOLDS_INTEGERS (FORMAT_TYPE - CLK_SIGNED_INT8 <= CLK_UNSIGNED_INT32 - CLK_SIGNED_INT8)
#define HOLDS_SNORM (FORMAT_TYPE <= CLK_SNORM_INT16)
#define HOLDS_NORMALIZED (FORMAT_TYPE <= CLK_UNORM_INT16)

uint __channel_bits(KNOWN uint format) {
    switch (FORMAT_TYPE) {
    case CLK_SNORM_INT8: case CLK_UNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8:
        return 8;
    case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: case CLK_FLOAT:
        return 32;
    default:
        return 16;
    }
}

uint __pixel_bytes(KNOWN uint format) {
    uint order = FORMAT_ORDER;
    int has_one = (order <= CLK_A) | (order == CLK_INTENSITY) | (order == CLK_LUMINANCE);
    return (has_one ? 1 : order <= CLK_RA ? 2 : 4) * __channel_bits(format) / 8;
}

// `channel` may have other bits above its own.
uint __decode_channel(KNOWN uint format, uint channel) {
    uint unused_bits = 32 - __channel_bits(format);
    uint unsigned_max = ~0u >> unused_bits;
    int with_sign = (int)(channel << unused_bits) >> unused_bits;
    channel &= unsigned_max;

    // Multiplying by the reciprocal is within the 1.5 ulp allowed, and exact for the largest value.
    if (HOLDS_SNORM) {
        float step = unused_bits == 24 ? 0x1.020408p-7f : 0x1.0002p-15f;
        return as_uint(max(with_sign, -(int)(unsigned_max / 2)) * step);
    }
    if (HOLDS_NORMALIZED) {
        return as_uint(channel * (unused_bits == 24 ? 0x1.010102p-8f : 0x1.0001p-16f));
    }
    if (FORMAT_TYPE == CLK_HALF_FLOAT) {
        ushort bits = channel;
        return as_uint(vload_half(0, (half *)&bits));
    }
    return HOLDS_SIGNED ? with_sign : channel;
}

// The result has no bits above the channel's own.
uint __encode_channel(KNOWN uint format, uint lane) {
    uint unsigned_max = ~0u >> (32 - __channel_bits(format));
    int signed_max = unsigned_max / 2;
    float number = as_float(lane);

    if (HOLDS_SNORM | HOLDS_SIGNED) {
        int value = HOLDS_SNORM ? convert_int_sat_rte(number * signed_max) : (int)lane;
        return min(max(value, ~signed_max), signed_max) & unsigned_max;
    }
    if (HOLDS_NORMALIZED) {
        return rint(fmin(fmax(number, 0.0f), 1.0f) * unsigned_max);
    }
    if (FORMAT_TYPE == CLK_HALF_FLOAT) {
        ushort bits;
        vstore_half(number, 0, (half *)&bits);
        return bits;
    }
    return min(lane, unsigned_max);
}

// The border colour is that of channels that are all zero.
uint4 __color_of_channels(KNOWN uint format, uint4 c) {
    uint one = HOLDS_INTEGERS ? 1 : as_uint(1.0f);
    switch (FORMAT_ORDER) {
    case CLK_R:         return (uint4)(c.x, 0, 0, one);
    case CLK_A:         return (uint4)(0, 0, 0, c.x);
    case CLK_RG:        return (uint4)(c.xy, 0, one);
    case CLK_RA:        return (uint4)(c.x, 0, 0, c.y);
    case CLK_BGRA:      return c.zyxw;
    case CLK_ARGB:      return c.yzwx;
    case CLK_ABGR:      return c.wzyx;
    case CLK_INTENSITY: return c.xxxx;
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    default:            return c;
    }
}

uint4 __channels_of_color(KNOWN uint format, uint4 color) {
    switch (FORMAT_ORDER) {
    case CLK_A:    return color.wwww;
    case CLK_RA:   return color.xwww;
    case CLK_BGRA: return color.zyxw;
    case CLK_ARGB: return color.wxyz;
    case CLK_ABGR: return color.wzyx;
    default:       return color;
    }
}

// `words` starts with the pixel's bytes.
uint4 __decode_pixel(KNOWN uint format, uint4 words) {
    uint bits = __channel_bits(format);
    uint4 c = bits == 32 ? words
            : bits == 16 ? (uint4)(words.x, words.x >> 16, words.y, words.y >> 16)
                         : (uint4)(words.x, words.x >> 8, words.x >> 16, words.x >> 24);
    c = (uint4)(__decode_channel(format, c.x), __decode_channel(format, c.y),
                __decode_channel(format, c.z), __decode_channel(format, c.w));
    return __color_of_channels(format, c);
}

// The result starts with the pixel's bytes.
uint4 __encode_pixel(KNOWN uint format, uint4 color) {
    uint bits = __channel_bits(format);
    uint4 c = __channels_of_color(format, color);
    c = (uint4)(__encode_channel(format, c.x), __encode_channel(format, c.y),
                __encode_channel(format, c.z), __encode_channel(format, c.w));
    return bits == 32 ? c
         : bits == 16 ? (uint4)(c.x | c.y << 16, c.z | c.w << 16, 0, 0)
                      : (uint4)(c.x | c.y << 8 | c.z << 16 | c.w << 24, 0, 0, 0);
}
