// The lanes of the arguments outnumber the 255 parameters that a SPIR-V function may have.
/*!
[config]
name: call_with_hundreds_of_lanes
kernel_name: run

[test]
name: each argument keeps its place
global_size: 1 0 0
arg_in: 0 buffer int[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
arg_out: 0 buffer int[16] 1768 1904 2040 2176 2312 2448 2584 2720 2856 2992 3128 3264 3400 3536 3672 3808
!*/

#define EACH(f) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16)
#define PARAMETER(n) int16 a##n,
#define TERM(n) n * a##n +
#define ARGUMENT(n) *x + n,

__attribute__((noinline)) int16 weigh(EACH(PARAMETER) int last) { return EACH(TERM) last; }

kernel void run(global int16 *x) { *x = weigh(EACH(ARGUMENT) 272); }
