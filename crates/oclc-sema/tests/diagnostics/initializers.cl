struct point { int x, y; };

kernel void run(global int *out, int n)
{
    int a[2] = {1, 2, 3}; // warning: too many elements
    int b = {1, 2}; // warning: too many elements
    char c[2] = "abc"; // warning: too long
    int d[2] = 1; // error: must be in braces
    int e[2] = {[2] = 1}; // error: names no element of 'int[2]'
    int f[2] = {[-1] = 1}; // error: names no element
    int g[2] = {[n] = 1}; // error: needs an integer constant
    int h[2] = {.x = 1}; // error: not a struct
    struct point i = {.z = 1}; // error: has no member 'z'
    struct point j = {[0] = 1}; // error: not an array
    struct point k = 1; // error: initializing 'struct point' with 'int'
    int2 l = {1, 2, 3}; // error: needs 2 elements, but has 3
    int m[4] = {[0 ... 3] = n++}; // error: must be a constant or a variable
    constant int o = n; // error: not a compile-time constant
    char *p = "text"; // error: changes the address space
}
