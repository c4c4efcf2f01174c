// `const` promises nothing about the other arguments.
// CHECK-COUNT-3: Aliased
// CHECK-NOT: Restrict
// CHECK-NOT: NonWritable
// CHECK-NOT: Coherent

kernel void add(global const float *a, global const float *b, global float *sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
