// An asynchronous copy moves vectors of three as vectors of four, also with a stride.
/*!
[config]
name: async_copy_of_three_lanes
clc_version_min: 12
kernel_name: run

[test]
name: gather and scatter
dimensions: 2
global_size: 1 2 0
local_size: 1 2 0
arg_in: 0 buffer short[20] repeat 99
arg_out: 0 buffer short[20] 0 1 2 3  99 99 99 99  8 9 10 11  99 99 99 99  16 17 18 19
arg_in: 1 buffer short[20] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
!*/

kernel void run(global short3 *out, global const short3 *in)
{
    local short3 tile[3];
    prefetch(in, 5);
    event_t event = async_work_group_strided_copy(tile, in, 3, 2, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(out, tile, 3, 2, 0);
    wait_group_events(1, &event);
}
