#define TWO 2
#define HAS_TWO defined(TWO)
#if 1 + 2 * 3 == 7 && (1 ? 2 : 3) == TWO && -1 < 0 && !(-1 < 0u) && -7 / 2 == -3 && -8 >> 1 == -4
arithmetic
#endif
#if 0xFFFFFFFFFFFFFFFF > 0 && 'a' == 97 && '\xff' < 0 && 010 == 8 && (1 ? -1 : 0u) > 0
literals
#endif
#if defined TWO && HAS_TWO && !defined(THREE) && !THREE && defined FLT_MAX && true
defined_names
#endif
#if (0 && 1 / 0) || (1 || 1 % 0) && (1 ? 1 : 1 / 0)
unevaluated
#endif
#if 0
  it's not even tokens @ "/*"
# if ( bad
# else
#  unknown
# endif
/*
#endif
*/
#elif TWO == 2
second
#elif 1 / 0
#else
#endif
#if __has_attribute(__packed__) && !__has_builtin(x) && defined(__has_feature)
capabilities
#endif
#
// ---- expected
#line 4 "preprocess/conditions.cl"
arithmetic


literals


defined_names


unevaluated
#line 25 "preprocess/conditions.cl"
second




capabilities
