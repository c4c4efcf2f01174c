// A few work-items of a large range run long loops. The ranges need more than one dispatch, or more
// memory than is kept for unfinished groups, and every work-item must run once with its own ids.
/*!
[config]
kernel_name: run

[test]
name: more groups than one dispatch has
dimensions: 1
global_size: 70000 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[2] 0 0
arg_in: 1 uint 66000
arg_out: 0 buffer uint[2] 0xa15fa02b 5

[test]
name: three dimensions
dimensions: 3
global_size: 96 70 80
local_size: 16 2 2
arg_in: 0 buffer uint[2] 0 0
arg_in: 1 uint 66000
arg_out: 0 buffer uint[2] 0xe1921628 29

[test]
name: an offset
dimensions: 2
global_size: 160 200 0
local_size: 16 2 0
global_offset: 5 1000 0
arg_in: 0 buffer uint[2] 0 0
arg_in: 1 uint 66000
arg_out: 0 buffer uint[2] 0x18924579 3
!*/

kernel void run(global uint *sums, uint count)
{
    uint id = get_global_id(0) + 100003 * get_global_id(1) + 7919 * get_global_id(2);
    uint h = id + get_group_id(0) + 31 * get_group_id(1) + 977 * get_group_id(2);
    uint trips = id % 16411 == 2 ? count : 2;
    for (uint k = 0; k < trips; k++) h = (h ^ (h >> 11)) * 2654435761u + k;
    atomic_add(&sums[0], h ^ id);
    if (trips == count) atomic_inc(&sums[1]);
}
