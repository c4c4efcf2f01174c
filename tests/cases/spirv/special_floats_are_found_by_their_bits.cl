// Without the float control, a driver may fold each of these comparisons.
// TARGET: -preserve-specials32
// CHECK-NOT: OpIsNan
// CHECK-NOT: OpFOrd
// CHECK-NOT: OpFUnord
// CHECK: OpULessThanEqual

kernel void classify(global int3 *out, float x)
{
    *out = (int3)(x != x, x == INFINITY, x > -INFINITY);
}
