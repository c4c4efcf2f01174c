// 64-bit size_t arithmetic is narrowed, so that the module needs no optional type.
// CHECK-NOT: OpCapability {{Int|Float}}
// CHECK: OpEntryPoint GLCompute {{%\w+}} "saxpy"

kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
