// CHECK-COUNT-1: Coherent
// CHECK-COUNT-2: OpLoad {{.*}} Volatile

kernel void read_twice(volatile global int *restrict flag, global int *restrict out)
{
    *out = *flag + *flag;
}
