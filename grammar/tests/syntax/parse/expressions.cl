typedef float4 V;
void f(void) {
    a + b * c - d << 1 < e == f & g ^ h | i && j || k;
    a || b && c | d ^ e & f != g >= h >> i + j % k;
    a * (b + c) * d - e - f;
    a = b += c ? d, e : f ?: g, h;
    -*p++ + ++q->x.y[1](2, 3) & &r;
    sizeof a + sizeof(int) * sizeof(a)[0] + vec_step(float3) + __alignof__(a);
    (float4)(a, (b, c), d);
    (int2)(1, 2).x;
    (float)(v).x;
    (float4)(float)1;
    (V)(a, b).lo[0];
    (V *)(a);
    (struct s){ .a = 1, .b[2] = { 3, }, [1 ... 2] = 4 }.a;
    __extension__ ({ typeof(a) t = a; t; });
    __builtin_offsetof(struct s, b[1].c) + __builtin_astype(a, int);
}
// ---- expected
(declare typedef float4 (V))
(function void f (takes) {
  ((((((((((a + (b * c)) - d) << 1) < e) == f) & g) ^ h) | i) && j) || k)
  (a || (b && (c | (d ^ (e & (f != (g >= (h >> (i + (j % k))))))))))
  ((((a * ((b + c))) * d) - e) - f)
  ((a = (b += (c ? (d , e) : (f ? : g)))) , h)
  (((negate (deref (postincrement p))) + (preincrement (call (index ((q -> x) . y) 1) 2 3))) & (addressof r))
  ((((sizeof a) + ((sizeof (type int)) * (sizeof (index (a) 0_8)))) + (vecstep (type float3))) + (alignof (a)))
  (vector (type float4) a ((b , c)) d)
  ((vector (type int2) 1 2) . x)
  (cast (type float) ((v) . x))
  (cast (type float4) (cast (type float) 1))
  ((cast (type 'V) (index (((a , b)) . lo) 0_8)) or (index ((vector (type 'V) a b) . lo) 0_8))
  (cast (type 'V *) (a))
  ((compound (type (struct s)) {.a 1 .b [2] {3} [1 to 2] 4}) . a)
  ({
    (declare (typeof a) (t = a))
    t})
  ((offsetof (type (struct s)) .b [1] .c) + (astype a (type int)))})
