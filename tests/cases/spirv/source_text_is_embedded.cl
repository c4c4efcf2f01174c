// With -g the module has the file's text, and is still valid.
// OPTIONS: -g
// CHECK: OpSource OpenCL_C
// CHECK: OpLine %{{[0-9]+}} 7
// CHECK: OpStore

kernel void set(global int *out) { *out = 1; }
