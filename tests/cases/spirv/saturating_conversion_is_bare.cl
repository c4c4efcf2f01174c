// TARGET: +saturating-conversions
// CHECK-COUNT-1: OpConvertFToS
// CHECK-NOT: OpSelect

kernel void truncate(global int *out, float x) { *out = x; }
