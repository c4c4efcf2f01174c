/*!
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: inferred types and local labels
kernel_name: macros
arg_in: 1 int 5
arg_out: 0 buffer int[6] 7 6 8 3 1 4

[test]
name: implicit int and old definitions
kernel_name: old_style
arg_in: 1 int 5
arg_out: 0 buffer int[6] 10 7 44 4 6 5

[test]
name: old designators, and a cast to a union
kernel_name: initializers
arg_in: 1 float 1
arg_out: 0 buffer int[5] 2 1 3 0x3f800000 0x3f800000

[test]
name: arithmetic that tests for overflow
kernel_name: overflow
arg_in: 2 int 0x7fffffff
arg_in: 3 long -1
arg_out: 0 buffer int[10] 1 0 1 0 1 0 1 1 0 1
arg_out: 1 buffer long[10] -2147483648 2147483648 4294967295 -1 -2 -2147483647 1 -1 -9223372036854775808 0

[test]
name: other builtins
kernel_name: builtins
arg_in: 1 int4 10 11 12 13
arg_out: 0 buffer int[8] 13 22 10 1 0x03020101 11 8 10
!*/

#define LARGER(a, b) ({ __auto_type x = (a); const __auto_type y = (b); x > y ? x : y; })
#define FIRST_FACTOR(n) ({ __label__ found; int f; \
    for (f = 2; f < (n); f++) if ((n) % f == 0) goto found; \
    found: f; })

kernel void macros(global int *out, int n)
{
    out[0] = LARGER(n++, 7);
    out[1] = n;
    __auto_type *last = out + 5;
    __auto_type wide = n + 1L;
    out[2] = sizeof wide;
    out[3] = FIRST_FACTOR(n + 3);
    out[4] = FIRST_FACTOR(n + 1) == 7;
    *last = sizeof *last;
}

twice(const x) { return 2 * x; }
static add(a, b) { return a + b; }
typedef int c;
int narrow(b, a, p) uchar a; private int *p; { return a + b + *p; }

kernel void old_style(global int *out, int n)
{
    const half_of = n / 2.0f, next = n + 1;
    c zero = 0;
    out[0] = twice(n);
    out[1] = add(n, half_of);
    out[2] = narrow(0, n + 295, &zero);
    out[3] = sizeof half_of;
    out[4] = next;
    out[5] = add(n, zero);
}

struct pair { int a; int b };
union bits { int i; float f; };

kernel void initializers(global int *_Nonnull out, float one)
{
    struct pair pair = { b: 1, a: 2 };
    int row[3] = { [2] 3 };
    out[0] = pair.a;
    out[1] = pair.b;
    out[2] = row[2];
    out[3] = ((union bits)one).i;
    out[4] = __builtin_bit_cast(int, one);
}

#define TRY(index, function, type, a, b) \
    { type result; wrong[index] = __builtin_##function##_overflow(a, b, &result); out[index] = result; }

kernel void overflow(global int *wrong, global long *out, int largest, long minus_one)
{
    TRY(0, add, int, largest, 1)
    TRY(1, add, uint, largest, 1)
    TRY(2, usub, uint, 0, 1)
    TRY(3, sub, char, 0u, 1u)
    TRY(4, mul, int, largest, 2)
    TRY(5, smull, long, largest, minus_one)
    TRY(6, umulll, ulong, minus_one, minus_one)
    TRY(7, add, ulong, minus_one, 0ul)
    wrong[8] = __builtin_mul_overflow(minus_one, 1ul << 63, out + 8);
    wrong[9] = __builtin_add_overflow((ulong)minus_one, 1, out + 9);
}

kernel void builtins(global int *out, int4 v)
{
    vstore3(__builtin_shufflevector(v, v * 2, 3, 5, 0), 0, out);
    out[3] = __builtin_parity(v.y);
    int bytes = 0x04030201;
    __builtin_memmove((char *)&bytes + 1, &bytes, 3);
    out[4] = bytes;
    __builtin_nontemporal_store(v.y, out + 5);
    out[6] = __builtin_powif(2, v.w - 10) + 0.5f;
    out[7] = __builtin_unpredictable(__builtin_nontemporal_load(__builtin_addressof(out[2])));
}
