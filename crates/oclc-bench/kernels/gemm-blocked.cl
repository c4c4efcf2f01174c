// C = A * B for square matrices. A group of 16 x 16 work-items computes 64 x 64 elements from
// tiles in local memory, and each work-item keeps 4 x 4 of them in registers.

#define BLOCK 64
#define DEPTH 16

__kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void gemm_blocked(__global const float4 *restrict A, __global const float4 *restrict B,
                  __global float4 *restrict C, const int n)
{
    __local float a_tile[DEPTH][BLOCK];
    __local float4 b_tile[DEPTH][BLOCK / 4];

    const int tx = get_local_id(0), ty = get_local_id(1);
    const int tid = ty * 16 + tx;
    const int first_row = get_group_id(1) * BLOCK;
    const int col = get_global_id(0);
    const int pitch = n / 4;

    float4 acc[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        acc[i] = (float4)(0.0f);

    for (int k0 = 0; k0 < n; k0 += DEPTH) {
        const int r = tid / 4, c = (tid % 4) * 4;
        const float4 a = A[(first_row + r) * pitch + (k0 + c) / 4];
        a_tile[c + 0][r] = a.x;
        a_tile[c + 1][r] = a.y;
        a_tile[c + 2][r] = a.z;
        a_tile[c + 3][r] = a.w;
        b_tile[ty][tx] = B[(k0 + ty) * pitch + col];
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            const float4 b = b_tile[k][tx];
#pragma unroll
            for (int i = 0; i < 4; i++)
                acc[i] = mad((float4)(a_tile[k][ty * 4 + i]), b, acc[i]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < 4; i++)
        C[(first_row + ty * 4 + i) * pitch + col] = acc[i];
}
