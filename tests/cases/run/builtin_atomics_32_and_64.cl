// Each atomic function from 64 work-items, with signed and unsigned order and carries past 32 bits.
/*!
[config]
name: builtin_atomics_32_and_64
clc_version_min: 12
require_device_extensions: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
dimensions: 1
global_size: 64 0 0
local_size: 16 0 0

[test]
name: 32 bits
kernel_name: narrow
arg_in: 0 buffer int[12] 0 0 0 0 0 0 5 5 -1 0 0 0
arg_out: 0 buffer int[12] -32 32 64 -64 -32 31 0 -1 -65536 65535 -32 2016
arg_in: 1 buffer float[2] 1.5 0
arg_out: 1 buffer float[2] -2.25 1.5

[test]
name: 64 bits
kernel_name: wide
arg_in: 0 buffer long[6] 0 4294967290 0 5 0 0
arg_out: 0 buffer long[6] -137438953472 4294967354 -137438953472 -4294967296 -1 274877906944
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void narrow(global int *out, global float *real)
{
    int i = get_global_id(0), x = i - 32;
    atomic_add(out, x);
    atomic_sub(out + 1, x);
    atomic_inc(out + 2);
    atom_dec(out + 3);
    atomic_min(out + 4, x);
    atomic_max(out + 5, x);
    atomic_min((global uint *)out + 6, x);
    atomic_max((global uint *)out + 7, x);
    atomic_and(out + 8, ~(1 << i % 16));
    atomic_or(out + 9, 1 << i % 16);
    atomic_xor(out + 10, i == 0 ? x : 1 << (i > 31));
    if (i == 1)
        atomic_xor(out + 10, 1);

    int seen = 0, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(out + 11, expected, expected + i);
    } while (seen != expected);

    if (i == 0)
        real[1] = atomic_xchg(real, -2.25f);
}

kernel void wide(global long *out)
{
    local long group_sum;
    long i = get_global_id(0), x = (i - 32) * 0x100000000;
    atom_add(out, x);
    atom_inc(out + 1);
    atom_min(out + 2, x);
    atom_max((global ulong *)out + 3, x);
    atom_or(out + 4, 1L << i);

    if (get_local_id(0) == 0)
        group_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&group_sum, 0x100000000);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atom_add(out + 5, group_sum);
}
