/*!
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: selection by type
kernel_name: types
arg_out: 0 buffer int[6] 1 2 3 4 1 0

[test]
name: the C library's functions
kernel_name: functions
arg_in: 1 float -6.25
arg_in: 2 int 3
arg_out: 0 buffer int[7] 0xc0c80000 0x00636261 0x07070700 25 3 1 3

[test]
name: pragma pack
kernel_name: packing
arg_in: 1 buffer uchar[8] 1 2 3 4 5 6 7 8
arg_out: 0 buffer int[5] 5 6 5 8 0x05040302
!*/

#define KIND(x) _Generic(x, int: 1, float4: 2, global int *: 3, default: 4)

kernel void types(global int *out)
{
    const __INT32_TYPE__ one = 1;
    out[0] = KIND(one);
    out[1] = KIND((float4)0);
    out[2] = KIND(out++);
    out[3] = KIND(1u);
    out[4] = __builtin_types_compatible_p(__SIZE_TYPE__, size_t);
    out[5] = __builtin_types_compatible_p(int, uint);
}

kernel void functions(global int *out, float x, int count)
{
    int bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    out[0] = bits;
    out[1] = out[2] = 0;
    __builtin_memcpy(out + 1, "abcd", count);
    __builtin_memset((global char *)(out + 2) + 1, 7, count);
    out[3] = __builtin_rintf(10 * __builtin_sqrtf(__builtin_fabsf(x)));
    out[4] = __builtin_abs(-count);
    out[5] = __builtin_isnan(x + NAN);
    out[6] = __builtin_ffs(count + 9);
}

#pragma pack(push, 1)
typedef struct { char tag; int value; } tight;
#pragma pack(push)
#pragma pack(2)
typedef struct { char tag; int value; } even;
#pragma pack(pop)
typedef struct { char tag; int value; } tight_again;
#pragma pack(pop)
typedef struct { char tag; int value; } loose;

kernel void packing(global int *out, global tight *in)
{
    out[0] = sizeof(tight);
    out[1] = sizeof(even);
    out[2] = sizeof(tight_again);
    out[3] = sizeof(loose);
    out[4] = in->value;
}
