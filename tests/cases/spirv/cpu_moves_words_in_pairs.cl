// A CPU gathers each lane of a vector on its own, so four floats move as two longs.
// TARGET: cpu
// CHECK: OpTypeInt {{ *}}64
// CHECK: OpTypeVector {{ *%\w+ +}}2
// CHECK-NOT: OpTypeVector {{ *%\w+ +}}4

kernel void reverse(global float4 *x)
{
    size_t i = get_global_id(0);
    x[i] = x[i].wzyx;
}
