// One step of the acoustic wave equation, of eighth order in space. `field` holds the step before
// `current`, and receives the step after it.

#define RADIUS 4

__kernel void wave(__global float *field, __global const float *current,
                   __global const float *speed, __constant float *coefficients,
                   const int nx, const int ny, const int nz)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < RADIUS || x >= nx - RADIUS) return;
    if (y < RADIUS || y >= ny - RADIUS) return;
    if (z < RADIUS || z >= nz - RADIUS) return;

    const long plane = (long)nx * ny;
    const long at = z * plane + y * nx + x;

    float laplacian = 3.0f * coefficients[0] * current[at];
    for (int r = 1; r <= RADIUS; r++) {
        laplacian += coefficients[r] * (current[at - r] + current[at + r]
                                        + current[at - r * nx] + current[at + r * nx]
                                        + current[at - r * plane] + current[at + r * plane]);
    }
    field[at] = 2.0f * current[at] - field[at] + speed[at] * laplacian;
}
