struct point { int x; };
typedef int counter;
__kernal void f(global flaot *in, point p) {
    flaot x = in[0];
    cuonter n = 1;
    n = (unit)x;
    in = (global Real *)in + (Other *)0;
    short float y;
    global local int *z;
    n = counter + 1;
    retrun n;
}
INLINE int g(void) { return 1; }
static h(void) { return 2; }
int old(a) int b; { return a; }
// ---- expected
error: unknown type name '__kernal'; did you mean '__kernel'?
  ┌─ errors/types.cl:3:1
  │
3 │ __kernal void f(global flaot *in, point p) {
  │ ^^^^^^^^

error: unknown type name 'flaot'; did you mean 'float'?
  ┌─ errors/types.cl:3:24
  │
3 │ __kernal void f(global flaot *in, point p) {
  │                        ^^^^^

error: must write 'struct point' to refer to this type
  ┌─ errors/types.cl:3:35
  │
3 │ __kernal void f(global flaot *in, point p) {
  │                                   ^^^^^

error: unknown type name 'cuonter'; did you mean 'counter'?
  ┌─ errors/types.cl:5:5
  │
5 │     cuonter n = 1;
  │     ^^^^^^^

error: unknown type name 'unit'; did you mean 'uint'?
  ┌─ errors/types.cl:6:10
  │
6 │     n = (unit)x;
  │          ^^^^

error: unknown type name 'Real'
  ┌─ errors/types.cl:7:18
  │
7 │     in = (global Real *)in + (Other *)0;
  │                  ^^^^

error: unknown type name 'Other'
  ┌─ errors/types.cl:7:31
  │
7 │     in = (global Real *)in + (Other *)0;
  │                               ^^^^^

error: cannot combine 'float' with the type before it
  ┌─ errors/types.cl:8:11
  │
8 │     short float y;
  │           ^^^^^

error: cannot combine 'local' with the address space before it
  ┌─ errors/types.cl:9:12
  │
9 │     global local int *z;
  │            ^^^^^

error: unexpected type name 'counter': expected expression
   ┌─ errors/types.cl:10:9
   │
10 │     n = counter + 1;
   │         ^^^^^^^

error: unknown type name 'retrun'; did you mean 'return'?
   ┌─ errors/types.cl:11:5
   │
11 │     retrun n;
   │     ^^^^^^

error: unknown type name 'INLINE'; did you mean 'inline'?
   ┌─ errors/types.cl:13:1
   │
13 │ INLINE int g(void) { return 1; }
   │ ^^^^^^

warning: the type is missing, so it is 'int' [-Wimplicit-int]
   ┌─ errors/types.cl:14:8
   │
14 │ static h(void) { return 2; }
   │        ^

warning: the parameters' types belong within the parentheses [-Wdeprecated-non-prototype]
   ┌─ errors/types.cl:15:10
   │
15 │ int old(a) int b; { return a; }
   │          ^

error: this must declare a parameter, once and without a value
   ┌─ errors/types.cl:15:16
   │
15 │ int old(a) int b; { return a; }
   │                ^
