#define MASKED(a, b) a & b == 0

int *dangling(void) { int x = 1; return &x; } // warning: returning the address of 'x'

kernel void run(global float2 *out, int n)
{
    if (n & 1 == 0) n++; // warning: '==' is evaluated before '&'
    if (n == 1 & n == 2 | n > 3) n++;
    if (MASKED(n, 1)) n++;
    n = 1 << n + 1; // warning: '+' is evaluated before '<<'
    n = 1 << (n + 1);
    if (!n & 4) n++; // warning: '!' applies only to the left operand
    if (n); // warning: this ';' is the whole body
    if (n)
        ;
    *out = (1.0f, 2.0f); // warning: the left operand of this ',' has no effect
    n = _Generic(n, float: 1); // error: '_Generic' has no choice for 'int'
}
