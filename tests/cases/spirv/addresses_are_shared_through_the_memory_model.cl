// `Coherent` means nothing for a device address. The first kernel needs no model, but has local
// memory, whose accesses must follow the module's.
// ADDRESSING: addresses
// FACTS: {"distinct_buffers": true}
// CHECK: OpCapability VulkanMemoryModelDeviceScope
// CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan
// CHECK-NOT: Coherent
// CHECK-COUNT-3: MakePointerAvailable
// CHECK-COUNT-2: MakePointerVisible

kernel void through_local(global int *out)
{
    local int tile[64];
    size_t i = get_local_id(0);
    tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[63 - i];
}

kernel void through_global(global const int *in, global int *scratch)
{
    size_t i = get_local_id(0);
    scratch[i] = in[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    scratch[i + 64] = scratch[(i + 1) % 64];
}
