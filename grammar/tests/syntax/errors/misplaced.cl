void f(int a,) {}
void g(int a) {
    int local = 1;
    int half = 2;
    int case;
    a = ;
    a = a.;
    if a > 1 { a = 2; } else { a = 3; }
    a = 1; else a = 2;
}
}
for (;;) {}
void h(void) {
    if (1) {
}
void i(void) {}
// ---- expected
error: expected a type
  ┌─ errors/misplaced.cl:1:14
  │
1 │ void f(int a,) {}
  │              ^

error: 'local' is a keyword and cannot be a name
  ┌─ errors/misplaced.cl:3:9
  │
3 │     int local = 1;
  │         ^^^^^

error: 'half' is a keyword and cannot be a name
  ┌─ errors/misplaced.cl:4:9
  │
4 │     int half = 2;
  │         ^^^^

error: 'case' is a keyword and cannot be a name
  ┌─ errors/misplaced.cl:5:9
  │
5 │     int case;
  │         ^^^^

error: expected expression
  ┌─ errors/misplaced.cl:6:9
  │
6 │     a = ;
  │         ^

error: expected a name
  ┌─ errors/misplaced.cl:7:11
  │
7 │     a = a.;
  │           ^

error: expected '(' after 'if'
  ┌─ errors/misplaced.cl:8:8
  │
8 │     if a > 1 { a = 2; } else { a = 3; }
  │        ^

error: 'else' without an 'if'
  ┌─ errors/misplaced.cl:9:12
  │
9 │     a = 1; else a = 2;
  │            ^^^^

error: extraneous closing brace
   ┌─ errors/misplaced.cl:11:1
   │
11 │ }
   │ ^

error: expected a declaration
   ┌─ errors/misplaced.cl:12:1
   │
12 │ for (;;) {}
   │ ^^^

error: function definition is not allowed here
   ┌─ errors/misplaced.cl:16:14
   │
13 │ void h(void) {
   │              - this '{' is not closed
   ·
16 │ void i(void) {}
   │              ^
