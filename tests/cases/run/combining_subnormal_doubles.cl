/*!
[config]
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_fp64 cl_khr_int64_base_atomics

[test]
name: atomics and collectives on multiples of the smallest double
kernel_name: run
dimensions: 1
global_size: 12 0 0
local_size: 12 0 0
arg_in: 0 buffer long[5] 0 100 0 0 0
arg_out: 0 buffer long[5] 78 1 12 78 66
!*/

kernel void run(global long *bits)
{
    global atomic_double *out = (global atomic_double *)bits;
    double tiny = as_double(get_local_id(0) + 1);
    atomic_fetch_add_explicit(out, tiny, memory_order_relaxed);
    atomic_fetch_min_explicit(out + 1, tiny, memory_order_relaxed);
    atomic_fetch_max_explicit(out + 2, tiny, memory_order_relaxed);
    double sum = work_group_reduce_add(tiny), before = work_group_scan_exclusive_add(tiny);
    if (get_local_id(0) == 11)
        vstore2(as_long2((double2)(sum, before)), 0, bits + 3);
}
