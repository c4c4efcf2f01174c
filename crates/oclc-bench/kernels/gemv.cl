// y = alpha * A * x + beta * y, with one work-item for each row.

kernel void gemv(ulong rows, ulong cols, float alpha, global const float *a,
                 global const float *x, float beta, global float *y)
{
    size_t i = get_global_id(0);
    if (i >= rows)
        return;

    global const float *row = a + i * cols;
    float sum = 0;
    for (size_t j = 0; j < cols; ++j)
        sum += row[j] * x[j];
    y[i] = alpha * sum + beta * y[i];
}
