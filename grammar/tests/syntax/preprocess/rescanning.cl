#define self self + 1
#define ping(x) pong(x) ping
#define pong(x) ping(x)
#define id(x) x
#define open id(
#define name id
#define twice(x) x x
#define nothing
#define defer(f) f nothing
#define one() 1
self; id(self); id(id(self));
ping(1)(2);
open 3); name(4); name; id(id)(5);
twice(twice(a));
defer(one)(); id(defer(one)());
id((a, b)); id(); id
  (6);
#define tail(a) a * head
#define head(a) tail(a)
tail(2)(9);
id(
#ifdef id
  chosen
#else
  dropped
#endif
);
// ---- expected
#line 11 "preprocess/rescanning.cl"
self + 1; self + 1; self + 1;
ping(1) ping(2);
3; 4; id; id(5);
a a a a;
one (); 1;
(a, b); ;
6;


2 * 9 * head;


chosen



;
