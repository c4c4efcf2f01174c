// Large functions that stay calls work on their callers' arrays: separate ones, and overlapping ones.
/*!
[config]
name: large_callee_on_private_objects
clc_version_min: 12
kernel_name: run
dimensions: 1
global_size: 1 0 0

[test]
name: mode 0
arg_in: 1 uint 0
arg_out: 0 buffer uint[10] 111137925 2 223420675 111137924 5 \
    6 7 8 9 17

[test]
name: mode 1
arg_in: 1 uint 1
arg_out: 0 buffer uint[10] 1576723201 421346626 109428995 3418344708 421346631 \
    6 399715463 3743942776 9 139
!*/

#define FOUR(x) x x x x
#define ROUND a[0] = a[0] * 33 + b[1]; a[1] ^= a[0] >> 3; a[1] += b[0];
#define STIR(name)                                                    \
    __attribute__((noinline)) uint name(uint *a, uint *b, uint mode)  \
    {                                                                 \
        if (mode == 0)                                                \
            return 7;                                                 \
        FOUR(FOUR(FOUR(ROUND ROUND)))                                 \
        if (mode & 1)                                                 \
            b[0] += a[1];                                             \
        return a[0] & 255;                                            \
    }

STIR(stir_separate)
STIR(stir_overlapping)

kernel void run(global uint *out, uint mode)
{
    uint x[4] = {1, 2, 3, 4}, y[2] = {5, 6}, z[3] = {7, 8, 9};
    uint sum = stir_separate(x, y, mode);
    sum += stir_separate(x + 2, x, mode + 1);
    sum += stir_overlapping(z, z + 1, mode);
    vstore4(vload4(0, x), 0, out);
    vstore2(vload2(0, y), 0, out + 4);
    vstore3(vload3(0, z), 0, out + 6);
    out[9] = sum;
}
