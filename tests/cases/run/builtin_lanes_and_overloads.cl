// Scalars widen to vectors, arguments convert, and select, any and all read the top bit of a lane.
/*!
[config]
name: builtin_lanes_and_overloads
clc_version_min: 12
dimensions: 1
global_size: 1 0 0

[test]
name: integers
kernel_name: integers
arg_out: 0 buffer int[36] 2 2 7 2  0 0 5 1  10 20 10 10  20 20 1 0  1 0 4 1  -32763 4 8 1 \
        16777216 -27 1 7  1 7 -3 0  -3 0 7 1
arg_in: 1 buffer int[4] 0 -3 7 1

[test]
name: floats
kernel_name: floats
arg_out: 0 buffer float[32] 0.5 0.5 3 4  0 0 1 1  0 0 0.84375 1  4 3 5.5 6  0 -1 1 1  -5 0 0 0 \
        29 5 5 0.6  180 3.14159274 2 -2 tolerance 2 ulp
arg_in: 1 buffer float[4] 0 -2 3 4
!*/

kernel void integers(global int4 *out, global const int4 *in)
{
    int4 v = *in;
    char small = v.y;
    out[0] = max(v, 2);
    out[1] = clamp(v, (short)0, 5L);
    out[2] = select((int4)10, (int4)20, v);
    out[3] = (int4)(select(10, 20, v.y), select(10, 20, (uint)v.z), any(v), all(v));
    // A char promotes to int where it has no overload of its own.
    out[4] = (int4)(all(v.yy), any(v.z), sizeof(mul24(small, small)), sizeof(abs(small)));
    out[5] = (int4)(upsample((char)-128, (uchar)5), sizeof(dot(1.0f, 1.0f)), sizeof(clz(1UL)), v.w);
    out[6] = (int4)(mul24(4096, 4096 * v.w), mad24(v.y, v.z, -6), bitselect(v.x, v.z, 1), v.z);
    out[7] = shuffle(v, (uint4)(3, 6, 1, 0));
    out[8] = shuffle2(v.lo, v.hi, as_uint4(v + (int4)(1, 3, -1, 2)));
}

kernel void floats(global float4 *out, global const float4 *in)
{
    float4 v = *in;
    out[0] = max(v, 0.5f);
    out[1] = step(3.0f, v);
    out[2] = smoothstep(0.0f, 4.0f, v);
    out[3] = mix(v, (float4)8, 0.5f);
    out[4] = sign(v);
    out[5] = cross(v, (float4)(0, 1, 1, 9));
    out[6] = (float4)(dot(v, v), distance(v.zx, v.xw), fast_length(v.zw), fast_normalize(v.zw).x);
    out[7] = (float4)(degrees(M_PI_F), radians(180.0f), length(v.y), clamp(-9.0f, v.y, v.z));
}
