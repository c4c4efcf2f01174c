/*!
[config]
kernel_name: pick

[test]
name: each work-item changes another
global_size: 4 0 0
arg_out: 0 buffer int[4] 6234 1734 1284 1239
!*/

// The analysis of pointers does not list so many objects one by one.

#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define HUNDRED(f, n) \
    TEN(f, n##0) TEN(f, n##1) TEN(f, n##2) TEN(f, n##3) TEN(f, n##4) \
    TEN(f, n##5) TEN(f, n##6) TEN(f, n##7) TEN(f, n##8) TEN(f, n##9)
#define ALL(f) HUNDRED(f, 1) HUNDRED(f, 2) HUNDRED(f, 3)

#define DECLARE(n) int v##n; p = wanted == n ? &v##n : p;

__attribute__((noinline)) void raise(int **p) { **p += 5; }

kernel void pick(global int *out)
{
    int wanted = 100 + get_global_id(0) * 99, *p = 0;
    ALL(DECLARE)
    v100 = 1, v199 = 2, v298 = 3, v397 = 4;
    int *copy = p;
    raise(&copy);
    out[get_global_id(0)] = v100 * 1000 + v199 * 100 + v298 * 10 + v397;
}
