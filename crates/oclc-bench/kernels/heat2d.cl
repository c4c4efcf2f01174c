// One explicit step of the heat equation. The border keeps its temperature.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define AT(i, j) ((j) * nx + (i))

__kernel void heat(__global const double *u, __global double *next, int nx, int ny, double r)
{
    int i = get_global_id(0);
    int j = get_global_id(1);

    if (i > 0 && i < nx - 1 && j > 0 && j < ny - 1) {
        next[AT(i, j)] = u[AT(i, j)] + r * (u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)]
                                            + u[AT(i, j + 1)] - 4.0 * u[AT(i, j)]);
    } else if (i < nx && j < ny) {
        next[AT(i, j)] = u[AT(i, j)];
    }
}
