typedef int T, U;
void prototype(int T);
T after_prototype;
void takes_function(int(T), int(x));
struct s { T T; U : 1; };
void parameter(T T) { T * x; }
void blocks(void) {
    T * p;
    { int T = sizeof(T); T * q; }
    T * r;
    for (int T;;) if (T) T * s;
    T * t;
    T: goto T;
    enum { U }; U * u;
    int float4; float4 * v;
}
float4 w;
// ---- expected
(declare typedef int (T) (U))
(declare void (prototype (takes (int T))))
(declare 'T (after_prototype))
(declare void (takes_function (takes (int (takes ('T))) (int x))))
(declare (struct s ('T (T)) ('U (: 1))))
(function void parameter (takes ('T T)) {
  (T * x)})
(function void blocks (takes) {
  (declare 'T (p *))
  {
    (declare int (T = (sizeof (T))))
    (T * q)}
  (declare 'T (r *))
  (for (declare int (T)) ; ; (if T (T * s)))
  (declare 'T (t *))
  (label T (goto T))
  (declare (enum (U)))
  (U * u)
  (declare int (float4))
  (float4 * v)})
(declare float4 (w))
