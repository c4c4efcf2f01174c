// Private arrays of several element types keep their contents over 70,000 iterations, also when a
// called function changes them, at constant or at variable indices.
/*!
[config]
kernel_name: run

[test]
name: a two-dimensional group
dimensions: 2
global_size: 3 2 0
local_size: 3 2 0
arg_out: 0 buffer uint[6] 0xf715db8b 0xa7c54309 0x2973f2d2 0xa9159b41 0x30c5c049 0x721ff555
arg_in: 1 uint 70000
!*/

__attribute__((noinline)) uint churn(uint *words, uint h)
{
    words[h % 61] += h;
    return h * 69069u + words[(h >> 9) % 61];
}

__attribute__((noinline)) void rotate_pair(ushort *pair, uint h)
{
    ushort first = pair[0];
    pair[0] = pair[1] + h;
    pair[1] = first * 3;
}

kernel void run(global uint *out, uint count)
{
    uint item = get_global_id(1) * 3 + get_global_id(0), h = item;
    uint words[61];
    uchar bytes[13];
    ulong longs[5];
    uint4 quads[3];
    ushort pairs[4] = {1, 2, 3, item};
    for (int i = 0; i < 61; i++) {
        words[i] = bytes[i % 13] = longs[i % 5] = i + item;
        quads[i % 3] = (uint4)(i, 1, 2, item);
    }
    for (uint k = 0; k < count - 9000 * item; k++) {
        h = churn(words, h);
        h += bytes[h % 13]++;
        h ^= (longs[k % 5] += (ulong)h << 17) >> 32;
        h += (quads[h % 3] += quads[k % 3].yzwx).w;
        rotate_pair(pairs, h);
        rotate_pair(pairs + 2, pairs[1]);
    }
    out[item] = h + pairs[0] + pairs[3];
}
