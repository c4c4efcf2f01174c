// A pointer from memory may reach any of the five buffers.
// CHECK-COUNT-2: OpFunctionCall
// CHECK-COUNT-2: OpFunctionEnd

kernel void run(global int *a, global int *b, global int *c, global int *d, global int *out, int i)
{
    global int *table[] = {a, b, c, d};
    *out = table[i][0] + table[i + 1][1];
}
