/*!
[config]
kernel_name: combine_bits

[test]
name: the bits of 2, 4 and 0.5
global_size: 1 0 0
arg_in: 0 buffer uint[3] 1 0x40000000 0x00000003
arg_in: 1 float 1
arg_out: 0 buffer uint[3] 0x40000001 0x40800000 0x3f000003
!*/

kernel void combine_bits(global uint *words, float one) {
    atomic_add(&words[0], as_uint(one + 1));
    atomic_cmpxchg(&words[1], as_uint(one + 1), as_uint(one * 4));
    atomic_or(&words[2], as_uint(one * 0.5f));
}
