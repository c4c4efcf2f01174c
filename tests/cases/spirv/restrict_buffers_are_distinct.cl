// CHECK-NOT: Aliased
// CHECK-COUNT-3: Restrict
// CHECK-COUNT-2: NonWritable

kernel void add(global float *restrict a, global float *restrict b, global float *restrict sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
