// LU decomposition in place, without pivoting. For each column k the host launches both steps,
// with a global offset of k + 1.

__kernel void copy_matrix(__global const float *from, __global float *to)
{
    int i = get_global_id(0);
    to[i] = from[i];
}

__kernel void scale_column(__global float *a, int n, int k)
{
    int row = get_global_id(0);
    if (row < n)
        a[row * n + k] /= a[k * n + k];
}

__kernel void eliminate(__global float *a, int n, int k)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row < n && col < n)
        a[row * n + col] -= a[row * n + k] * a[k * n + col];
}
