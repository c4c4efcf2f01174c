// Neighbouring work-items read neighbouring elements, while others would be outside the buffer.
/*!
[config]
name: rows_at_the_ends_of_buffers
clc_version_min: 12
dimensions: 1

[test]
name: guards at both ends, and a null buffer that nobody reads
kernel_name: neighbours
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer int[11] 120 251 602 1175 1740 457 1443 604 2034 1409 913
arg_in: 1 buffer uchar[11] 1 2 5 10 17 3 14 4 19 13 9
arg_in: 2 buffer long[11] 1 2 5 10 17 3 14 4 19 13 9
arg_in: 3 buffer int[1] NULL
arg_in: 4 int 11

[test]
name: groups that are no multiple of a sub-group
kernel_name: neighbours
global_size: 12 0 0
local_size: 3 0 0
arg_out: 0 buffer int[11] 120 251 602 1175 1740 457 1443 604 2034 1409 913
arg_in: 1 buffer uchar[11] 1 2 5 10 17 3 14 4 19 13 9
arg_in: 2 buffer long[11] 1 2 5 10 17 3 14 4 19 13 9
arg_in: 3 buffer int[1] NULL
arg_in: 4 int 11

[test]
name: a loop that some leave early, and a read of what was just written
kernel_name: strided_sum
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer int[8] 21 16 15 11 18 4 15 5
arg_in: 1 buffer int[11] 1 2 5 10 17 3 14 4 19 13 9
arg_in: 2 int 11
!*/

kernel void neighbours(global int *out, global const uchar *bytes, global const long *longs,
                       global const int *absent, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int sum = 100 * bytes[i];
    if (i > 0)
        sum += longs[i - 1];
    if (i + 1 < n)
        sum += 10 * longs[i + 1];
    if (n < 0)
        sum += absent[i + 1000 * n] + absent[n] + bytes[i + 100000000 * n];
    out[i] = sum;
}

kernel void strided_sum(global int *out, global const int *in, int n)
{
    int id = get_global_id(0);
    out[id] = in[0];
    for (int i = id; i < n; i += 8)
        out[id] += in[i];
}
