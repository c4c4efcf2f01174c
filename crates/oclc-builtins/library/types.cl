// Facts about the element type of a template.

#define T_BITS BY_SIZE(8, 16, 32, 64)

// For integer types.
#define T_IS_SIGNED ((T)-1 < 0)
#define T_MIN ((T)(T_IS_SIGNED ? SIGN_BIT : 0))
#define T_MAX ((T)~T_MIN)

#define SIGN_BIT BY_SIZE(((U)0x80), ((U)0x8000), 0x80000000u, 0x8000000000000000ul)

// For floating-point types. The mantissa's width does not count the implicit bit.
#define MANTISSA_BITS BY_SIZE(10, 23, 52)
#define EXPONENT_BIAS BY_SIZE(15, 127, 1023)
#define MIN_NORMAL_BITS BY_SIZE(((U)0x0400), 0x00800000u, 0x0010000000000000ul)
#define INFINITY_BITS BY_SIZE(((U)0x7c00), 0x7f800000u, 0x7ff0000000000000ul)

// The same for the result type of a conversion.
#define R_BITS ((int)sizeof(R) * 8)
#define R_IS_SIGNED ((R)-1 < 0)
#define R_SIGN_BIT ((RU)((RU)1 << (R_BITS - 1)))
#define R_MIN ((R)(R_IS_SIGNED ? R_SIGN_BIT : 0))
#define R_MAX ((R)~R_MIN)
#define R_MANTISSA_BITS (sizeof(R) == 2 ? 10 : sizeof(R) == 4 ? 23 : 52)
#define R_EXPONENT_BIAS (sizeof(R) == 2 ? 15 : sizeof(R) == 4 ? 127 : 1023)
#define R_INFINITY_BITS ((RU)(R_SIGN_BIT - ((RU)1 << R_MANTISSA_BITS)))
