/*!
[config]
kernel_name: total
global_size: 1 0 0

[test]
name: the first test fails at once
arg_in: 0 buffer int[2] 40 0
arg_in: 1 int 0
arg_out: 0 buffer int[2] 40 41

[test]
name: three iterations
arg_in: 0 buffer int[2] 40 0
arg_in: 1 int 3
arg_out: 0 buffer int[2] 43 44
!*/

// The way out of the loop reads the place that the loop accumulates in.
kernel void total(global int *cells, int n) {
    for (int k = 0;; k++) {
        if (k >= n) {
            cells[1] = cells[0] + 1;
            break;
        }
        cells[0] += k;
    }
}
