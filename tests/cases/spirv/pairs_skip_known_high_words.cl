// The product of two words is one wide multiplication, and the small sum needs no carry.
// TARGET: -int64
// FACTS: {"starts_at_origin": true}
// CHECK-NOT: Int64
// CHECK-COUNT-1: OpUMulExtended
// CHECK-COUNT-1: OpIMul
// CHECK-NOT: OpULessThan
// CHECK-NOT: OpSelect

kernel void widen(global ulong2 *out, uint a, uint b)
{
    size_t i = get_global_id(0);
    out[i] = (ulong2)((ulong)a * b, i + (a & 255));
}
