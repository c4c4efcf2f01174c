struct point { int x; const int y; };
constant int fixed = 1;

kernel void run(global int *g, local int *l, const global int *input, float f, int n)
{
    int4 i4 = 0; uint4 u4 = 0; float4 f4 = 0; float2 f2 = 0; char4 c4 = 0;
    struct point p = {0}, q = {0};
    int array[2];
    const int k = 1; // note: declared here

    n = f % 2; // error: invalid operands to '%': 'float' and 'int'
    n = ~f; // error: invalid operand to '~': 'float'
    n = p + q; // error: invalid operands
    i4 = i4 + u4; // error: 'int4' and 'uint4' // note: never converted implicitly
    f4 = f4 + f2; // error: 'float4' and 'float2'
    i4 = i4 * f; // error: invalid operands // note: greater rank
    f4 = f4 * 2.0; // error: 'float4' and 'double'
    c4 = c4 + 1; // error: 'char4' and 'int'
    n = n << i4; // error: invalid operands
    f4++; // error: invalid operand to '++'
    f4 = i4; // error: assigning 'int4' to 'float4' // note: 'convert_float4'
    f4 = (float4)i4; // error: cannot cast 'int4' to 'float4'
    n = (int)c4; // error: cannot cast
    n += i4; // error: assigning 'int4' to 'int'
    f4 = (float4)(f2, f); // error: needs 4 elements, but has 3
    f4 = (float4)(i4.xy, f2); // error: initializing 'float2' with 'int2'
    f = f2.z; // error: only 2 lanes
    f2 = f4.xg; // error: no component 'xg'
    f = f4.xyzwx.x; // error: no vector has 5 lanes
    f4.xx = f2; // error: names a component twice
    f = *&f4.x; // error: address of a vector's component
    if (i4) n = 0; // error: condition must be a scalar // note: 'any' and 'all'
    n = f ? 1 : 2; // error: cannot have the type 'float'
    f4 = c4 ? f4 : f4; // error: must match in number and size
    n = n ? p : 1; // error: incompatible types
    k = 2; // error: it is const
    *input = 2; // error: it is const
    fixed++; // error: constant address space
    p = q; // error: it has a const member
    array = 0; // error: it is an array
    n + 1 = 2; // error: it is a value
    g = &1; // error: cannot take the address
    n = *n; // error: '*' needs a pointer
    n = n[0]; // error: not an array, a pointer or a vector
    n = g[f]; // error: subscript must be an integer
    g = l; // error: assigning 'local int *' to 'global int *' changes the address space
    g = (global int *)l; // error: changes the address space
    n = g == l; // error: invalid operands // note: different address spaces
    n = g - l; // error: invalid operands
    g = n ? g : l; // error: incompatible types
    g = g + g; // error: invalid operands
    f = (float)g; // error: cannot cast
    g = n; // error: makes a pointer from an integer
    n = g; // error: makes an integer from a pointer
    g = f; // error: incompatible types
    n = sizeof(struct unknown); // error: incomplete type
    n = vec_step(p); // error: needs a scalar or a vector
    n = __builtin_astype(f2, int); // error: another size
}
