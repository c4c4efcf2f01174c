// Only conversions to integers saturate.
kernel void run(global float *out, int n)
{
    *out = convert_float_sat(n); // error here: undeclared function
}
