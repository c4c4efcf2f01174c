// Forward 1024-point complex FFT. A work-group of 64 work-items computes one transform in three
// passes, of radix 16, 16 and 4. Each work-item keeps 16 points in a private array, and trades
// them with the others through local memory between passes.
//
// sMemx and sMemy carry the real and imaginary parts, and hold 16 * ROW floats each.

// A row of local memory has a point from each work-item. The padding spreads the elements of a
// column over the memory banks.
#define ROW 66

// exp(-2 pi i k / 16) for k from 0 to 9.
#define COS_PI_8 0.92387953f
#define SIN_PI_8 0.38268343f
__constant float2 ROOTS_16[10] = {
    (float2)(1.0f, 0.0f),
    (float2)(COS_PI_8, -SIN_PI_8),
    (float2)(M_SQRT1_2_F, -M_SQRT1_2_F),
    (float2)(SIN_PI_8, -COS_PI_8),
    (float2)(0.0f, -1.0f),
    (float2)(-SIN_PI_8, -COS_PI_8),
    (float2)(-M_SQRT1_2_F, -M_SQRT1_2_F),
    (float2)(-COS_PI_8, -SIN_PI_8),
    (float2)(-1.0f, 0.0f),
    (float2)(-COS_PI_8, SIN_PI_8),
};

static float2 complex_mul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// A 4-point transform in place.
static void butterfly(float2 *a, float2 *b, float2 *c, float2 *d)
{
    float2 even_sum = *a + *c, even_difference = *a - *c;
    float2 odd_sum = *b + *d, odd_difference = *b - *d;
    float2 turned = (float2)(odd_difference.y, -odd_difference.x);
    *a = even_sum + odd_sum;
    *b = even_difference + turned;
    *c = even_sum - odd_sum;
    *d = even_difference - turned;
}

static void radix4_pass(float2 *data)
{
    butterfly(data, data + 1, data + 2, data + 3);
}

// A 16-point transform in place, on a 4 x 4 matrix: columns, twiddles, rows, transpose.
static void radix16_pass(float2 *data)
{
    for (int column = 0; column < 4; column++)
        butterfly(data + column, data + column + 4, data + column + 8, data + column + 12);

    for (int row = 1; row < 4; row++)
        for (int column = 1; column < 4; column++)
            data[4 * row + column] = complex_mul(data[4 * row + column], ROOTS_16[row * column]);

    for (int row = 0; row < 4; row++)
        radix4_pass(data + 4 * row);

    for (int row = 1; row < 4; row++) {
        for (int column = 0; column < row; column++) {
            float2 kept = data[4 * row + column];
            data[4 * row + column] = data[4 * column + row];
            data[4 * column + row] = kept;
        }
    }
}

// Multiplies point k by exp(-2 pi i k position / n).
static void twiddle(float2 *data, int position, int n)
{
    float angle = -2.0f * M_PI_F * position / n;
    for (int k = 1; k < 16; k++) {
        float cosine;
        float sine = sincos(k * angle, &cosine);
        data[k] = complex_mul(data[k], (float2)(cosine, sine));
    }
}

// Writes the work-item's points down its column of local memory, then takes 16 others: four runs
// of four from `first`, with `step` between points and `run_step` between runs.
static void local_shuffle(float2 *data, __local float *sMemx, __local float *sMemy, int tid,
                          int first, int step, int run_step)
{
    for (int i = 0; i < 16; i++) {
        sMemx[i * ROW + tid] = data[i].x;
        sMemy[i * ROW + tid] = data[i].y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = 0; i < 16; i++) {
        int from = first + (i / 4) * run_step + (i % 4) * step;
        data[i] = (float2)(sMemx[from], sMemy[from]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

static void global_loads(float2 *data, __global const float2 *in)
{
    for (int i = 0; i < 16; i++)
        data[i] = in[64 * i];
}

// The four results of one radix-4 pass lie a quarter of the spectrum apart.
static void global_stores(const float2 *data, __global float2 *out)
{
    for (int i = 0; i < 16; i++)
        out[64 * (i / 4) + 256 * (i % 4)] = data[i];
}

__kernel void fft1D_1024(__global float2 *in, __global float2 *out,
                         __local float *sMemx, __local float *sMemy)
{
    int tid = get_local_id(0);
    int low = tid & 15, high = tid >> 4;
    int start = get_group_id(0) * 1024 + tid;
    float2 data[16];

    global_loads(data, in + start);

    // This leaves 16 independent transforms of 64 points, one in each row.
    radix16_pass(data);
    twiddle(data, tid, 1024);
    local_shuffle(data, sMemx, sMemy, tid, low * ROW + high, 4, 16);

    // Four work-items share each of them, and leave 256 transforms of 4 points.
    radix16_pass(data);
    twiddle(data, high, 64);
    local_shuffle(data, sMemx, sMemy, tid, high * ROW + low, 16, 4 * ROW);

    radix4_pass(data);
    radix4_pass(data + 4);
    radix4_pass(data + 8);
    radix4_pass(data + 12);

    global_stores(data, out + start);
}
