// Common functions.

#pragma for floats
T clamp(T x, T low, T high) { return __oclc_fmin(__oclc_fmax(x, low), high); }

#pragma for float double
T degrees(T x) { return __oclc_multiply(x, 57.295779513082320877); }

#pragma for float double
T radians(T x) { return __oclc_multiply(x, 0.017453292519943295769); }

#pragma for float double
T mix(T x, T y, T a) { return __oclc_mad(__oclc_subtract(y, x), a, x); }

#pragma for floats
T step(T edge, T x) { return __oclc_less(x, edge) ? (T)0 : (T)1; }

#pragma for float double
T smoothstep(T edge0, T edge1, T x) {
    T t = __oclc_divide(__oclc_subtract(x, edge0), __oclc_subtract(edge1, edge0));
    t = fmin(fmax(t, (T)0), (T)1);
    return __oclc_multiply(t, t * __ir_mad(t, -2, 3));
}

// Works on the bits, so that a denormal has a sign even where comparisons flush it.
#pragma for floats
T sign(T x) {
    U sign_bit = as_U(x) & SIGN_BIT;
    U bits = as_U(x) == sign_bit ? sign_bit : sign_bit | as_U((T)1);
    return isnan(x) ? (T)0 : as_T(bits);
}
