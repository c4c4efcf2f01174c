// Private arrays of several element types keep their contents over 70,000 iterations, also when a
// called function changes them.
/*!
[config]
kernel_name: run

[test]
name: a two-dimensional group
dimensions: 2
global_size: 3 2 0
local_size: 3 2 0
arg_out: 0 buffer uint[6] 0xf7140567 0xa7c4263e 0x2973555b 0xa913f1a3 0x30c4908a 0x721eda5a
arg_in: 1 uint 70000
!*/

__attribute__((noinline)) uint churn(uint *words, uint h)
{
    words[h % 61] += h;
    return h * 69069u + words[(h >> 9) % 61];
}

kernel void run(global uint *out, uint count)
{
    uint item = get_global_id(1) * 3 + get_global_id(0), h = item;
    uint words[61];
    uchar bytes[13];
    ulong longs[5];
    uint4 quads[3];
    for (int i = 0; i < 61; i++) {
        words[i] = bytes[i % 13] = longs[i % 5] = i + item;
        quads[i % 3] = (uint4)(i, 1, 2, item);
    }
    for (uint k = 0; k < count - 9000 * item; k++) {
        h = churn(words, h);
        h += bytes[h % 13]++;
        h ^= (longs[k % 5] += (ulong)h << 17) >> 32;
        h += (quads[h % 3] += quads[k % 3].yzwx).w;
    }
    out[item] = h;
}
