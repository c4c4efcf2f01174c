// Each member here lies at a multiple of four, although its packed type does not promise that.

// CHECK-NOT: OpAtomic
// CHECK-NOT: OpTypeInt 8
typedef struct __attribute__((packed)) {
    int2 sums;
    int gap;
} Cell;

kernel void mirror(global Cell *cells, global int *first_words) {
    local Cell staged[64];
    size_t id = get_local_id(0);
    staged[id] = cells[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[id].sums = staged[63 - id].sums;
    first_words[id] = ((local int *)staged)[id];
}
