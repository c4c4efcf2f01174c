// Vectors do not convert to other vectors in a call.
kernel void run(global float4 *out, float4 x, int4 y)
{
    *out = fmax(x, y); // error here: no matching function for call to 'fmax(float4, int4)'
}
