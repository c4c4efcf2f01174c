// Each scan and reduction of bytes, shorts and longs equals a loop over the sub-group's values.
/*!
[config]
name: sub_groups_of_every_width
clc_version_min: 20
require_device_extensions: cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote
kernel_name: run

[test]
name: sixteen work-items
global_size: 16 0 0
local_size: 16 0 0
arg_in: 0 buffer long[16] -1 4294967295 127 -128 32767 -32768 4294967296 -4294967297 \
        255 1 9223372036854775807 -9223372036854775807 128 65535 2147483648 77
arg_out: 1 buffer int[16] repeat 15
!*/

#define ADD(a, b) ((a) + (b))

#define FOLDS(T, name, combine, identity) ({ \
    T before = identity, all = identity; \
    for (uint k = 0; k < get_sub_group_size(); k++) { \
        all = combine(all, (T)first[k]); \
        if (k < lane) before = all; \
    } \
    (sub_group_scan_exclusive_##name((T)first[lane]) == before) & \
        (sub_group_reduce_##name((T)first[lane]) == all); \
})

#define AGREES(T, lowest, highest) \
    (FOLDS(T, add, ADD, 0) & FOLDS(T, min, min, highest) & FOLDS(T, max, max, lowest) & \
     (sub_group_broadcast((T)first[lane], 1) == (T)first[1]))

kernel void run(global const long *values, global int *out)
{
    uint lane = get_sub_group_local_id();
    global const long *first = values + get_local_id(0) - lane;
    int tells_high_words_apart = !sub_group_non_uniform_all_equal((long)lane << 32);
    out[get_local_id(0)] = AGREES(char, CHAR_MIN, CHAR_MAX) | AGREES(ushort, 0, USHRT_MAX) << 1 |
                           AGREES(long, LONG_MIN, LONG_MAX) << 2 | tells_high_words_apart << 3;
}
