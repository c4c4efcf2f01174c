// TARGET: -int64
// CHECK-NOT: Int64
// CHECK-NOT: OpLoopMerge
// CHECK: OpUDiv

kernel void divide(global long *longs) { longs[0] = longs[1] / longs[2] + longs[3] % longs[4]; }
