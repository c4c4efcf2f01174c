unsigned long int a, *const *b[2], (*c)[3], (*d)(int, ...), e(void);
long static unsigned const f = 1;
signed char g; unsigned h; size_t i; atomic_int j;
__kernel void k(__global const float4 *__restrict in, read_only image2d_t, int m[static const 4]);
struct s { int a : 3, : 0; union { int b; float c; };; _Static_assert(1, "ok"); };
enum e { A, B = 2, };
typedef unsigned int uint;
uint l;;
// ---- expected
(declare ulong (a) (b (array 2) * * const) (c * (array 3)) (d * (takes (int) ...)) (e (takes)))
(declare static const ulong (f = 1))
(declare char (g))
(declare uint (h))
(declare sizet (i))
(declare atomic(int) (j))
(declare kernel void (k (takes (const global float4 in * restrict) (readonly image(image2d)) (int m (array const 4)))))
(declare (struct s (int (a : 3) (: 0_8)) ((union (int (b)) (float (c)))) (assert 1 "ok")))
(declare (enum e (A) (B 2)))
(declare typedef uint (uint))
(declare 'uint (l))
