// Written by coefficients/generate.py. Change that script, not this file.

#define LN2 BY_SIZE(0x1.62e43p-1f, 0x1.62e42fefa39efp-1)
#define LN10 BY_SIZE(0x1.26bb1cp+1f, 0x1.26bb1bbb55516p+1)
#define LOG2_E BY_SIZE(0x1.715476p+0f, 0x1.71547652b82fep+0)
#define LOG2_10 BY_SIZE(0x1.a934fp+1f, 0x1.a934f0979a371p+1)
#define LOG10_E BY_SIZE(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2)
#define SQRT_HALF BY_SIZE(0x1.6a09e6p-1f, 0x1.6a09e667f3bcdp-1)
#define ONE_OVER_PI BY_SIZE(0x1.45f306p-2f, 0x1.45f306dc9c883p-2)
#define LOG_SQRT_TWO_PI BY_SIZE(0x1.d67f1cp-1f, 0x1.d67f1c864beb5p-1)

// A constant's rounding, followed by the roundings of what is left.
#define HALF_PI BY_SIZE(0x1.921fb6p+0f, 0x1.921fb54442d18p+0)
#define HALF_PI_LOW BY_SIZE((-0x1.777a5cp-25f), 0x1.1a62633145c07p-54)
#define HALF_PI_LOWEST BY_SIZE((-0x1.ee59dap-50f), (-0x1.f1976b7ed8fbcp-110))
#define TWELFTH BY_SIZE(0x1.555556p-4f, 0x1.5555555555555p-4)
#define TWELFTH_LOW BY_SIZE((-0x1.555556p-29f), 0x1.5555555555555p-58)

// A head is so short that its product with an exponent is exact. Tails are positive.
#define LN2_HEAD BY_SIZE(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_TAIL BY_SIZE(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define LOG10_2_HEAD BY_SIZE(0x1.344p-2f, 0x1.34413509f78p-2)
#define LOG10_2_TAIL BY_SIZE(0x1.3509f8p-18f, 0x1.fef311f12b358p-46)

// 2 / pi in fixed point. The first word is the integer part.
#pragma for float
constant uint __two_over_pi[] = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab
};

// 2 / pi in fixed point. The first word is the integer part.
#pragma for double
constant ulong __two_over_pi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab
};

// (exp(x) - 1 - x) / x^2 on [-0.347, 0.347]. Error: 2^-25.8.
#pragma for float
T __exp_polynomial(T x) {
    T p = 0x1.6bec2ap-10f;
    p = __ir_mad(p, x, 0x1.122816p-7f);
    p = __ir_mad(p, x, 0x1.555674p-5f);
    p = __ir_mad(p, x, 0x1.5554bp-3f);
    p = __ir_mad(p, x, 0x1.fffffep-2f);
    return p;
}

// (exp(x) - 1 - x) / x^2 on [-0.347, 0.347]. Error: 2^-54.8.
#pragma for double
T __exp_polynomial(T x) {
    T p = 0x1.ae6b88c8df132p-26;
    p = __ir_mad(p, x, 0x1.28a24b46464e6p-22);
    p = __ir_mad(p, x, 0x1.71de8877d5485p-19);
    p = __ir_mad(p, x, 0x1.a019a708ffcb2p-16);
    p = __ir_mad(p, x, 0x1.a01a0174c00cdp-13);
    p = __ir_mad(p, x, 0x1.6c16c17efb7cp-10);
    p = __ir_mad(p, x, 0x1.11111111190e8p-7);
    p = __ir_mad(p, x, 0x1.5555555552246p-5);
    p = __ir_mad(p, x, 0x1.5555555555539p-3);
    p = __ir_mad(p, x, 0x1.0000000000005p-1);
    return p;
}

// (log(1 + x) - x) / x^2 on [-0.293, 0.415]. Error: 2^-24.8.
#pragma for float
T __log_polynomial(T x) {
    T p = 0x1.64fce2p-4f;
    p = __ir_mad(p, x, -0x1.24ebdcp-3f);
    p = __ir_mad(p, x, 0x1.319a8ap-3f);
    p = __ir_mad(p, x, -0x1.536134p-3f);
    p = __ir_mad(p, x, 0x1.98d158p-3f);
    p = __ir_mad(p, x, -0x1.000484p-2f);
    p = __ir_mad(p, x, 0x1.5556f6p-2f);
    p = __ir_mad(p, x, -0x1.fffffap-2f);
    return p;
}

// (2 atanh(u / 2) - u - u^3 / 12) / u^5 for x = u^2 on [0, 0.118]. Error: 2^-36.4.
#pragma for float
T __atanh_polynomial(T x) {
    T p = 0x1.dfaa6p-12f;
    p = __ir_mad(p, x, 0x1.245254p-9f);
    p = __ir_mad(p, x, 0x1.999ap-7f);
    return p;
}

// (2 atanh(u / 2) - u - u^3 / 12) / u^5 for x = u^2 on [0, 0.118]. Error: 2^-66.2.
#pragma for double
T __atanh_polynomial(T x) {
    T p = 0x1.0e533b2e4632ep-20;
    p = __ir_mad(p, x, 0x1.0f7e2e4b47035p-18);
    p = __ir_mad(p, x, 0x1.3b1efe75e05b1p-16);
    p = __ir_mad(p, x, 0x1.745ce980be062p-14);
    p = __ir_mad(p, x, 0x1.c71c722e7af42p-12);
    p = __ir_mad(p, x, 0x1.249249245718ep-9);
    p = __ir_mad(p, x, 0x1.9999999999b36p-7);
    return p;
}

// (sin(r) - r) / r^3 for x = r^2 on [0, 0.64]. Error: 2^-26.8.
#pragma for float
T __sin_polynomial(T x) {
    T p = -0x1.990262p-13f;
    p = __ir_mad(p, x, 0x1.11067ap-7f);
    p = __ir_mad(p, x, -0x1.555544p-3f);
    return p;
}

// (sin(r) - r) / r^3 for x = r^2 on [0, 0.64]. Error: 2^-56.8.
#pragma for double
T __sin_polynomial(T x) {
    T p = 0x1.5d6d7e53791ebp-33;
    p = __ir_mad(p, x, -0x1.ae5de56ebbb2p-26);
    p = __ir_mad(p, x, 0x1.71de34d430d82p-19);
    p = __ir_mad(p, x, -0x1.a01a019b5672ep-13);
    p = __ir_mad(p, x, 0x1.111111110f2afp-7);
    p = __ir_mad(p, x, -0x1.5555555555545p-3);
    return p;
}

// (cos(r) - 1) / r^2 for x = r^2 on [0, 0.64]. Error: 2^-28.5.
#pragma for float
T __cos_polynomial(T x) {
    T p = 0x1.98d286p-16f;
    p = __ir_mad(p, x, -0x1.6c06cap-10f);
    p = __ir_mad(p, x, 0x1.55553ap-5f);
    p = __ir_mad(p, x, -0x1p-1f);
    return p;
}

// (cos(r) - 1) / r^2 for x = r^2 on [0, 0.64]. Error: 2^-57.4.
#pragma for double
T __cos_polynomial(T x) {
    T p = -0x1.8f4d4a811aa66p-37;
    p = __ir_mad(p, x, 0x1.1ee91b17d3dd4p-29);
    p = __ir_mad(p, x, -0x1.27e4f6a968e91p-22);
    p = __ir_mad(p, x, 0x1.a01a019a62aeep-16);
    p = __ir_mad(p, x, -0x1.6c16c16c131b3p-10);
    p = __ir_mad(p, x, 0x1.5555555555532p-5);
    p = __ir_mad(p, x, -0x1p-1);
    return p;
}

// (asin(r) - r) / r^3 for x = r^2 on [0, 0.25]. Error: 2^-27.4.
#pragma for float
T __asin_polynomial(T x) {
    T p = 0x1.596b96p-5f;
    p = __ir_mad(p, x, 0x1.8c2a1ep-6f);
    p = __ir_mad(p, x, 0x1.747e18p-5f);
    p = __ir_mad(p, x, 0x1.3301e6p-4f);
    p = __ir_mad(p, x, 0x1.5555c8p-3f);
    return p;
}

// (asin(r) - r) / r^3 for x = r^2 on [0, 0.25]. Error: 2^-55.9.
#pragma for double
T __asin_polynomial(T x) {
    T p = 0x1.056d9c819db57p-5;
    p = __ir_mad(p, x, -0x1.09d3ef32cfda4p-6);
    p = __ir_mad(p, x, 0x1.3ff54f41333c8p-6);
    p = __ir_mad(p, x, 0x1.abce30a2dfe15p-8);
    p = __ir_mad(p, x, 0x1.8ec32611b77cdp-7);
    p = __ir_mad(p, x, 0x1.c6fdba5d8eb67p-7);
    p = __ir_mad(p, x, 0x1.1c6be21110819p-6);
    p = __ir_mad(p, x, 0x1.6e89f43859651p-6);
    p = __ir_mad(p, x, 0x1.f1c72c3953dfap-6);
    p = __ir_mad(p, x, 0x1.6db6db42792c8p-5);
    p = __ir_mad(p, x, 0x1.333333336e82dp-4);
    p = __ir_mad(p, x, 0x1.555555555539p-3);
    return p;
}

// (atan(r) - r) / r^3 for x = r^2 on [0, 1]. Error: 2^-25.1.
#pragma for float
T __atan_polynomial(T x) {
    T p = 0x1.7ed83ap-9f;
    p = __ir_mad(p, x, -0x1.0c2f28p-6f);
    p = __ir_mad(p, x, 0x1.620068p-5f);
    p = __ir_mad(p, x, -0x1.3557d2p-4f);
    p = __ir_mad(p, x, 0x1.b4e1b2p-4f);
    p = __ir_mad(p, x, -0x1.230aecp-3f);
    p = __ir_mad(p, x, 0x1.9978f6p-3f);
    p = __ir_mad(p, x, -0x1.5554dcp-2f);
    return p;
}

// (atan(r) - r) / r^3 for x = r^2 on [0, 1]. Error: 2^-53.7.
#pragma for double
T __atan_polynomial(T x) {
    T p = 0x1.bbc126fb0ca8p-17;
    p = __ir_mad(p, x, -0x1.3f19e39889d9p-13);
    p = __ir_mad(p, x, 0x1.b3d92926d4a99p-11);
    p = __ir_mad(p, x, -0x1.7a21218583ec3p-9);
    p = __ir_mad(p, x, 0x1.d7a0a92090e9ep-8);
    p = __ir_mad(p, x, -0x1.c77ded554c0e1p-7);
    p = __ir_mad(p, x, 0x1.6832f2c48e21ap-6);
    p = __ir_mad(p, x, -0x1.e9f1b78a83b54p-6);
    p = __ir_mad(p, x, 0x1.2c2b9cf79f91fp-5);
    p = __ir_mad(p, x, -0x1.59a293ee72774p-5);
    p = __ir_mad(p, x, 0x1.82da44ffb3b66p-5);
    p = __ir_mad(p, x, -0x1.ae5e44b644b55p-5);
    p = __ir_mad(p, x, 0x1.e1bb9b4a705aep-5);
    p = __ir_mad(p, x, -0x1.110e50222016fp-4);
    p = __ir_mad(p, x, 0x1.3b136676de5f2p-4);
    p = __ir_mad(p, x, -0x1.745d11ab0cc38p-4);
    p = __ir_mad(p, x, 0x1.c71c717f96859p-4);
    p = __ir_mad(p, x, -0x1.249249237e2f8p-3);
    p = __ir_mad(p, x, 0x1.999999999554cp-3);
    p = __ir_mad(p, x, -0x1.5555555555526p-2);
    return p;
}

// (tan(r) - r) / r^3 for x = r^2 on [0, 0.6241]. Error: 2^-25.3.
#pragma for float
T __tan_polynomial(T x) {
    T p = 0x1.37732ep-7f;
    p = __ir_mad(p, x, 0x1.7ed42cp-9f);
    p = __ir_mad(p, x, 0x1.924598p-6f);
    p = __ir_mad(p, x, 0x1.b54488p-5f);
    p = __ir_mad(p, x, 0x1.112fd6p-3f);
    p = __ir_mad(p, x, 0x1.5554d4p-2f);
    return p;
}

// (tan(r) - r) / r^3 for x = r^2 on [0, 0.6241]. Error: 2^-55.5.
#pragma for double
T __tan_polynomial(T x) {
    T p = 0x1.677892c7f5e93p-16;
    p = __ir_mad(p, x, -0x1.8c213013316e2p-15);
    p = __ir_mad(p, x, 0x1.897552e6784bcp-14);
    p = __ir_mad(p, x, -0x1.0531d584c712cp-15);
    p = __ir_mad(p, x, 0x1.2566e117d32dp-13);
    p = __ir_mad(p, x, 0x1.cee9ce783dee8p-13);
    p = __ir_mad(p, x, 0x1.384769f7e532p-11);
    p = __ir_mad(p, x, 0x1.7d522efe826f1p-10);
    p = __ir_mad(p, x, 0x1.d6d9f619e0406p-9);
    p = __ir_mad(p, x, 0x1.226e0cefe1d98p-7);
    p = __ir_mad(p, x, 0x1.664f49d9eedd8p-6);
    p = __ir_mad(p, x, 0x1.ba1ba1b361521p-5);
    p = __ir_mad(p, x, 0x1.1111111119948p-3);
    p = __ir_mad(p, x, 0x1.55555555554ddp-2);
    return p;
}

// (sinh(r) - r) / r^3 for x = r^2 on [0, 1]. Error: 2^-25.2.
#pragma for float
T __sinh_polynomial(T x) {
    T p = 0x1.ab3c08p-13f;
    p = __ir_mad(p, x, 0x1.10f77ep-7f);
    p = __ir_mad(p, x, 0x1.555598p-3f);
    return p;
}

// (sinh(r) - r) / r^3 for x = r^2 on [0, 1]. Error: 2^-56.6.
#pragma for double
T __sinh_polynomial(T x) {
    T p = 0x1.b4c7540021c13p-41;
    p = __ir_mad(p, x, 0x1.611a5635a005p-33);
    p = __ir_mad(p, x, 0x1.ae64671ad4caep-26);
    p = __ir_mad(p, x, 0x1.71de3a465b7d8p-19);
    p = __ir_mad(p, x, 0x1.a01a01a028995p-13);
    p = __ir_mad(p, x, 0x1.11111111110a6p-7);
    p = __ir_mad(p, x, 0x1.5555555555556p-3);
    return p;
}

// (tanh(r) - r) / r^3 for x = r^2 on [0, 0.390625]. Error: 2^-26.5.
#pragma for float
T __tanh_polynomial(T x) {
    T p = -0x1.75e298p-8f;
    p = __ir_mad(p, x, 0x1.5226c8p-6f);
    p = __ir_mad(p, x, -0x1.b83c6p-5f);
    p = __ir_mad(p, x, 0x1.110728p-3f);
    p = __ir_mad(p, x, -0x1.555532p-2f);
    return p;
}

// (tanh(r) - r) / r^3 for x = r^2 on [0, 0.390625]. Error: 2^-56.0.
#pragma for double
T __tanh_polynomial(T x) {
    T p = -0x1.0da7c11eeaa3dp-16;
    p = __ir_mad(p, x, 0x1.43916bf268ef2p-14);
    p = __ir_mad(p, x, -0x1.df5598b48f311p-13);
    p = __ir_mad(p, x, 0x1.3366167fea4c9p-11);
    p = __ir_mad(p, x, -0x1.7d68a3b45d151p-10);
    p = __ir_mad(p, x, 0x1.d6cf281b0f995p-9);
    p = __ir_mad(p, x, -0x1.226e162c57916p-7);
    p = __ir_mad(p, x, 0x1.664f477adeafcp-6);
    p = __ir_mad(p, x, -0x1.ba1ba1b506655p-5);
    p = __ir_mad(p, x, 0x1.111111110acdp-3);
    p = __ir_mad(p, x, -0x1.55555555554ffp-2);
    return p;
}

// erf(r) / r for x = r^2 on [0, 1]. Error: 2^-23.8.
#pragma for float
T __erf_polynomial(T x) {
    T p = 0x1.496a5ep-14f;
    p = __ir_mad(p, x, -0x1.a3f708p-11f);
    p = __ir_mad(p, x, 0x1.5405b2p-8f);
    p = __ir_mad(p, x, -0x1.b7f90cp-6f);
    p = __ir_mad(p, x, 0x1.ce2cf8p-4f);
    p = __ir_mad(p, x, -0x1.81273ep-2f);
    p = __ir_mad(p, x, 0x1.20dd74p+0f);
    return p;
}

// erf(r) / r for x = r^2 on [0, 1]. Error: 2^-55.3.
#pragma for double
T __erf_polynomial(T x) {
    T p = -0x1.abae493f2ead2p-31;
    p = __ir_mad(p, x, 0x1.d71b108cca64p-27);
    p = __ir_mad(p, x, -0x1.5c072765d6055p-23);
    p = __ir_mad(p, x, 0x1.b97fd3f92ae2cp-20);
    p = __ir_mad(p, x, -0x1.f4ca4d73d8b2p-17);
    p = __ir_mad(p, x, 0x1.f9a2baa962e23p-14);
    p = __ir_mad(p, x, -0x1.c02db03ddc069p-11);
    p = __ir_mad(p, x, 0x1.565bccf92b4fep-8);
    p = __ir_mad(p, x, -0x1.b82ce311fa946p-6);
    p = __ir_mad(p, x, 0x1.ce2f21a040d16p-4);
    p = __ir_mad(p, x, -0x1.812746b0379bdp-2);
    p = __ir_mad(p, x, 0x1.20dd750429b6dp+0);
    return p;
}

// log2(erfc(x + 2)) on [-1, 2]. Error: 2^-26.9.
#pragma for float
T __erf_tail_polynomial(T x) {
    T p = 0x1.18ae5p-12f;
    p = __ir_mad(p, x, -0x1.0d92fcp-10f);
    p = __ir_mad(p, x, 0x1.4f0bdcp-8f);
    p = __ir_mad(p, x, -0x1.85b614p-6f);
    p = __ir_mad(p, x, -0x1.552b6ep+0f);
    p = __ir_mad(p, x, -0x1.97f08cp+2f);
    p = __ir_mad(p, x, -0x1.ef5bbcp+2f);
    return p;
}

// log2(erfc(x + 2)) on [-1, 4]. Error: 2^-55.3.
#pragma for double
T __erf_tail_polynomial(T x) {
    T p = 0x1.a5d993cbc0159p-40;
    p = __ir_mad(p, x, -0x1.009ab086a9e61p-36);
    p = __ir_mad(p, x, 0x1.da2d5c0a219p-35);
    p = __ir_mad(p, x, -0x1.11697f12de84ep-34);
    p = __ir_mad(p, x, -0x1.b32396002f1f1p-32);
    p = __ir_mad(p, x, 0x1.f776fe069ecadp-29);
    p = __ir_mad(p, x, -0x1.59c561306f59dp-26);
    p = __ir_mad(p, x, 0x1.6621626c03126p-24);
    p = __ir_mad(p, x, -0x1.0c4efd6c07dd8p-22);
    p = __ir_mad(p, x, 0x1.3b757e053c139p-22);
    p = __ir_mad(p, x, 0x1.7a03770f6cc98p-19);
    p = __ir_mad(p, x, -0x1.f52fd923aa677p-16);
    p = __ir_mad(p, x, 0x1.9962a0b3e1943p-13);
    p = __ir_mad(p, x, -0x1.14fd2b56d692bp-10);
    p = __ir_mad(p, x, 0x1.519c099880aefp-8);
    p = __ir_mad(p, x, -0x1.85301a35f34f3p-6);
    p = __ir_mad(p, x, -0x1.552b38b782305p+0);
    p = __ir_mad(p, x, -0x1.97f093d6590d9p+2);
    p = __ir_mad(p, x, -0x1.ef5bbc912e9ep+2);
    return p;
}

// erfc(a) exp(a^2) (a + 3) for x = (a - 3) / (a + 3) on [-1, 0.55]. Error: 2^-25.1.
#pragma for float
T __erfc_polynomial(T x) {
    T p = -0x1.544828p-12f;
    p = __ir_mad(p, x, -0x1.f90064p-12f);
    p = __ir_mad(p, x, 0x1.93c9cp-9f);
    p = __ir_mad(p, x, -0x1.41b754p-10f);
    p = __ir_mad(p, x, -0x1.b7bfb4p-6f);
    p = __ir_mad(p, x, 0x1.e99776p-4f);
    p = __ir_mad(p, x, -0x1.3deacap-2f);
    p = __ir_mad(p, x, 0x1.2e3268p-1f);
    p = __ir_mad(p, x, -0x1.c44c48p-1f);
    p = __ir_mad(p, x, 0x1.12f21ep+0f);
    return p;
}

// erfc(a) exp(a^2) (a + 3) for x = (a - 3) / (a + 3) on [-1, 0.81]. Error: 2^-53.0.
#pragma for double
T __erfc_polynomial(T x) {
    T p = -0x1.765a7396a1242p-30;
    p = __ir_mad(p, x, -0x1.95cc4588b89e3p-28);
    p = __ir_mad(p, x, 0x1.ef8234a62de89p-30);
    p = __ir_mad(p, x, 0x1.94f07df40a4eep-25);
    p = __ir_mad(p, x, 0x1.5e22eb6c4814ap-25);
    p = __ir_mad(p, x, -0x1.ef5d2f911f57ep-23);
    p = __ir_mad(p, x, -0x1.b0615625947acp-22);
    p = __ir_mad(p, x, 0x1.0bba95fa9421p-20);
    p = __ir_mad(p, x, 0x1.72bd075fd36d5p-19);
    p = __ir_mad(p, x, -0x1.3ead6e83cbd3ep-18);
    p = __ir_mad(p, x, -0x1.2516565d9a24fp-16);
    p = __ir_mad(p, x, 0x1.fdfe7d1117cddp-16);
    p = __ir_mad(p, x, 0x1.c324f4c6a2db1p-14);
    p = __ir_mad(p, x, -0x1.2238fae787571p-12);
    p = __ir_mad(p, x, -0x1.1f78e0153e027p-11);
    p = __ir_mad(p, x, 0x1.8dae3a1bed112p-9);
    p = __ir_mad(p, x, -0x1.3dd3e71d5a5b4p-10);
    p = __ir_mad(p, x, -0x1.b78993d69a21fp-6);
    p = __ir_mad(p, x, 0x1.e995f11b19557p-4);
    p = __ir_mad(p, x, -0x1.3deb21415dd7dp-2);
    p = __ir_mad(p, x, 0x1.2e326945de2a2p-1);
    p = __ir_mad(p, x, -0x1.c44c471baa375p-1);
    p = __ir_mad(p, x, 0x1.12f21ddd9f5e2p+0);
    return p;
}

// (1 / gamma(1 + x) - 1) / x on [-0.5, 0.5]. Error: 2^-24.6.
#pragma for float
T __gamma_polynomial(T x) {
    T p = -0x1.14161cp-10f;
    p = __ir_mad(p, x, 0x1.d1f98ep-8f);
    p = __ir_mad(p, x, -0x1.3c4ec4p-7f);
    p = __ir_mad(p, x, -0x1.598c24p-5f);
    p = __ir_mad(p, x, 0x1.5513d4p-3f);
    p = __ir_mad(p, x, -0x1.581796p-5f);
    p = __ir_mad(p, x, -0x1.4fcf44p-1f);
    p = __ir_mad(p, x, 0x1.2788dp-1f);
    return p;
}

// (1 / gamma(1 + x) - 1) / x on [-0.5, 0.5]. Error: 2^-53.7.
#pragma for double
T __gamma_polynomial(T x) {
    T p = 0x1.1e3b990eeeb8dp-28;
    p = __ir_mad(p, x, -0x1.af7b318201aa2p-23);
    p = __ir_mad(p, x, 0x1.30745eba5e52bp-20);
    p = __ir_mad(p, x, -0x1.5026104d491cap-20);
    p = __ir_mad(p, x, -0x1.51cff99eda016p-16);
    p = __ir_mad(p, x, 0x1.0c8aa69198b6p-13);
    p = __ir_mad(p, x, -0x1.c364f75da992ap-13);
    p = __ir_mad(p, x, -0x1.317113625b2adp-10);
    p = __ir_mad(p, x, 0x1.d919c52354046p-8);
    p = __ir_mad(p, x, -0x1.3b4af2838e93p-7);
    p = __ir_mad(p, x, -0x1.59af103c2e244p-5);
    p = __ir_mad(p, x, 0x1.5512320b43a2cp-3);
    p = __ir_mad(p, x, -0x1.5815e8fa271b4p-5);
    p = __ir_mad(p, x, -0x1.4fcf4026afa2bp-1);
    p = __ir_mad(p, x, 0x1.2788cfc6fb619p-1);
    return p;
}

// gamma(a) exp(a) / a^(a - 1/2) for x = 1 / a on [0, 0.0625]. Error: 2^-33.0.
#pragma for float
T __stirling_polynomial(T x) {
    T p = -0x1.bbbc2p-8f;
    p = __ir_mad(p, x, 0x1.1d4092p-7f);
    p = __ir_mad(p, x, 0x1.abcc4p-3f);
    p = __ir_mad(p, x, 0x1.40d932p+1f);
    return p;
}

// gamma(a) exp(a) / a^(a - 1/2) for x = 1 / a on [0, 0.0625]. Error: 2^-53.6.
#pragma for double
T __stirling_polynomial(T x) {
    T p = -0x1.7937eb86f9101p-10;
    p = __ir_mad(p, x, 0x1.5f5ebe4597e89p-13);
    p = __ir_mad(p, x, 0x1.01a78f787286ep-9);
    p = __ir_mad(p, x, -0x1.2d942869ad7c5p-11);
    p = __ir_mad(p, x, -0x1.b8792eb8cf5c2p-8);
    p = __ir_mad(p, x, 0x1.1d32d71aca53ep-7);
    p = __ir_mad(p, x, 0x1.abcc42a9d8a3dp-3);
    p = __ir_mad(p, x, 0x1.40d931ff62706p+1);
    return p;
}

// lgamma(2 + x) / x on [-0.5, 0.5]. Error: 2^-23.3.
#pragma for float
T __lgamma_polynomial(T x) {
    T p = 0x1.3d7822p-11f;
    p = __ir_mad(p, x, -0x1.57d4ccp-10f);
    p = __ir_mad(p, x, 0x1.7750eep-9f);
    p = __ir_mad(p, x, -0x1.e2ca06p-8f);
    p = __ir_mad(p, x, 0x1.513dbp-6f);
    p = __ir_mad(p, x, -0x1.13e0fcp-4f);
    p = __ir_mad(p, x, 0x1.4a34c8p-2f);
    p = __ir_mad(p, x, 0x1.b0ee6p-2f);
    return p;
}

// lgamma(2 + x) / x on [-0.5, 0.5]. Error: 2^-55.6.
#pragma for double
T __lgamma_polynomial(T x) {
    T p = 0x1.3fa8e1806c0b7p-22;
    p = __ir_mad(p, x, -0x1.37b6c822ec0ccp-21);
    p = __ir_mad(p, x, 0x1.e3218e90f0af2p-21);
    p = __ir_mad(p, x, -0x1.090e80d29e0b6p-19);
    p = __ir_mad(p, x, 0x1.26d81bdc5f456p-18);
    p = __ir_mad(p, x, -0x1.3d4b19f1d57eep-17);
    p = __ir_mad(p, x, 0x1.57fe0d2a70833p-16);
    p = __ir_mad(p, x, -0x1.78d910c49ea5ep-15);
    p = __ir_mad(p, x, 0x1.a12827847523dp-14);
    p = __ir_mad(p, x, -0x1.d3fd69d9b8c04p-13);
    p = __ir_mad(p, x, 0x1.0b36ae81a0cf2p-11);
    p = __ir_mad(p, x, -0x1.38ac5bfe58dddp-10);
    p = __ir_mad(p, x, 0x1.7add6eb021f88p-9);
    p = __ir_mad(p, x, -0x1.e404fc21d6139p-8);
    p = __ir_mad(p, x, 0x1.51322ac7d6f98p-6);
    p = __ir_mad(p, x, -0x1.13e001a55755ep-4);
    p = __ir_mad(p, x, 0x1.4a34cc4a60fa8p-2);
    p = __ir_mad(p, x, 0x1.b0ee6072093cep-2);
    return p;
}

// a (lgamma(a) less Stirling's formula) for x = 1 / a^2 on [0, 0.015625]. Error: 2^-32.1.
#pragma for float
T __lgamma_tail_polynomial(T x) {
    T p = -0x1.6a1542p-9f;
    p = __ir_mad(p, x, 0x1.555546p-4f);
    return p;
}

// a (lgamma(a) less Stirling's formula) for x = 1 / a^2 on [0, 0.015625]. Error: 2^-55.3.
#pragma for double
T __lgamma_tail_polynomial(T x) {
    T p = 0x1.91c92c6da365fp-11;
    p = __ir_mad(p, x, -0x1.377a2912c848cp-11);
    p = __ir_mad(p, x, 0x1.a018f99b3cc9cp-11);
    p = __ir_mad(p, x, -0x1.6c16c13d74005p-9);
    p = __ir_mad(p, x, 0x1.55555555550b6p-4);
    return p;
}
