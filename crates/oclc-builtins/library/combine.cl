// The operation of a reduction, a scan or an atomic function, which keeps subnormal doubles.

#pragma for integers half float
T __combine(T x, T y) { return __ir_FOLD(x, y); }

#pragma for double
T __combine(T x, T y) { return __combine_FOLD(x, y); }

double __combine_fadd(double x, double y) { return __oclc_add(x, y); }

double __combine_fmul(double x, double y) { return __oclc_multiply(x, y); }

double __combine_fmin(double x, double y) { return __oclc_fmin(x, y); }

double __combine_fmax(double x, double y) { return __oclc_fmax(x, y); }
