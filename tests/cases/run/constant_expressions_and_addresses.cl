// What a constant's initialiser may hold: vector arithmetic, addresses, and other constants.
/*!
[config]
name: constant_expressions_and_addresses
clc_version_min: 12
kernel_name: run

[test]
name: input 1
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[12] repeat 99
arg_out: 0 buffer int[12] 1111 3000 2119 48 2202 25 261 -30 980 1 114 99
arg_in: 1 int 3
!*/

struct node { int value; constant struct node *next; constant char *name; };

extern constant struct node ring[3];
constant struct node ring[3] = { { 1, ring + 2, "one" }, { 2, &ring[0], "two" + 1 }, { 3, &ring[1], 0 } };
constant int base = 6;
constant int derived = base * 7 + sizeof(ring[0].value);
constant int4 masks = ((int4)(1, 2, 3, 4) << 2) ^ (int4)(base);
constant float4 weights = (float4)((float2)(1.0f, 3.0f), 5, 7) / 2.0f;
constant int *constant middle = &ring[1].value;
constant uchar narrowed[] = { (uchar)-1, 1 ? 2 : 3, '\377' < 0, (int)3.9f };

kernel void run(global int *out, int n)
{
    constant short steps[base] = { 5, -5, base };
    const int length = 20;
    const uint table[length] = { 3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8 };
    const uint shown[length] = { 2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5, 2, 3, 5 };
    const uint *through = &shown[n];

    constant struct node *at = ring;
    for (int i = 0; i < n; i++, at = at->next)
        *out++ = at->value * 1000 + (at->name ? at->name[0] : 0);
    *out++ = derived + *middle;
    *out++ = masks[n] * 100 + masks.x;
    *out++ = weights[n - 1] * 10;
    *out++ = narrowed[n - 3] + narrowed[n - 2] + narrowed[n - 1] + narrowed[n];
    *out++ = steps[n - 2] * steps[n - 1];
    *out++ = table[n + 2] * 100 + table[n * 6] * 10 + table[n * 6 + 1];
    *out++ = through[n];
    *out++ = sizeof(__func__) + __func__[n - 1];
}
