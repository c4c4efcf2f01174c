#define N 4
#define PRAGMA(x) _Pragma(#x)
#pragma unroll N
#pragma OPENCL EXTENSION N : enable
a PRAGMA(unroll (N + 1)) b _Pragma("say \"hi\"") c
#pragma push_macro("N")
#undef N
N
#pragma pop_macro("N")
N
// ---- expected
#line 3 "preprocess/pragmas.cl"
#pragma unroll 4
#pragma OPENCL EXTENSION N : enable
a
#line 5 "preprocess/pragmas.cl"
#pragma unroll (4 + 1)
#line 5 "preprocess/pragmas.cl"
b
#line 5 "preprocess/pragmas.cl"
#pragma say "hi"
#line 5 "preprocess/pragmas.cl"
c


N

4
