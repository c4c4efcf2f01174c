// Each work-item keeps tables in local memory during a long loop, without any barrier. Some are
// arguments, and some have bytes as elements.
/*!
[config]
kernel_name: run

[test]
name: two groups
dimensions: 1
global_size: 6 0 0
local_size: 3 0 0
arg_out: 0 buffer uint[6] 0x87b43ed 0x24aa1a5f 0x9e7f1e5b 0x4cc8ee2a 0x1b34677e 0x8ad4a3dd
arg_in: 1 int8 NULL
arg_in: 2 ulong16 NULL
arg_in: 3 ulong16 NULL
arg_in: 4 uint 70000
!*/

kernel void run(global uint *out, local uchar *bytes, local ulong *left, local ulong *right,
                uint count)
{
    local uint boxes[3][256];
    uint lid = get_local_id(0), h = get_global_id(0);
    for (uint i = 0; i < 256; i++) {
        boxes[lid][i] = bytes[7 * lid + i % 7] = i * h;
        left[5 * lid + i % 5] = right[5 * lid + i % 5] = i;
    }
    for (uint k = 0; k < count >> 2 * lid; k++) {
        local ulong *side = h & 256 ? left : right;
        h = h * 69069u + (boxes[lid][h >> 24] += k) + bytes[7 * lid + h % 7]++;
        h ^= (side[5 * lid + k % 5] += (ulong)h << 9) >> 32;
    }
    out[get_global_id(0)] = h;
}
