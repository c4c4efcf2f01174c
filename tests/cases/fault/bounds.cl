// Accesses outside their objects, in each address space.

constant int primes[4] = {2, 3, 5, 7};

kernel void global_write(global int *out) {
    out[get_global_id(0) + 1] = 1; // global_write: out-of-bounds write to global argument 'out' | write of 4 bytes at offset 64, but the size is 64 bytes | work-item 15, which has local id 7 in group 1
}

kernel void global_read(global int *out, global const int *in) {
    int i = get_global_id(0);
    int before = in[i - 1]; // global_read: out-of-bounds read of global argument 'in' | offset -4
    out[i] = before;
}

kernel void wrapped_index(global int *out, int n) {
    uint i = get_global_id(0);
    if (i == 0) out[i - 1] = n; // wrapped_index: offset 17179869180
}

kernel void four_gibibytes_on(global int *out, int n) {
    out[(ulong)n << 26] = 1; // four_gibibytes_on: offset 4294967296
}

kernel void constant_argument(global int *out, constant int *table, int n) {
    out[0] = table[n]; // constant_argument: out-of-bounds read of constant argument 'table'
}

kernel void constant_variable(global int *out) {
    int i = get_global_id(0);
    out[i] = primes[i % 5]; // constant_variable: read of constant variable 'primes' | offset 16
}

kernel void local_variable(global int *out) {
    local int tile[8], neighbour[8];
    int i = get_local_id(0);
    tile[i] = neighbour[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = (i & 1 ? tile : neighbour)[i + 1]; // local_variable: out-of-bounds read of local variable 'tile' | offset 32
}

kernel void local_argument(local int *scratch) {
    scratch[get_local_id(0) + 9] = 1; // local_argument: out-of-bounds write to local argument 'scratch' | offset 64
}

kernel void private_write(global int *out, int n) {
    int digits[4] = {0};
    for (int i = 0; i <= n / 4; i++)
        digits[i] = i; // private_write: out-of-bounds write to private variable 'digits' | offset 16
    out[0] = digits[3];
}

kernel void private_read(global int *out) {
    int digits[4] = {1, 2, 3, 4};
    int i = get_global_id(0);
    out[i] = digits[i]; // private_read: out-of-bounds read of private variable 'digits'
}

// The optimiser would drop these accesses.
kernel void constant_index(global int *out) {
    int pair[2] = {1, 2};
    *(pair + 2) = 3; // constant_index: out-of-bounds write to private variable 'pair' | offset 8
    out[0] = pair[0];
}

kernel void past_a_scalar(global int *out) {
    int x = 1, *p = &x;
    out[0] = p[1]; // past_a_scalar: out-of-bounds read of private variable 'x'
}

kernel void unused_read(global const int *in, int n) {
    int unused = in[n]; // unused_read: out-of-bounds read of global argument 'in'
}

kernel void walking_pointer(global int *out, int n) {
    for (global int *p = out; p <= out + n; p++)
        *p = 1; // walking_pointer: offset 64
}

// The faulty read never gives the sentinel.
kernel void no_sentinel(global int *out, global const int *in) {
    int i = 0;
    while (in[i] != -1) i++; // no_sentinel: out-of-bounds read of global argument 'in'
    out[0] = i;
}

kernel void two_faults(global int *out, global const int *in) {
    int i = get_global_id(0);
    int before = in[i - 1]; // two_faults: out-of-bounds read | work-item 0,
    out[i + 1] = before; // two_faults: out-of-bounds write | work-item 15,
}

// Pointers may rest outside their objects.
kernel void backwards(global int *out, int n) {
    global int *from_one = out - 1;
    from_one[get_global_id(0) + 1] = n;
}
