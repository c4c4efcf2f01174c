// C = A * B, with one work-item for each element of C.

__kernel void gemm(const int M, const int N, const int K,
                   __global const float *A, __global const float *B, __global float *C)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);

    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}
