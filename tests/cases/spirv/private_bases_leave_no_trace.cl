// The base of the second array does not show in its index, where NVIDIA's driver would misread it.
// CHECK-NOT: {{ -?1073741[0-9][0-9][0-9]}}

kernel void k(global uint *data, uint step)
{
    uint choice = *data;
    uint first[4] = {step - 9, step - 8, step - 7, step - 6};
    uint second[4] = {step, 2 * step, 3 * step, 4 * step};
    uint *ends[] = {(uint *)((uchar *)first + (ulong)choice % 2 * 8) + 2,
                    (uint *)((uchar *)second + (ulong)choice % 2 * 8) + 2};
    *data = ends[0][-1 - (int)(choice / 2)] + ends[1][-1 - (int)(choice / 2)];
}
