// A function too large to copy for each array, which returns a pointer into the array.
/*!
[config]
name: large_function_shares_its_copies
kernel_name: run

[test]
name: six arrays
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[8] 1 0 0 0 0 0 0 0
arg_out: 0 buffer int[8] 1 11 21 31 41 51 61 6
!*/

#define FOUR(x) x x x x

__attribute__((noinline)) int *bump(int *pair, global int *settings)
{
    if (settings[0] == 99) {
        int x = settings[1];
        FOUR(FOUR(FOUR(FOUR(FOUR(x = (x * 3 ^ x >> 5) * x;)))))
        settings[1] = x;
    }
    settings[7]++;
    pair[settings[0]]++;
    return pair + 1;
}

kernel void run(global int *out)
{
    int a[] = {0, 10}, b[] = {0, 20}, c[] = {0, 30}, d[] = {0, 40}, e[] = {0, 50}, f[] = {0, 60};
    out[1] = *bump(a, out);
    out[2] = *bump(b, out);
    out[3] = *bump(c, out);
    out[4] = *bump(d, out);
    out[5] = *bump(e, out);
    out[6] = *bump(f, out);
}
