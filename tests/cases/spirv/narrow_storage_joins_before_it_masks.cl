// Four neighbouring bytes are one plain store. Only the lone one needs atomics.
// TARGET: -storage8
// CHECK-NOT: StorageBuffer8BitAccess
// CHECK-COUNT-1: OpStore
// CHECK-COUNT-1: OpAtomicAnd
// CHECK-COUNT-1: OpAtomicOr

kernel void spread(global uchar *restrict quads, global uchar *restrict lone, uint x)
{
    size_t i = get_global_id(0);
    for (int k = 0; k < 4; k++) quads[4 * i + k] = x * k + i;
    lone[i] = x;
}
