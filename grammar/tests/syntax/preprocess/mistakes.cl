#include "faulty.h"
#defien A
#define 1
#define B(x, x)
#define C(x) #y
#define D ## x
#define E(x, y) x
#define E(x, y) y
E(1) E(1, 2, 3)
#if 1 +
#elif 1 / 0
#elif UNKNOWN(1)
#else
#else
#endif junk
#endif
#error stop "here"
#ifdef E
// ---- expected
error: pasting formed 'a+', an invalid token
  ┌─ preprocess/include/faulty.h:2:7
  │
2 │ CHECK(a)
  │       ^
  │
  = included from preprocess/mistakes.cl:1

error: invalid preprocessing directive '#defien'; did you mean '#define'?
  ┌─ preprocess/mistakes.cl:2:2
  │
2 │ #defien A
  │  ^^^^^^

error: macro name must be an identifier
  ┌─ preprocess/mistakes.cl:3:9
  │
3 │ #define 1
  │         ^

error: duplicate macro parameter 'x'
  ┌─ preprocess/mistakes.cl:4:14
  │
4 │ #define B(x, x)
  │              ^

error: '#' is not followed by a macro parameter
  ┌─ preprocess/mistakes.cl:5:14
  │
5 │ #define C(x) #y
  │              ^

error: '##' cannot be at either end of a macro's body
  ┌─ preprocess/mistakes.cl:6:11
  │
6 │ #define D ## x
  │           ^^

warning: 'E' macro redefined [-Wmacro-redefined]
  ┌─ preprocess/mistakes.cl:8:9
  │
8 │ #define E(x, y) y
  │         ^

note: the previous definition is here
  ┌─ preprocess/mistakes.cl:7:9
  │
7 │ #define E(x, y) x
  │         ^

error: too few arguments in call of macro 'E'
  ┌─ preprocess/mistakes.cl:9:1
  │
9 │ E(1) E(1, 2, 3)
  │ ^

note: the macro is defined here
  ┌─ preprocess/mistakes.cl:8:9
  │
8 │ #define E(x, y) y
  │         ^

error: too many arguments in call of macro 'E'
  ┌─ preprocess/mistakes.cl:9:6
  │
9 │ E(1) E(1, 2, 3)
  │      ^

note: the macro is defined here
  ┌─ preprocess/mistakes.cl:8:9
  │
8 │ #define E(x, y) y
  │         ^

error: expected a value in preprocessor expression
   ┌─ preprocess/mistakes.cl:10:8
   │
10 │ #if 1 +
   │        ^

error: division by zero in preprocessor expression
   ┌─ preprocess/mistakes.cl:11:9
   │
11 │ #elif 1 / 0
   │         ^

error: function-like macro 'UNKNOWN' is not defined
   ┌─ preprocess/mistakes.cl:12:7
   │
12 │ #elif UNKNOWN(1)
   │       ^^^^^^^

error: #else after #else
   ┌─ preprocess/mistakes.cl:14:2
   │
14 │ #else
   │  ^^^^

warning: extra tokens at end of #endif directive [-Wextra-tokens]
   ┌─ preprocess/mistakes.cl:15:8
   │
15 │ #endif junk
   │        ^^^^

error: #endif without #if
   ┌─ preprocess/mistakes.cl:16:2
   │
16 │ #endif
   │  ^^^^^

error: stop "here"
   ┌─ preprocess/mistakes.cl:17:2
   │
17 │ #error stop "here"
   │  ^^^^^

error: #ifdef has no #endif
   ┌─ preprocess/mistakes.cl:18:2
   │
18 │ #ifdef E
   │  ^^^^^
