// Work-items spend over 65,535 iterations in different loops: nested, in turn, in called functions
// and in the arms of a switch. Values of every width live across them. Groups of five leave some
// SIMD lanes empty.
/*!
[config]
kernel_name: run

[test]
name: two groups
dimensions: 1
global_size: 10 0 0
local_size: 5 0 0
arg_in: 0 buffer uint[30] repeat 99
arg_out: 0 buffer uint[30] \
    0xfa4b5132 0x801b1200 0xc7a0ffa2 0x8ca5d604 0xfffff900 0 0x72037877 0xfffff928 \
    5125 0x6ba42cd7 0xffdb4b00 0x6297c1a3 0x5ad3e9dc 0xfffff9d0 8250 99 \
    99 99 0x61fab7db 0xff987f00 0xf99910aa 0xd3a0daef 0xfffff920 6500 \
    0x8d21fe32 0x3ffff907 0xe0000000 0x1e733fdf 0x7fa61b00 0x3a173b75
arg_in: 1 buffer uint[10] 70000 0 41000 30000 66000 3 90000 52000 7 68000
arg_in: 2 buffer uint[4] 3 200 70001 4000000000
!*/

uint stir(uint h, uint k) { return (h ^ (h >> 11)) * 2654435761u + k; }

__attribute__((noinline)) uint search(uint h, uint count, uint *steps)
{
    for (uint row = 0; row < count / 100; row++) {
        if (row % 7 == 3) continue;
        for (uint column = 0; column < 100 + row % 50; column++) {
            h = stir(h, column + get_group_id(0));
            if (++*steps == 65000) return h;
            if (h % 997 == 0) break;
        }
    }
    return ~h;
}

__attribute__((noinline)) uint search_twice(uint h, uint count)
{
    uint steps = 0;
    return search(search(h, count, &steps), count / 2, &steps) + steps;
}

kernel void run(global uint *out, global const uint *counts, global const uint4 *extra)
{
    size_t i = get_global_id(0);
    uint count = counts[i], h = i;
    uint4 kept = *extra;
    bool is_odd = count & 1, flips = false;
    uchar byte = count;
    short half_word = -7;
    ulong wide = (ulong)count << 29;
    float real = 0;
    if (count == 3) return;

    switch (i % 3) {
    case 0:
        for (uint k = 0; k < count; k++) {
            byte = byte * 5 + 1, half_word ^= h, flips ^= (h & 64) != 0;
            wide = wide * 6364136223846793005ul + h;
            real += h & 3;
            h = stir(h, byte);
        }
        break;
    case 1:
        h = search_twice(h, count);
        // Falls through.
    default: {
        uint k = count;
        do h = stir(h, k); while (k-- > 0);
    }
    }
    for (uint k = count; k > 0; k--) {
        h = stir(h, kept.y);
        if (k == 1000 && i == 6) goto done;
    }
    h += kept.w;
done:
    out[3 * i] = h + kept.x * kept.z;
    out[3 * i + 1] = byte + ((uint)half_word << 8) + (is_odd << 30) + ((uint)flips << 31);
    out[3 * i + 2] = (wide >> 32) + wide + (uint)real;
}
