/*!
[config]
global_size: 8 0 0

[test]
name: a long chain of else if
kernel_name: chain
arg_in: 0 buffer int[8] 3 50 78 79 80 85 99 200
arg_out: 0 buffer int[8] 1003 1050 1078 1079 1080 1085 1099 -1

[test]
name: many returns in a function that stays one
kernel_name: returns
arg_in: 0 buffer int[8] 3 50 78 79 80 85 99 200
arg_out: 0 buffer int[8] 1003 1050 1078 1079 1080 1085 1099 -1

[test]
name: work before and after each level, in a loop that the innermost leaves
kernel_name: nested
arg_in: 0 buffer int[8] 0 1 50 85 98 99 100 200
arg_out: 0 buffer int[8] 1001 3003 101101 171171 197197 199199 200000 100000

[test]
name: many ways to leave or repeat a loop
kernel_name: exits
arg_in: 0 buffer int[8] 3 50 78 79 80 85 99 200
arg_out: 0 buffer int[8] 3004 50051 78079 79080 80081 85086 99100 -1001
!*/

#define TEN(f, n) f(n) f(n + 1) f(n + 2) f(n + 3) f(n + 4) f(n + 5) f(n + 6) f(n + 7) f(n + 8) f(n + 9)
#define FIFTY(f, n) TEN(f, n) TEN(f, n + 10) TEN(f, n + 20) TEN(f, n + 30) TEN(f, n + 40)
#define HUNDRED(f) FIFTY(f, 0) FIFTY(f, 50)

#define ELSE_IF(n) if (v * v < (n + 1) * (n + 1)) *out = 1000 + n; else

kernel void chain(global int *data)
{
    global int *out = data + get_global_id(0);
    int v = *out;
    HUNDRED(ELSE_IF) *out = -1;
}

#define RETURN_IF(n) if (v * v < (n + 1) * (n + 1)) { *out = n; return 1000; }

__attribute__((noinline)) int classify(global int *out, int v)
{
    HUNDRED(RETURN_IF)
    return -201;
}

kernel void returns(global int *data)
{
    global int *out = data + get_global_id(0);
    int rest = classify(out, *out);
    *out += rest;
}

#define ENTER(n) if (v > n) { int before = ++entered;
#define LEAVE(n) left += before > 0; }

// Counts the levels that are entered and left. Each round enters v of them, and at most all.
kernel void nested(global int *data)
{
    int entered = 0, left = 0, last = data[get_global_id(0)];
    for (int v = last; v <= last + 1; v++) {
        HUNDRED(ENTER)
        if (last == 100)
            continue;
        if (last > 100)
            break;
        HUNDRED(LEAVE)
    }
    data[get_global_id(0)] = 1000 * entered + left;
}

#define CONTINUE_IF(n) if (v * v < (n + 1) * (n + 1)) { *out = *out * 1000 + n; continue; }

kernel void exits(global int *data)
{
    volatile global int *out = data + get_global_id(0);
    int first = *out;
    *out = 0;
#pragma nounroll
    for (int v = first; v <= first + 1; v++) {
        HUNDRED(CONTINUE_IF)
        *out = *out * 1000 + (v == 100 ? 100 : -1);
    }
}
