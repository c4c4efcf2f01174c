/*!
[config]
dimensions: 1
global_size: 6 0 0

[test]
name: a hundred cases that fall through
kernel_name: steps_left
arg_in: 0 buffer int[6] 0 37 99 -1 100 200
arg_out: 0 buffer int[6] 101 64 2 1 1 -5

[test]
name: more lanes than a SPIR-V function has parameters
kernel_name: many_lanes
arg_in: 0 buffer int[6] 1 2 3 4 5 6
arg_out: 0 buffer int[6] 3 2 9 4 15 6
!*/

#define ONE(n) case n: steps++;
#define TEN(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4) \
    ONE(n + 5) ONE(n + 6) ONE(n + 7) ONE(n + 8) ONE(n + 9)

kernel void steps_left(global int *x)
{
    int steps = 0;
    switch (x[get_global_id(0)]) {
    TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50) TEN(60) TEN(70) TEN(80) TEN(90)
    default: steps++; break;
    case 200: steps = -5;
    }
    x[get_global_id(0)] = steps;
}

#define FOUR(a) int16 a##0, int16 a##1, int16 a##2, int16 a##3

__attribute__((noinline))
void add_ends(FOUR(a), FOUR(b), FOUR(c), FOUR(d), bool wanted, global int *to)
{
    if (wanted) *to += a0.s0 + d3.sf;
}

kernel void many_lanes(global int *x)
{
    x += get_global_id(0);
    int16 v = *x, z = 0;
    add_ends(v, z, z, z, z, z, z, z, z, z, z, z, z, z, z, v, *x & 1, x);
}
