// Facts about the element type of a template.

#define T_BITS ((int)sizeof(T) * 8)

// For integer types.
#define T_IS_SIGNED ((T)-1 < 0)
#define T_MIN ((T)(T_IS_SIGNED ? SIGN_BIT : 0))
#define T_MAX ((T)~T_MIN)

#define SIGN_BIT ((U)((U)1 << (T_BITS - 1)))

// For floating-point types. The mantissa's width does not count the implicit bit.
#define MANTISSA_BITS (sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52)
#define EXPONENT_BIAS (sizeof(T) == 2 ? 15 : sizeof(T) == 4 ? 127 : 1023)
#define MIN_NORMAL_BITS ((U)((U)1 << MANTISSA_BITS))
#define INFINITY_BITS ((U)(SIGN_BIT - MIN_NORMAL_BITS))
