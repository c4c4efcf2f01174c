// One time step of n bodies under gravity, with every pair interacting. A body is its position
// in xyz and its mass in w. The global size is the number of bodies, and `tile` holds one body
// for each work-item of a group.

// The acceleration that `other` causes at `position`. Softening keeps it finite at close range.
static float3 attraction(float3 position, float4 other, float softening_squared)
{
    float3 r = other.xyz - position;
    float inverse_distance = rsqrt(dot(r, r) + softening_squared);
    return r * (other.w * inverse_distance * inverse_distance * inverse_distance);
}

__kernel void nbody_step(__global const float4 *bodies, __global float4 *moved,
                         __global float4 *velocities, __local float4 *tile,
                         float dt, float softening_squared)
{
    int id = get_global_id(0);
    int n = get_global_size(0);
    int lid = get_local_id(0);
    int tile_size = get_local_size(0);

    float4 body = bodies[id];
    float3 acceleration = 0.0f;

    for (int start = 0; start < n; start += tile_size) {
        tile[lid] = bodies[start + lid];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = 0; i < tile_size; i++)
            acceleration += attraction(body.xyz, tile[i], softening_squared);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    float4 velocity = velocities[id];
    velocity.xyz += acceleration * dt;
    body.xyz += velocity.xyz * dt;
    velocities[id] = velocity;
    moved[id] = body;
}
