/*!
[config]
kernel_name: total
global_size: 1 0 0

[test]
name: the first two iterations are skipped
arg_in: 0 buffer int[1] 40
arg_in: 1 int 2
arg_in: 2 int 4
arg_out: 0 buffer int[1] 49
!*/

// The loop's first test fails at first, but that does not end the loop.
kernel void total(global int *sum, int first, int last) {
    int k = -1;
again:
    k++;
    if (k < first) goto again;
    *sum += k;
    if (k < last) goto again;
}
