/*!
[config]
build_options: -cl-std=CL3.0
kernel_name: run

[test]
name: a size that no sub-group size divides
dimensions: 1
global_size: 134 0 0
local_size: 67 0 0
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 134

[test]
name: three dimensions
dimensions: 3
global_size: 10 3 7
local_size: 5 3 7
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 210

[test]
name: a smaller last group
dimensions: 1
global_size: 275 0 0
local_size: 256 0 0
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 275
!*/

// Counts the work-items that get every answer right.
kernel void run(global int *right)
{
    int id = get_local_linear_id();
    int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    bool holds = work_group_reduce_add(id) == size * (size - 1) / 2;
    holds &= work_group_reduce_max((float)-id) == 0;
    holds &= work_group_reduce_min((long)-id << 32) == (long)(1 - size) << 32;
    holds &= work_group_scan_inclusive_add(id) == id * (id + 1) / 2;
    holds &= work_group_scan_exclusive_add(2.0f) == 2 * id;
    holds &= work_group_scan_exclusive_min((uint)(size - id)) == (id ? size - id + 1 : UINT_MAX);
    holds &= work_group_scan_exclusive_max(id) == (id ? id - 1 : INT_MIN);
    holds &= work_group_all(id + 2) != 0;
    holds &= work_group_all(id != 7) == 0;
    holds &= work_group_any(id == size - 1) != 0;
    holds &= work_group_any(id == size) == 0;
    holds &= work_group_broadcast(3 * id, 4, 0, get_local_size(2) - 1) == 3 * (size - size / get_local_size(2) + 4);
    if (holds)
        atomic_inc(right);
}
