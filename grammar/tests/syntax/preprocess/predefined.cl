M_PI_F M_SQRT2 INT_MIN NAN CLK_GLOBAL_MEM_FENCE __kernel_exec(8, float4)
#undef M_PI
float M_PI;
#define FLT_MAX 1
#define CHAR_BIT 8
FLT_MAX
// ---- expected
warning: 'FLT_MAX' macro redefined [-Wmacro-redefined]
  ┌─ preprocess/predefined.cl:4:9
  │
4 │ #define FLT_MAX 1
  │         ^^^^^^^

note: the previous definition is here
  ┌─ <built-in>:1:1
  │
1 │ FLT_MAX 0x1.fffffep127f
  │ ^^^^^^^

#undef M_PI
#line 1 "preprocess/predefined.cl"
3.141592653589793238462643f 1.414213562373095048801689 (-2147483647 -1) (__builtin_nanf("")) 2 __kernel __attribute__((work_group_size_hint(8, 1, 1), vec_type_hint(float4)))

float M_PI;


1
