// Work-items leave two nested do-while loops at different times. Each keeps the value that it
// computed in its own last iteration of the inner one.
/*!
[config]
kernel_name: run

[test]
name: one group
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_out: 0 buffer uint[8] \
    0x17156076 0x6a99b44d 0x538453d8 0xf1bbcd89 0x1fe68e71 0x5c5581d5 0xcc623a9c 0xd5336899
!*/

kernel void run(global uint *out)
{
    uint seed = (get_global_id(0) + 5) * 0x9e3779b1u, value = 1;
    int count = seed % 13, outer = 0;
    do {
        int inner = 0;
        do {
            out[get_global_id(0)] = value + seed;
            value ^= seed;
        } while (++inner < count);
    } while (++outer < count);
}
