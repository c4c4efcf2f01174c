// The builtins for 32-bit types, and half storage, need no wider or narrower arithmetic type.
// CHECK-NOT: OpCapability Int64
// CHECK-NOT: OpCapability Float64
// CHECK-NOT: OpCapability Float16

kernel void run(global int *n, global uint *u, global float4 *v, global half *h)
{
    n[0] = mad_sat(n[1], n[2], n[3]) + mul_hi(n[4], n[5]) + add_sat(n[6], n[7]) + clz(n[8]);
    u[0] = mad_sat(u[1], u[2], u[3]) + rotate(u[4], u[5]) + convert_uint_sat_rtp(v[0].x);
    v[1] = normalize(v[2]) * length(v[3]) + degrees(v[4]) + convert_float_rtn(n[9]);
    vstore_half4_rtz(vload_half4(1, h) + smoothstep(0.0f, v[5].x, v[6]), 0, h);
}
