// LEVEL: 2
// Local memory without the barriers or the first values that it needs.

kernel void overwritten_too_early(global int *out) {
    local int tile[9];
    int i = get_local_id(0);
    tile[i] = tile[i == 7 ? 8 : i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[i] += tile[i + 1]; // overwritten_too_early: data race on local variable 'tile'
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[i];
}

kernel void two_writers(local int *scratch) {
    int i = get_local_id(0);
    if (i == 2 || i == 5) scratch[3] = i; // two_writers: data race on local argument 'scratch' | write of 4 bytes at offset 12, which the work-item with local id
}

kernel void wrong_fence(global int *out, local int *scratch) {
    int i = get_local_id(0);
    scratch[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[7 - i]; // wrong_fence: data race on local argument 'scratch'
}

kernel void atomic_and_plain(global int *out) {
    local int count;
    if (get_local_id(0) == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = count; // atomic_and_plain: data race on local variable 'count'
}

kernel void never_written(global int *out, local int *scratch) {
    int i = get_local_id(0);
    scratch[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[i + 1]; // never_written: read of uninitialised memory in local argument 'scratch' | offset 32
}

// The other group's writes do not count.
kernel void never_cleared(void) {
    local int count;
    if (get_global_id(0) == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count); // never_cleared: uninitialised memory in local variable 'count' | in group 1
}

kernel void bytes_of_one_word(global int *out, local uchar *scratch) {
    scratch[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = ((local int *)scratch)[1];
}

kernel void many_readers(global int *out, local int *scratch) {
    for (int round = 0; round < 3; round++) {
        if (get_local_id(0) == round) scratch[0] = round;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] += scratch[0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void all_write_the_same(global int *out, local int *scratch, int n) {
    scratch[0] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[0];
}
