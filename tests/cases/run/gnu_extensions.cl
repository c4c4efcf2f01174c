// Statement expressions, typeof, case ranges, `?:` without a middle, and clang's attributes.
/*!
[config]
name: gnu_extensions
clc_version_min: 12
kernel_name: run

[test]
name: input 1
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[10] repeat 99
arg_out: 0 buffer int[10] 30 4 697 1323 49 654321 15 259 18 99
arg_in: 1 int 3
!*/

typedef int triple __attribute__((ext_vector_type(3)));

#define LARGER(a, b) ({ __typeof__(a) x = (a); __typeof__(b) y = (b); x > y ? x : y; })
#define TRY(value) ({ int tried = (value); if (tried < 0) return tried; tried; })

static int __attribute__((overloadable)) kind(int value) { return 1; }
static int __attribute__((overloadable)) kind(float value) { return 2; }
static int __attribute__((overloadable)) kind(float2 value) { return 3; }
static int __attribute__((overloadable)) kind(int *value) { return 4; }
static int __attribute__((overloadable)) kind(const int *value) { return 5; }
static int __attribute__((overloadable)) kind(global int *value) { return 6; }

static int sum_unless_negative(int a, int b) { return TRY(a) + TRY(b); }

static int classify(long value)
{
    switch (value) {
    case -5 ... -1: return 1;
    case 0: case 10 ... 0x100000000: return 2;
    default: return 3;
    }
}

kernel void run(global int *out, int n)
{
    int count = n;
    const int fixed = n;
    *out++ = LARGER(count++, 2) * 10;
    *out++ = count;
    *out++ = sum_unless_negative(n, 4) * 100 + sum_unless_negative(n, -n);
    *out++ = classify(-n) * 1000 + classify(n) * 100 + classify((long)n << 30) * 10 + classify((long)n << 31);
    *out++ = (count-- ?: 9) * 10 + (n - 3 ?: 9);
    int kinds = kind((char)n) + 10 * kind(1.0f) + 100 * kind((float2)n) + 1000 * kind(&count);
    kinds += 10000 * kind(&fixed) + 100000 * kind(out);
    *out++ = kinds;
    triple t = (triple)(1, 2, n);
    *out++ = __builtin_convertvector(t, float3).z / 2 * 10;
    *out++ = __builtin_astype((uchar4)(n, 1, 0, 0), int);
    int sum = 0;
    for (int i = 0; i < 9; i++)
        sum += ({ if (i == n) continue; if (__builtin_expect(i > 6, 0)) break; i; });
    *out++ = sum;
}
