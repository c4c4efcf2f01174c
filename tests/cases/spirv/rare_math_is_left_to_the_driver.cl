// The reduction of huge angles exists once, and the driver is free to inline it.
// CHECK-COUNT-2: OpFunctionCall
// CHECK-NOT: DontInline

kernel void run(global float2 *x) { x[0] = sin(x[1]); }
