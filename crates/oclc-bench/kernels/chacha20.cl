// ChaCha20 (RFC 8439), with a work-item for each block of 64 bytes and a vector for each row of
// the state. `initial` is the state of block zero.

#define QUARTER_ROUNDS(a, b, c, d)              \
    a += b; d = rotate(d ^ a, (uint4)(16));     \
    c += d; b = rotate(b ^ c, (uint4)(12));     \
    a += b; d = rotate(d ^ a, (uint4)(8));      \
    c += d; b = rotate(b ^ c, (uint4)(7));

__kernel void chacha20(__constant uint4 *initial, __global const uint4 *restrict in,
                       __global uint4 *restrict out, const uint blocks)
{
    const uint block = get_global_id(0);
    if (block >= blocks)
        return;

    const uint4 counter = initial[3] + (uint4)(block, 0, 0, 0);
    uint4 a = initial[0], b = initial[1], c = initial[2], d = counter;

#pragma unroll
    for (int i = 0; i < 10; i++) {
        QUARTER_ROUNDS(a, b, c, d)
        b = b.yzwx; c = c.zwxy; d = d.wxyz;
        QUARTER_ROUNDS(a, b, c, d)
        b = b.wxyz; c = c.zwxy; d = d.yzwx;
    }

    in += 4 * block;
    out += 4 * block;
    out[0] = in[0] ^ (a + initial[0]);
    out[1] = in[1] ^ (b + initial[1]);
    out[2] = in[2] ^ (c + initial[2]);
    out[3] = in[3] ^ (d + counter);
}
