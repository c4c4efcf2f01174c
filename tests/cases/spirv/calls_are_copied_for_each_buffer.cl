// CHECK-COUNT-3: OpFunctionCall
// CHECK-COUNT-3: OpFunctionEnd

__attribute__((noinline)) void bump(global int *p) { *p += 1; }

kernel void run(global int *a, global int *b)
{
    bump(a);
    bump(a + 1);
    bump(b);
}
