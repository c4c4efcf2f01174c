// The device's division rounds differently from the compiler's.
// FACTS: {"arguments": {"1": 3}}
// CHECK: OpFDiv

kernel void run(global float *out, int n) { *out = native_divide(1.0f, n); }
