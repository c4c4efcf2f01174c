#define A(...) __attribute__((__VA_ARGS__))
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
A(a) struct A(b) s { int A(c) x A(d), y; } A(__packed__) v A(e), A(f) *A(g) w;
enum A(a) { X A(b) = 1 } A(c);
kernel A(reqd_work_group_size(1, 2 * 4, 1), vec_type_hint(float4),, const) void k(int p A(a))
#pragma OPENCL EXTENSION all : disable
{
    #pragma OPENCL FP_CONTRACT OFF
    _Alignas(16) int x;
    #pragma unroll
    for (;;)
        #pragma unroll 2 + 2;
        while (x) A(fallthrough);
    #pragma nounroll
    do { x = A(misplaced) 1; } while (x);
    #pragma unroll
    x;
    #pragma vendor anything
    #pragma STDC FP_CONTRACT DEFAULT
}
#pragma OPENCL EXTENSION broken
#pragma OPENCL FP_CONTRACT ON
// ---- expected
warning: pragma ignored: expected a loop after it [-Wignored-pragmas]
   ┌─ parse/attributes_and_pragmas.cl:16:6
   │
16 │     #pragma unroll
   │      ^^^^^^^^^^^^^

warning: pragma ignored: expected 'NAME : enable' or 'NAME : disable' [-Wignored-pragmas]
   ┌─ parse/attributes_and_pragmas.cl:21:2
   │
21 │ #pragma OPENCL EXTENSION broken
   │  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

warning: attribute 'misplaced' has no effect here [-Wignored-attributes]
   ┌─ parse/attributes_and_pragmas.cl:15:16
   │
15 │     do { x = A(misplaced) 1; } while (x);
   │                ^^^^^^^^^

(extension cl_khr_fp64 true)
(declare @(a) (struct @(b) @(packed) s (@(c) int (x @(d)) (y))) (v @(e)) (w * @(f) @(g)))
(declare (enum @(a) @(c) (X @(b) 1)))
(extension all false)
(function @(reqd_work_group_size 1 (2 * 4) 1) @(vec_type_hint (type float4)) @(const) kernel void k (takes (int p @(a))) {
  (contract false)
  (declare @(aligned 16) int (x))
  (@(opencl_unroll_hint) (for ; ; (@(opencl_unroll_hint (2 + 2)) (while x (@(fallthrough) ;)))))
  (@(opencl_unroll_hint 1) (do {
    (x = 1)} x))
  x
  (contract)})
(contract true)
