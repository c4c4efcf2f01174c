// y = A * x for a matrix in compressed sparse rows. LANES work-items share a row, so that their
// reads are neighbours, and add up their sums in local memory.

#define LANES 32
#define GROUP 128

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void spmv(__global const uint *restrict row_start, __global const uint *restrict columns,
          __global const float *restrict values, __global const float *restrict x,
          __global float *restrict y, const uint rows)
{
    __local float partial[GROUP];
    const uint lid = get_local_id(0);
    const uint lane = lid & (LANES - 1);
    const uint row = get_global_id(0) / LANES;

    float sum = 0.0f;
    if (row < rows) {
        const uint end = row_start[row + 1];
        for (uint j = row_start[row] + lane; j < end; j += LANES)
            sum = fma(values[j], x[columns[j]], sum);
    }
    partial[lid] = sum;

    for (uint step = LANES / 2; step > 0; step >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            partial[lid] += partial[lid + step];
    }
    if (lane == 0 && row < rows)
        y[row] = partial[lid];
}
