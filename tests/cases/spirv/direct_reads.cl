// Where descriptors are slow, only what the kernel writes goes through one.
// TARGET: vulkan1.2,+checks-descriptors
// FACTS: {"distinct_buffers": true}
// CHECK: PhysicalStorageBuffer64
// CHECK-COUNT-3: OpConvertUToPtr
// CHECK-COUNT-1: DescriptorSet
// Neighbours share the widening of their index.
// CHECK-COUNT-2: OpSConvert

constant int squares[] = {0, 1, 4, 9, 16, 25, 36, 49};

kernel void differences(global const int *in, global int *out, int i)
{
    out[i] += in[i - 1] - squares[in[i + 1]];
}
