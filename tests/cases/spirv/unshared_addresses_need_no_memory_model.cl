// ADDRESSING: addresses
// CHECK: OpMemoryModel PhysicalStorageBuffer64 GLSL450
// CHECK-NOT: VulkanMemoryModel

kernel void copy(global const int *in, global int *out) { out[get_global_id(0)] = in[0]; }
