// 64-bit size_t arithmetic is narrowed, so that the module runs on any device.
// CHECK-COUNT-1: OpCapability
// CHECK: OpCapability Shader
// CHECK: OpEntryPoint GLCompute {{%\w+}} "saxpy"

kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
