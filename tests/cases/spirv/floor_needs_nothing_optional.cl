// TARGET: vulkan1.0,-all
// CHECK-COUNT-1: OpCapability
// CHECK-NOT: OpExtension
// CHECK-NOT: StorageBuffer
// CHECK: BufferBlock

typedef struct { char tag; short count; long total; global int *owner; } Record;

__attribute__((noinline)) long share(long total, short count) { return total / count; }

kernel void update(global Record *records, global half *halves, global int *ints, long step)
{
    local ushort shorts[64];
    uchar bytes[9] = {0};
    size_t i = get_global_id(0);
    Record record = records[i];
    bytes[record.tag]++;
    shorts[get_local_id(0)] = record.count;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (long at = 0; at < record.total; at += step) *record.owner += bytes[at % 9];
    records[i].total = share(record.total, shorts[record.tag]);
    vstore_half(vload_half(i, halves) * record.total, i, halves);
    printf("%ld %f %p\n", record.total, 0.5f, ints);
}
