#pragma OPENCL EXTENSION cl_khr_fp46 : enable // warning: did you mean 'cl_khr_fp16'?
struct __attribute__((pakced)) record { int a; }; // warning: unknown attribute 'pakced' is ignored; did you mean 'packed'?

int sign_of(int n) { if (n < 0) return -1; else if (n > 0) return 1; } // warning: without returning
int by_case(int n) { switch (n) { case 0: return 1; } } // warning: without returning
int by_loop(int n) { while (1) { if (n) break; } } // warning: without returning

kernel void run(global int *out, const global int *in, global float *floats, int n)
{
    int idle; // warning: unused variable 'idle'
    int four[4];
    four[4] = 0; // warning: index 4 is outside the array of type 'int[4]'
    *out = four[-1]; // warning: index -1
    *out = n / 0; // warning: division by zero
    *out %= 1 - 1; // warning: division by zero
    if (n = 1) *out = 0; // warning: assignment used as a condition
    n == 1; // warning: did you mean '='?
    n + 1; // warning: unused
    uchar byte = 300; // warning: from 300 to 44
    out = in; // warning: discards qualifiers
    out = floats; // warning: incompatible pointer types
    out = (global uint *)out; // warning: sign
    n = out == floats; // warning: comparing 'global int *' with 'global float *'
    *out = byte + (9223372036854775808 > 0); // warning: too large for a signed type
}
