// vload reads constant memory, but vstore cannot write it.
kernel void run(constant float *table)
{
    float4 x = vload4(0, table);
    vstore4(x, 1, table); // error here: no matching function
}
