// TARGET: -float64
kernel void run(global float *x)
{
    double wide = *x; // error here: needs 'cl_khr_fp64'
    *x = wide * wide;
}
