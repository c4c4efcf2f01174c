// CHECK-NOT: OpVariable {{%\w+}} {{Function|Private}}
// CHECK-NOT: OpLoopMerge

static void square_all(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] *= values[i];
}

kernel void run(global float *data)
{
    float values[8];
    for (int i = 0; i < 8; i++)
        values[i] = data[7 - i];
    square_all(values, 8);
    for (int i = 0; i < 8; i++)
        data[i] = values[i];
}
