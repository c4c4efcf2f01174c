/*!
[config]
kernel_name: machine
global_size: 16 0 0
local_size: 16 0 0

[test]
name: work-items take different paths, and meet at the barriers
arg_out: 0 buffer uint[16] 2457774561 1354463698 3143806945 783042931 1098423616 3050698337 1599389721 4034080387 \
                           849867794 1596839763 1089569851 4164997864 3820662351 551254841 1678865105 2868280481
!*/

// So many jumps cross here that they are not nested.

#define STATE(number, next) \
    s##number: x = x * 5 + number; \
    if (x & 16 && fuel > 0) { fuel--; goto s##next; }
#define RESTART(number) case number: goto s##number;

uint swap(local uint *tile, uint x)
{
    tile[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile[15 - get_local_id(0)];
}

kernel void machine(global uint *out)
{
    local uint tile[16];
    uint x = get_local_id(0), fuel, rounds = 2;
again:
    fuel = get_local_id(0) + 3;
    STATE(0, 7) STATE(1, 9) STATE(2, 0) STATE(3, 8) STATE(4, 1)
    STATE(5, 9) STATE(6, 2) STATE(7, 3) STATE(8, 4) STATE(9, 5)
    if (fuel > 0) {
        fuel--;
        switch (x % 10) {
            RESTART(0) RESTART(1) RESTART(2) RESTART(3) RESTART(4)
            RESTART(5) RESTART(6) RESTART(7) RESTART(8) RESTART(9)
        }
    }
    x = swap(tile, x);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (--rounds) goto again;
    out[get_global_id(0)] = x;
}
