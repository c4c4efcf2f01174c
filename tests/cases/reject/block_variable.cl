// OPTIONS: -cl-std=CL2.0
kernel void run(global int *out)
{
    int (^answer)(void) = ^{ return 1; }; // error here: blocks are not supported
    *out = answer();
}
