// Only the final extension clears the bits above the byte.
// TARGET: -int8
// CHECK-NOT: OpTypeInt 8
// CHECK-COUNT-1: OpBitwiseAnd

kernel void wrap(global uint *words)
{
    uchar2 a = words[0], b = words[1];
    words[2] = (a * b + a - (b ^ a)).x;
}
