void f(void) {
    if (a) if (b) c; else d;
    if (a) while (b) if (c) d; else e; else f;
    do a; while (b);
    for (;;) break;
    for (i = 0; i; i++) done: continue;
    switch (a) { case 1: case 2 ... 3: b; c; default: }
    again: int x;
    asm volatile("nop" : "=r"(x));
    return;
}
// ---- expected
(function void f (takes) {
  (if a (if b c d))
  (if a (while b (if c d e)) f)
  (do a b)
  (for ; ; break)
  (for (i = 0_8) ; i ; (postincrement i) (label done continue))
  (switch a {
    (case 1 (case 2 3 b))
    c
    (default ;)})
  (label again ;)
  (declare int (x))
  asm
  (return)})
