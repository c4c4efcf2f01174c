// Null, misaligned and read-only accesses, and pointers whose origin is hard to see.

int counts[4];
int *cursor = counts;
constant int limits[2] = {1, 2};

typedef struct {
    int *at;
} Cursor;

kernel void null_argument(global int *null) {
    null[2] = 1; // null_argument: write through null global argument 'null'
}

kernel void null_constant(global int *out, constant int *null) {
    out[0] = null[0]; // null_constant: read through null constant argument 'null'
}

kernel void null_local(local int *scratch, int n) {
    local int *p = n < 8 ? scratch : 0;
    p[get_local_id(0)] = 1; // null_local: write through a null pointer
}

kernel void null_private(global int *out, int n) {
    int x = 1;
    private int *p = n < 8 ? &x : 0;
    out[0] = *p; // null_private: read through a null pointer
}

kernel void null_is_tested(global int *out, global const int *null) {
    out[get_global_id(0)] = null ? *null : 0;
}

kernel void misaligned_global(global int *out) {
    *(global int4 *)(out + 1) = 1; // misaligned_global: misaligned write to global argument 'out' | offset 4, which is not a multiple of 16
}

kernel void misaligned_constant(global int *out, constant char *bytes) {
    out[0] = *(constant int *)(bytes + 2); // misaligned_constant: misaligned read of constant argument 'bytes'
}

kernel void misaligned_local(local char *scratch) {
    *(local int *)(scratch + 4 * get_local_id(0) + 1) = 1; // misaligned_local: misaligned write to local argument 'scratch'
}

kernel void misaligned_private(global int *out) {
    char bytes[8] = {0};
    out[0] = *(private int *)(bytes + 1); // misaligned_private: misaligned read of private variable 'bytes'
}

kernel void writes_input(global int *input) {
    input[get_global_id(0)]++; // writes_input: write to read-only global argument 'input'
}

kernel void writes_constant(void) {
    *(global int *)(ulong)limits = 0; // writes_constant: write to read-only constant variable 'limits'
}

kernel void program_variable(int n) {
    counts[n / 4] = 1; // program_variable: out-of-bounds write to global variable 'counts' | offset 16
}

kernel void from_an_initial_value(int n) {
    cursor[n] = 1; // from_an_initial_value: out-of-bounds write to global variable 'counts' | offset 64
}

kernel void from_an_integer(global int *out, int n) {
    *(global int *)((ulong)out + 4 * n) = 1; // from_an_integer: out-of-bounds write to global argument 'out' | offset 64
}

kernel void made_up(int n) {
    *(global int *)((ulong)n << 52) = 1; // made_up: write through a pointer to no object | address 0x100000000000000
}

kernel void from_memory(global int *out, global int *other) {
    global int *both[2] = {other, out};
    int i = get_global_id(0);
    both[i % 2][i + 1] = 1; // from_memory: out-of-bounds write to global argument 'out'
}

// The address lies in `other`, but the pointer belongs to `out`.
kernel void into_a_neighbour(global int *out, global int *other) {
    out[other - out] = 1; // into_a_neighbour: out-of-bounds write to global argument 'out'
}

int next(Cursor *cursor) {
    return *cursor->at++; // private_from_memory: out-of-bounds read of private variable 'first' | offset 8
}

kernel void private_from_memory(global int *out) {
    int first[2] = {1, 2}, second[2] = {3, 4};
    Cursor a = {first}, b = {second};
    out[0] = next(&a) + next(&b) + next(&a) + next(&b);
    out[1] = next(&a); // private_from_memory: called from 'private_from_memory'
}

kernel void generic_pointer(global int *out, local int *scratch) {
    int i = get_local_id(0);
    int *p = i == 3 ? (int *)scratch : (int *)out;
    p[i == 3 ? 16 : i] = 1; // generic_pointer: out-of-bounds write to local argument 'scratch'
}

kernel void wrong_space(global int *out, local int *scratch, int n) {
    int *p = n > 8 ? (int *)scratch : (int *)out;
    *(global int *)p = 1; // wrong_space: write to local argument 'scratch' through a pointer to another address space
}
