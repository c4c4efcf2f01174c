/*!
[config]
global_size: 4 0 0

[test]
name: an index that is small only as a whole
kernel_name: from_code
arg_in: 0 buffer uint[4] 0x40000002 0x40000000 0x40000003 0x40000001
arg_in: 1 uint 10
arg_out: 0 buffer uint[4] 30 10 40 20

[test]
name: steps back from the end of the second array's half
kernel_name: from_the_end
arg_in: 0 buffer uint[4] 0 1 2 3
arg_in: 1 uint 10
arg_out: 0 buffer uint[4] 2001 4002 1003 3004
!*/

kernel void from_code(global uint *data, uint step)
{
    uint multiples[4] = {step, 2 * step, 3 * step, 4 * step};
    size_t id = get_global_id(0);
    data[id] = multiples[data[id] - 0x40000000u];
}

kernel void from_the_end(global uint *data, uint step)
{
    size_t id = get_global_id(0);
    uint choice = data[id];
    uint first[4] = {step - 9, step - 8, step - 7, step - 6};
    uint second[4] = {step, 2 * step, 3 * step, 4 * step};
    uint *end = (uint *)((uchar *)second + (ulong)choice % 2 * 8) + 2;
    data[id] = 100 * end[-1 - (int)(choice / 2)] + first[choice];
}
