#define INNER(x) (x + )
#define OUTER(x) INNER(x) * 2
#define STORE(x) out = x
void f(int out) {
    out = OUTER(1);
    STORE(1)
    STORE(2 2);
// ---- expected
error: expected expression
  ┌─ errors/through_macros.cl:5:11
  │
1 │ #define INNER(x) (x + )
  │                       - expanded from macro 'INNER'
2 │ #define OUTER(x) INNER(x) * 2
  │                  -------- expanded from macro 'OUTER'
  ·
5 │     out = OUTER(1);
  │           ^^^^^^^^

error: expected ';' after expression
  ┌─ errors/through_macros.cl:6:12
  │
6 │     STORE(1)
  │            ^

error: expected ';' after expression
  ┌─ errors/through_macros.cl:7:12
  │
7 │     STORE(2 2);
  │            ^

error: expected '}'
  ┌─ errors/through_macros.cl:7:16
  │
4 │ void f(int out) {
  │                 - this '{' is not closed
  ·
7 │     STORE(2 2);
  │                ^
