/*!
[config]
build_options: -cl-std=CL3.0
require_device_extensions: cl_ext_float_atomics
dimensions: 1

[test]
name: sums, and limits that replace NaN
kernel_name: run
global_size: 128 0 0
local_size: 64 0 0
arg_in: 0 buffer float[5] 0.5 0 nan -1000 0
arg_out: 0 buffer float[5] 8128.5 -32 -100 27 128
!*/

kernel void run(global atomic_float *out)
{
    local atomic_float count;
    float id = get_global_id(0);
    if (get_local_id(0) == 0)
        atomic_init(&count, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(out, id, memory_order_relaxed);
    atomic_fetch_sub_explicit(out + 1, 0.25f, memory_order_relaxed);
    atomic_fetch_min_explicit(out + 2, id - 100, memory_order_relaxed);
    atomic_fetch_max_explicit(out + 3, id == 3 ? NAN : id - 100, memory_order_acq_rel);
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed, memory_scope_work_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_fetch_add_explicit(out + 4, atomic_load_explicit(&count, memory_order_relaxed), memory_order_relaxed);
}
