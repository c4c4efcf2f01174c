// Evaluates CALL, an expression in x, y and n, along a line through the operands.
// A line is (x, y, x's step, y's step).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void throughput(global const T4 *lines, int count, global float *results) {
    T4 line = lines[get_global_id(0)];
    T x = line.x, y = line.y, sum = 0;
    for (int i = 0; i < count; i++) {
        int n = (int)line.y + (i & 7), integer;
        T second;
        sum += CALL;
        x += line.z;
        y += line.w;
    }
    // Between -1 and 1, so that one tolerance suits every function.
    results[get_global_id(0)] = sum / (count + fabs(sum));
}
