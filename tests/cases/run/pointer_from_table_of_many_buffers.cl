// Loads, vector stores and atomics through pointers that may reach any of five buffers.
/*!
[config]
name: pointer_from_table_of_many_buffers
kernel_name: run

[test]
name: each buffer once
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer int[3] 1 0 0
arg_in: 1 buffer int[3] 2 0 0
arg_in: 2 buffer int[3] 3 0 0
arg_in: 3 buffer int[3] 4 0 0
arg_in: 4 buffer int[4] 2 0 3 1
arg_out: 0 buffer int[3] 11 1 -1
arg_out: 1 buffer int[3] 12 3 -2
arg_out: 2 buffer int[3] 13 0 -3
arg_out: 3 buffer int[3] 14 2 -4
!*/

kernel void run(global int *a, global int *b, global int *c, global int *d, global int *order)
{
    global int *table[] = {a, b, c, d};
    int i = get_global_id(0);
    global int *chosen = table[order[i]];
    vstore2((int2)(i, -chosen[0]), 0, chosen + 1);
    atomic_add(chosen, 10);
}
