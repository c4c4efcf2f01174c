// TARGET: -int64
// ADDRESSING: addresses
// CHECK-NOT: Int64
// CHECK-NOT: OpConvertUToPtr
// CHECK: OpCapability Float64
// CHECK: PhysicalStorageBuffer64

kernel void convert(global double *doubles, global long *longs)
{
    size_t i = get_global_id(0);
    doubles[i] = copysign((double)longs[i], doubles[i]);
}
