// The conversions from T to R that are more than one instruction. Vulkan's own round to nearest
// even, or towards zero when the result is an integer, and are undefined out of range.

// The values of ROUNDING.
#define TO_NEAREST_EVEN 0
#define TOWARDS_ZERO 1
#define UPWARDS 2
#define DOWNWARDS 3

// Whether a directed rounding makes the magnitude of a number with the sign `negative` larger.
#define ROUNDS_AWAY (ROUNDING == UPWARDS ? !negative : ROUNDING == DOWNWARDS ? negative : 0)

#pragma for integers
R __saturate(T x) {
    if (T_IS_SIGNED && (!R_IS_SIGNED || R_BITS < T_BITS)) {
        x = max(x, (T)R_MIN);
    }
    if (R_BITS - R_IS_SIGNED < T_BITS - T_IS_SIGNED) {
        x = min(x, (T)R_MAX);
    }
    return x;
}

// Rounds so that the conversion instruction, which truncates, gives the right integer.
#pragma for float double
T __round_for_truncation(T x) {
    return ROUNDING == TO_NEAREST_EVEN ? rint(x)
         : ROUNDING == UPWARDS         ? ceil(x)
         : ROUNDING == DOWNWARDS       ? floor(x)
                                       : x;
}

#pragma for float double
R __round_to_integer(T x) { return __round_for_truncation(x); }

#pragma for float double
R __saturate(T x) {
    x = __round_for_truncation(x);
    // R_MAX + 1 is a power of two, and so exact where R_MAX may not be.
    int too_high = x >= (T)(R_MAX / 2 + 1) * 2;
    int too_low = x <= (T)R_MIN;
    R in_range = (too_high | too_low | isnan(x)) ? (T)0 : x;
    return too_high ? R_MAX : too_low ? R_MIN : in_range;
}

// A directed rounding: converts the leading bits, which is exact, then steps away if need be.
#pragma for integers
R __round_to_float(T x) {
    int negative = x < 0;
    U magnitude = abs(x);
    int dropped_count = max(T_BITS - (int)clz(magnitude) - (R_MANTISSA_BITS + 1), 0);
    U kept = magnitude >> dropped_count << dropped_count;
    RU bits = as_RU((R)kept) + (ROUNDS_AWAY & (kept != magnitude));
    if (sizeof(R) == 2) {
        bits = kept > 65504 ? R_INFINITY_BITS - !ROUNDS_AWAY : bits;
    }
    return as_R((RU)(negative ? bits | R_SIGN_BIT : bits));
}

// The bits of the narrower floating-point type R. Integer code needs no device support for R.
#pragma for float double
RU __narrowed_bits(T x) {
    int negative = signbit(x);
    U magnitude = X_MAGNITUDE_BITS;
    int exponent = (int)(magnitude >> MANTISSA_BITS) - EXPONENT_BIAS + R_EXPONENT_BIAS;
    U implicit_bit = magnitude >= MIN_NORMAL_BITS ? MIN_NORMAL_BITS : 0;
    U significand = (magnitude & (MIN_NORMAL_BITS - 1)) | implicit_bit;

    // A denormal result keeps fewer bits. Past the limit, all are below half of the last place.
    int dropped_count = MANTISSA_BITS - R_MANTISSA_BITS + max(1 - exponent, 0);
    dropped_count = min(dropped_count, MANTISSA_BITS + 2);
    U dropped_mask = ((U)1 << dropped_count) - 1;
    if (ROUNDING == TO_NEAREST_EVEN) {
        significand += (dropped_mask >> 1) + ((significand >> dropped_count) & 1);
    } else {
        significand += ROUNDS_AWAY ? dropped_mask : 0;
    }

    // The implicit bit, and any carry out of it, add to the exponent.
    U bits = ((U)max(exponent - 1, 0) << R_MANTISSA_BITS) + (significand >> dropped_count);
    int reaches_infinity = (ROUNDING == TO_NEAREST_EVEN) | ROUNDS_AWAY | isinf(x);
    bits = min(bits, (U)(R_INFINITY_BITS - !reaches_infinity));
    bits = isnan(x) ? R_INFINITY_BITS | (R_INFINITY_BITS >> 1) : bits;
    return negative ? bits | R_SIGN_BIT : bits;
}

#pragma for float double
R __round_to_float(T x) { return as_R(__narrowed_bits(x)); }

#define KEEPS_HALF_VALUES (__has_feature_preserve_denormals16() & __has_feature_preserve_specials16())
#define CONVERTS_HALF_EXACTLY (__has_feature_float16() & KEEPS_HALF_VALUES)

// For vstore_half.
#pragma for float double
ushort __to_half_bits(T x) {
    if (sizeof(T) == 4 && ROUNDING == TO_NEAREST_EVEN) {
        if (CONVERTS_HALF_EXACTLY & __has_feature_round_to_even16()) {
            return as_ushort((half)x);
        }
    }
    return __narrowed_bits(x);
}

// For vload_half.
float __from_half_bits(ushort bits) {
    if (CONVERTS_HALF_EXACTLY) {
        return as_half(bits);
    }
    uint magnitude = bits & 0x7fff;
    uint rebias = magnitude >= 0x7c00 ? (255 - 31) << 23 : (127 - 15) << 23;
    uint denormal = as_uint(magnitude * 0x1p-24f);
    uint widened = magnitude < 0x400 ? denormal : (magnitude << 13) + rebias;
    return as_float(widened | (bits & 0x8000u) << 16);
}
