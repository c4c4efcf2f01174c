// Each atomic, store and printf of a long loop happens exactly once. The last string is long enough
// that printing it takes many iterations too.
/*!
[config]
kernel_name: run

[test]
name: nine work-items
dimensions: 1
global_size: 9 0 0
local_size: 9 0 0
arg_in: 0 buffer uint[3] 0 0 0
arg_out: 0 buffer uint[3] 9 0xc2b41548 0x221cc
arg_in: 1 buffer uint[9] repeat 1
arg_out: 1 buffer uint[9] \
    0xe44797b9 0x39ae9d5d 0x16fc390f 0x434f6860 0x3801a4d2 0xdc053a34 0x657acbcd 0xf04ab01a \
    0xbef079ab
arg_in: 2 buffer char[9001] repeat 120
arg_in: 3 uint 70000
# oclc: prints at 0
# oclc: prints at 30000
# oclc: prints at 60000
# oclc: prints ends with xxxxx 70000
!*/

kernel void run(global uint *totals, volatile global uint *own, global char *text, uint count)
{
    local uint steps;
    uint lid = get_local_id(0);
    if (lid == 0) steps = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&totals[0]);
    for (uint k = 0; k < count >> lid; k++) {
        atomic_add(&totals[1], k);
        atomic_inc(&steps);
        own[lid] = own[lid] * 3 + k;
        if (lid == 0 && k % 30000 == 0) printf("at %u\n", k);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0) {
        totals[2] = steps;
        text[9000] = 0;
        printf("ends with %.5s %u\n", text, count);
    }
}
