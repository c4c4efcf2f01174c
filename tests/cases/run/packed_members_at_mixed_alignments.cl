/*!
[config]
kernel_name: swap_records
global_size: 2 0 0
local_size: 2 0 0

[test]
name: a record of six bytes puts its word at 0, and then at 6
arg_in: 0 buffer ushort[6] 1 2 3 4 5 6
arg_out: 0 buffer ushort[6] 4 5 6 1 2 3
arg_out: 1 buffer uint[4] 0x00050004 0x00020001 0x00020001 0x00050004
!*/

typedef struct __attribute__((packed)) {
    uint word;
    ushort tag;
} Record;

kernel void swap_records(global Record *records, global uint *words) {
    local Record staged[2];
    size_t id = get_local_id(0);
    staged[id] = records[id];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    records[id] = staged[1 - id];
    words[id] = staged[1 - id].word;
    words[2 + id] = (id ? &staged[1] : &staged[0])->word;
}
