// Common functions.

#pragma for float double
T degrees(T x) { return x * (T)57.295779513082320877; }

#pragma for float double
T radians(T x) { return x * (T)0.017453292519943295769; }

#pragma for float double
T mix(T x, T y, T a) { return __ir_mad(y - x, a, x); }

#pragma for floats
T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }

#pragma for float double
T smoothstep(T edge0, T edge1, T x) {
    T t = clamp(__oclc_divide(x - edge0, edge1 - edge0), (T)0, (T)1);
    return t * t * __ir_mad(t, -2, 3);
}

// Works on the bits, so that a denormal has a sign even where comparisons flush it.
#pragma for floats
T sign(T x) {
    U sign_bit = as_U(x) & SIGN_BIT;
    U bits = as_U(x) == sign_bit ? sign_bit : sign_bit | as_U((T)1);
    return isnan(x) ? (T)0 : as_T(bits);
}
