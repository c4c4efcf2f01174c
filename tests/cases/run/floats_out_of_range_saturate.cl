/*!
[config]
global_size: 8 0 0

[test]
name: loaded
kernel_name: loaded
arg_in: 0 buffer float[8] -2.5 3e9 -3e9 5e9 inf -inf nan 2147483520
arg_out: 1 buffer int[8] -2 2147483647 -2147483648 2147483647 2147483647 -2147483648 0 2147483520
arg_out: 2 buffer uint[8] 0 3000000000 0 4294967295 4294967295 0 0 2147483520

[test]
name: from an argument that a variant knows
kernel_name: known
global_size: 1 0 0
arg_in: 0 int 7
arg_out: 1 buffer int[2] 2147483647 -2147483648
arg_out: 2 buffer uint[2] 4294967295 0

[test]
name: narrow types, at run time and as constants
kernel_name: narrow
global_size: 1 0 0
arg_in: 0 float 300.5
arg_out: 1 buffer uchar[2] 44 44
!*/

// OpenCL C leaves these results to the implementation, and SPIR-V leaves them undefined.

kernel void loaded(global const float *in, global int *ints, global uint *uints)
{
    size_t i = get_global_id(0);
    ints[i] = convert_int(in[i]);
    uints[i] = convert_uint(in[i]);
}

kernel void known(int n, global int *ints, global uint *uints)
{
    float2 huge = (float2)(n, -n) * 1e9f;
    vstore2(convert_int2(huge), 0, ints);
    vstore2(convert_uint2(huge), 0, uints);
}

constant uchar FOLDED = (uchar)300.5f;

kernel void narrow(float x, global uchar *out)
{
    out[0] = x;
    out[1] = FOLDED;
}
