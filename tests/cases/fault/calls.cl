// Faults in functions and in builtins.

int at(global const int *row, int column) {
    return row[column]; // nested: out-of-bounds read of global argument 'right'
}

__attribute__((noinline)) int difference(global const int *row, int column) {
    int here = at(row, column);
    return at(row, column + 1) - here; // nested: called from 'difference'
}

kernel void nested(global int *out, global const int *left, global const int *right) {
    int i = get_global_id(0);
    out[i] = difference(left, i / 2);
    out[i] += difference(right, i); // nested: called from 'nested'
}

kernel void global_atomic(global int *out) {
    atomic_inc(out + get_global_id(0) + 1); // global_atomic: out-of-bounds write to global argument 'out' | atomic operation on 4 bytes
}

kernel void local_atomic(local int *scratch, int n) {
    atomic_add(scratch + n, 1); // local_atomic: out-of-bounds write to local argument 'scratch'
}

kernel void vector_load(global int *out, global const int *in) {
    out[0] = vload4(3, in + 1).x; // vector_load: read of 16 bytes at offset 52
}

kernel void vector_store(global half *out) {
    vstore_half2((float2)1, 16, out); // vector_store: out-of-bounds write to global argument 'out'
}

kernel void copy_in(global const int *in, local int *scratch, int n) {
    event_t done = async_work_group_copy(scratch, in + 1, n, 0); // copy_in: out-of-bounds read of global argument 'in'
    wait_group_events(1, &done);
}

kernel void second_result(global float *out, int n) {
    out[0] = sincos(1.0f, out + n); // second_result: out-of-bounds write to global argument 'out'
}

constant char unended[2] = {'h', 'i'};

kernel void prints(void) {
    if (get_global_id(0) == 0)
        printf("%s\n", unended); // prints: out-of-bounds read of constant variable 'unended'
}

kernel void unreachable(global int *out, int n) {
    out[0] = 1;
    if (n > 8) __builtin_unreachable(); // unreachable: '__builtin_unreachable' is reached
}

kernel void image_write(write_only image2d_t out) {
    int i = get_global_id(0);
    write_imagef(out, (int2)(i % 4, (i + 1) / 4), 1); // image_write: out-of-bounds write to image 'out' | pixel (3, 4), but the size is 4x4
}

kernel void image_read(global float4 *out, read_only image2d_t in) {
    out[0] = read_imagef(in, (int2)(-1, 2)); // image_read: out-of-bounds read of image 'in' | pixel (-1, 2)
}

kernel void sampled(global float4 *out, read_only image2d_t in) {
    const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR | CLK_NORMALIZED_COORDS_FALSE;
    out[0] = read_imagef(in, sampler, (float2)(1e30f, NAN));
}
