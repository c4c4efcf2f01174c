// OPTIONS: -cl-std=CL3.0
// A builtin that oclc lacks is not called undeclared.
kernel void run(global int *out)
{
    *out = enqueue_marker(*out); // error here: device-side enqueue
}
