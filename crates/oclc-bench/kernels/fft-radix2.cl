// One radix-2 pass of a Stockham FFT, which joins transforms of `span` points in pairs. There is a
// work-item for every two points.

typedef struct {
    float re, im;
} complex_t;

static complex_t multiply(complex_t a, complex_t b)
{
    complex_t product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

__kernel void fft_pass(__global const complex_t *in, __global complex_t *out, int span)
{
    int i = get_global_id(0);
    int k = i % span;
    float angle = -M_PI_F * k / span;
    complex_t twiddle = {cos(angle), sin(angle)};

    complex_t even = in[i];
    complex_t odd = multiply(in[i + get_global_size(0)], twiddle);

    int j = i / span * 2 * span + k;
    out[j].re = even.re + odd.re;
    out[j].im = even.im + odd.im;
    out[j + span].re = even.re - odd.re;
    out[j + span].im = even.im - odd.im;
}
