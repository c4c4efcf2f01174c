// What OpenCL C 3.0 adds: C11 atomics, linear ids, work_group_barrier and ctz.
/*!
[config]
name: builtin_opencl_c_3
build_options: -cl-std=CL3.0

[test]
name: atomics
kernel_name: atomics
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 120 -8 1 0 120 1 7 0
arg_in: 1 buffer float[2] 1.5 0
arg_out: 1 buffer float[2] 3 1.5

[test]
name: ids
kernel_name: ids
dimensions: 2
global_size: 4 2 0
local_size: 2 2 0
global_offset: 5 7 0
arg_out: 0 buffer int[8] 20 21 20 21 22 23 22 23

[test]
name: trailing zeros
kernel_name: trailing_zeros
dimensions: 1
global_size: 3 0 0
arg_out: 0 buffer int[12] 8 16 32 64  3 3 3 3  8 16 32 40
arg_in: 1 buffer long[3] 0 -8 1099511627776
!*/

#define RELAXED memory_order_relaxed
#define GROUP memory_scope_work_group

kernel void atomics(global atomic_int *out, global atomic_float *real)
{
    local atomic_int sum;
    local atomic_flag taken;
    int i = get_local_id(0);
    if (i == 0) {
        atomic_init(&sum, 0);
        atomic_flag_clear_explicit(&taken, RELAXED, GROUP);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE, GROUP);

    atomic_fetch_add_explicit(out, i, RELAXED, GROUP);
    atomic_fetch_min_explicit(out + 1, i - 8, RELAXED, GROUP);
    if (!atomic_flag_test_and_set_explicit(&taken, RELAXED, GROUP))
        atomic_fetch_add_explicit(out + 2, 1, RELAXED, GROUP);
    int seen = 0;
    while (!atomic_compare_exchange_weak_explicit(&sum, &seen, seen + i, RELAXED, RELAXED, GROUP)) {
    }
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, GROUP);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);

    if (i == 0) {
        // A failed exchange reports the value that it found.
        int found = 5;
        bool won = atomic_compare_exchange_strong_explicit(&sum, &found, 9, RELAXED, RELAXED, GROUP);
        atomic_store_explicit(out + 3, won, RELAXED, GROUP);
        atomic_store_explicit(out + 4, found, RELAXED, GROUP);
        won = atomic_compare_exchange_strong_explicit(&sum, &found, 7, RELAXED, RELAXED, GROUP);
        atomic_store_explicit(out + 5, won, RELAXED, GROUP);
        atomic_store_explicit(out + 6, atomic_load_explicit(&sum, RELAXED, GROUP), RELAXED, GROUP);
        float old = atomic_exchange_explicit(real, 3.0f, RELAXED, GROUP);
        atomic_store_explicit(real + 1, old, RELAXED, GROUP);
    }
}

kernel void ids(global int *out)
{
    out[get_global_linear_id()] = 10 * get_enqueued_local_size(1) + get_local_linear_id();
}

kernel void trailing_zeros(global int4 *out, global const long *in)
{
    long x = in[get_global_id(0)];
    out[get_global_id(0)] = (int4)(ctz((char)x), ctz((ushort)x), ctz((int)x), (int)ctz(x));
}
