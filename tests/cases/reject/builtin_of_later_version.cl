// OpenCL C 1.2 has no linear ids.
kernel void run(global int *out)
{
    out[get_global_linear_id()] = 1; // error here: it needs '-cl-std=CL2.0' or later
}
