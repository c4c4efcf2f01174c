// On a device whose instructions suffice, operators and float square roots are only those instructions.
// TARGET: +keeps-denormals64,+exact-divide-sqrt64,+full-range-divide32,+accurate-sqrt32,+even-by-default32
// CHECK-NOT: RoundingModeRTE 32
// CHECK-COUNT-2: OpFDiv
// CHECK-COUNT-1: Sqrt
// CHECK-COUNT-1: OpFMul
// CHECK-NOT: OpBranchConditional
// CHECK-NOT: OpCapability Int64

kernel void run(global float *f, global double *d)
{
    f[0] = sqrt(f[1] / f[2]);
    d[0] = d[1] / d[2] * fmax(d[3] + d[4], d[5]);
}
