// A compound assignment computes in the common type, converts back, and finds its target once.
/*!
[config]
name: compound_assignment_conversions
clc_version_min: 12
kernel_name: run

[test]
name: input 1
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[12] repeat 99
arg_out: 0 buffer int[12] -53 190 -1 4 1431655763 1 3 66 51 -30 10 99
arg_in: 1 int 3
!*/

static int bump(int *counter) { return (*counter)++; }

// A function of the program stands beside the builtins of its name.
static int __attribute__((overloadable)) max(int a, int b, int c) { return max(max(a, b), c); }

kernel void run(global int *out, int n)
{
    char c = 100;
    c += 100 + n;
    *out++ = c;
    uchar u = 200;
    u /= -n;
    *out++ = u;
    short s = -n;
    s >>= 17;
    *out++ = s;
    int i = n;
    i *= 1.5f;
    *out++ = i;
    i = -7;
    i /= (uint)n;
    *out++ = i;

    bool flag = n & 2;
    flag += 255;
    *out++ = flag;
    flag--;
    flag--;
    *out++ = flag + (bool)(n * 0.25f) + (int)(float)flag;

    int counter = 0, cells[3] = { 10, 20, 30 };
    cells[bump(&counter)] += 5;
    cells[bump(&counter)]++;
    *out++ = cells[0] + cells[1] + cells[counter];
    int *p = cells;
    p += (uchar)(n - 1);
    p -= 1u;
    *out++ = *p-- + 2[cells];
    float f = n;
    f -= f * 2;
    *out++ = f++ * 10;
    *out++ = max(n, 9, 4) + max(f, 1.0f);
}
