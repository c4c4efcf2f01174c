struct point { int x; int y }
kernel void f(global int *out) {
    int a = 1
    out[0] = a
    out[1] = (a + 2;
    out[2 = 3;
    out[3] = g(a));
    if (a > 0 { a = 1; }
    for (int i = 0, i < 4; i++) { a++; }
    a = a ? 1;
    int b[] = { 1 2 };
    return
}
// ---- expected
warning: expected ';' after the last member [-Wmissing-semicolon]
  ┌─ errors/punctuation.cl:1:27
  │
1 │ struct point { int x; int y }
  │                           ^

error: expected ';' after '}'
  ┌─ errors/punctuation.cl:1:30
  │
1 │ struct point { int x; int y }
  │                              ^

error: expected ';' after declaration
  ┌─ errors/punctuation.cl:3:14
  │
3 │     int a = 1
  │              ^

error: expected ';' after expression
  ┌─ errors/punctuation.cl:4:15
  │
4 │     out[0] = a
  │               ^

error: expected ')'
  ┌─ errors/punctuation.cl:5:20
  │
5 │     out[1] = (a + 2;
  │              -     ^
  │              │      
  │              to match this '('

error: expected ']'
  ┌─ errors/punctuation.cl:6:14
  │
6 │     out[2 = 3;
  │        -     ^
  │        │      
  │        to match this '['

error: extraneous ')' before ';'
  ┌─ errors/punctuation.cl:7:18
  │
7 │     out[3] = g(a));
  │                  ^

error: expected ')'
  ┌─ errors/punctuation.cl:8:14
  │
8 │     if (a > 0 { a = 1; }
  │        -     ^
  │        │      
  │        to match this '('

error: expected ';' in 'for' statement
  ┌─ errors/punctuation.cl:9:22
  │
9 │     for (int i = 0, i < 4; i++) { a++; }
  │                      ^

error: expected ':'
   ┌─ errors/punctuation.cl:10:14
   │
10 │     a = a ? 1;
   │              ^

error: expected '}'
   ┌─ errors/punctuation.cl:11:19
   │
11 │     int b[] = { 1 2 };
   │               -   ^
   │               │    
   │               to match this '{'

error: expected expression
   ┌─ errors/punctuation.cl:13:1
   │
13 │ }
   │ ^
