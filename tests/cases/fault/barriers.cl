// Barriers that only part of a group reaches, and some that only seem to be such.

kernel void under_a_branch(global int *out) {
    if (get_local_id(0) < 4)
        barrier(CLK_LOCAL_MEM_FENCE); // under_a_branch: barrier that only part of a work-group reaches
    out[get_global_id(0)] = 1;
}

kernel void after_a_return(global int *out, int n) {
    if (get_global_id(0) >= n - 2) return;
    barrier(CLK_LOCAL_MEM_FENCE); // after_a_return: barrier that only part | in group 1
    out[get_global_id(0)] = 1;
}

kernel void in_both_arms(void) {
    if (get_local_id(0) & 1)
        barrier(CLK_LOCAL_MEM_FENCE); // in_both_arms: barrier that only part
    else
        barrier(CLK_LOCAL_MEM_FENCE); // in_both_arms: barrier that only part
}

kernel void in_a_loop(void) {
    for (int i = get_local_id(0); i < 20; i += 8)
        barrier(CLK_LOCAL_MEM_FENCE); // in_a_loop: barrier that only part
}

__attribute__((noinline)) int wait_then_double(int x) {
    barrier(CLK_GLOBAL_MEM_FENCE); // in_a_function: barrier that only part
    return 2 * x;
}

kernel void in_a_function(global int *out) {
    int i = get_global_id(0), x = wait_then_double(i);
    switch (x) {
    case 6: x = wait_then_double(x); // in_a_function: called from 'in_a_function'
    default: out[i] = x;
    }
}

kernel void in_a_builtin(global int *out) {
    if (get_local_id(0) > 0)
        out[0] = work_group_reduce_add(1); // in_a_builtin: barrier that only part
}

// Work-items part, but meet again. A wrong sum would be a fault.
kernel void all_arrive(global int *out, local int *scratch, int n) {
    int i = get_local_id(0), sum = 0;
    if (i == 0) {
        if (n < 0) return;
        sum = 100;
    }
    for (int k = i; k < 24; k += 8) {
        scratch[i] = wait_then_double(k);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i & 1) continue;
        sum += scratch[7 - i];
    }
    int expected = i & 1 ? 0 : 6 * (7 - i) + 48 + (i == 0 ? 100 : 0);
    out[sum == expected ? get_global_id(0) : n] = sum;
}

kernel void none_arrives(global int *out, int n) {
    if (get_local_id(0) < 4) {
        if (n < 0) barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = 1;
    }
}
