// The library's own functions are not for programs.
kernel void run(global float *out)
{
    *out = __oclc_divide(*out, 3.0f); // error here: undeclared function
}
