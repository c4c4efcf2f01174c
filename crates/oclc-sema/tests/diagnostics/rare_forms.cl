kernel void misuse(global int *p, float x, int4 v)
{
    __auto_type none; // error: needs a variable with a value
    __auto_type braced = { 1 }; // error: needs a variable with a value
    const int fixed = 0;
    *p = __builtin_add_overflow(1, 2, &fixed); // error: must point to an integer
    *p = __builtin_mul_overflow(x, 2, p); // error: must be an integer
    *p = __builtin_shufflevector(v, v, 8); // error: no such lane
    *p = __builtin_shufflevector(v, v.xy, 0); // error: two vectors of one type
    { __label__ inner; inner: *p = 1; }
    goto inner; // error: undeclared label
}
