// A fence makes nobody wait, so work-items may reach it different numbers of times.
/*!
[config]
name: fence_in_divergent_loop
kernel_name: run

[test]
name: two sub-groups
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0
arg_in: 0 buffer int[17] repeat 0
arg_out: 0 buffer int[17] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 120
!*/

kernel void run(global int *out)
{
    int i = get_local_id(0);
    for (int k = 0; k < i; k++) {
        atomic_inc(out + 16);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
    out[i] = 1;
}
