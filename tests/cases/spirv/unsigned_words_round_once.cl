// Without the rounding mode, each half converts exactly and only their sum rounds.
// TARGET: -round-to-even32
// CHECK-COUNT-2: OpConvertUToF
// CHECK-COUNT-1: OpFAdd

kernel void convert(global float *out, uint x) { *out = x; }
