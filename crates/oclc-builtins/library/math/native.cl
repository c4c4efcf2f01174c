// The `native_` and `half_` functions. Those that are a single IR operation are in the table.

#pragma for float
T native_recip(T x) { return 1 / x; }

#pragma for float
T native_exp(T x) { return __ir_exp2(x * LOG2_E); }

#pragma for float
T native_exp10(T x) { return __ir_exp2(x * LOG2_10); }

#pragma for float
T native_log(T x) { return __ir_log2(x) * LN2; }

#pragma for float
T native_log10(T x) { return __ir_log2(x) * (LOG10_2_HEAD + LOG10_2_TAIL); }

#pragma for float
T native_powr(T x, T y) { return __ir_exp2(y * __ir_log2(x)); }

#pragma for float
T native_tan(T x) { return __ir_sin(x) / __ir_cos(x); }

// The `half_` functions may be off by 8192 ULP. The device's exp2 and square root are within that.
// Its logarithm, sine and cosine bound only the absolute error, which fails near their zeros.

#pragma for float
T half_divide(T x, T y) { return __divide_float(x, y); }

#pragma for float
T half_recip(T x) { return __divide_float((T)1, x); }
