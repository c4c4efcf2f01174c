/*!
[config]
global_size: 8 0 0
local_size: 8 0 0

[test]
name: a load
kernel_name: from_load
arg_in: 1 buffer int[8] 1 3 5 2 7 4 9 6
arg_out: 0 buffer int[8] 2 2 2 2 4 4 6 6

[test]
name: an atomic
kernel_name: from_atomic
arg_in: 1 buffer int[8] 1 3 5 2 7 4 9 6
arg_out: 0 buffer int[8] 2 2 2 2 4 4 6 6

[test]
name: arithmetic
kernel_name: from_arithmetic
arg_in: 1 buffer int[8] 1 3 5 2 7 4 9 6
arg_out: 0 buffer int[8] 2 2 2 2 4 4 6 6

[test]
name: a load after the last continue
kernel_name: after_continue
arg_in: 1 buffer int[8] 1 3 5 2 7 4 9 6
arg_out: 0 buffer int[8] 2 2 2 2 4 4 6 6

[test]
name: a return from a call that is not inlined
kernel_name: from_call
arg_in: 1 buffer int[8] 1 3 5 2 7 4 9 6
arg_out: 0 buffer int[8] 2 2 2 2 4 4 6 6
!*/

// Neighbouring work-items leave each loop in different iterations, by its only exit, and then use
// a value that the loop computed. Each finds the first even number from its own index on.

#define FIRST_EVEN(number)     \
    int i = get_global_id(0), found; \
    do {                       \
        found = number;        \
        i++;                   \
    } while (found & 1);       \
    out[get_global_id(0)] = found;

kernel void from_load(global int *out, global int *numbers) { FIRST_EVEN(numbers[i]) }

kernel void from_atomic(global int *out, global int *numbers) {
    FIRST_EVEN(atomic_or(numbers + i, 0))
}

kernel void from_arithmetic(global int *out, global int *numbers) {
    FIRST_EVEN(0x69472531 >> (i * 4) & 15)
}

kernel void after_continue(global int *out, global int *numbers) {
    int i = get_global_id(0), found;
    for (;; i++) {
        if (i < 3 || i == 4 || i == 6) continue;
        found = numbers[i];
        break;
    }
    out[get_global_id(0)] = found;
}

__attribute__((noinline)) int first_even(global int *numbers, int i) {
    for (;;) {
        int found = numbers[i++];
        if (!(found & 1)) return found;
    }
}

kernel void from_call(global int *out, global int *numbers) {
    out[get_global_id(0)] = first_even(numbers, get_global_id(0));
}
