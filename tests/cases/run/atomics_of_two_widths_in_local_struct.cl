// One local object has atomics of 32 and of 64 bits, and both halves of a long's place are in use.
/*!
[config]
name: atomics_of_two_widths_in_local_struct
require_device_extensions: cl_khr_int64_base_atomics
kernel_name: run

[test]
name: 32 work-items
global_size: 32 0 0
local_size: 32 0 0
arg_out: 0 buffer long[7] 137438953440 496 -31 5 1 32 7
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

typedef struct { long total; int sum; int least; int claimed; int winners; uint count; char tag; } Tally;

kernel void run(global long *out)
{
    local Tally tally;
    int i = get_local_id(0);
    if (i == 0) tally = (Tally){0};
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&tally.total, 0xffffffffL);
    atomic_add(&tally.sum, i);
    atomic_min(&tally.least, -i);
    if (atomic_cmpxchg(&tally.claimed, 0, 5) == 0) atomic_inc(&tally.winners);
    if (atomic_inc(&tally.count) == 9) tally.tag = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0) {
        vstore4((long4)(tally.total, tally.sum, tally.least, tally.claimed), 0, out);
        vstore3((long3)(tally.winners, tally.count, tally.tag), 0, out + 4);
    }
}
