/*!
[config]
build_options: -cl-std=CL3.0
dimensions: 1

[test]
name: initial values, addresses and static variables
kernel_name: run
global_size: 1 0 0
arg_out: 0 buffer int[9] 0 7 30 98 5 1 2 9 44
!*/

int zeroed[1000];
global struct { char tag; long amount; } record = { 'a', 7 };
int table[] = { 10, 20, 30 };
global int *last = &table[2];
constant char *global name = "abc";
int *literal = (int[]){ 4, 5 };
extern int defined_later;

int next_ticket(void)
{
    static int ticket = 1;
    return ticket++;
}

kernel void run(global int *out)
{
    out[0] = zeroed[999];
    out[1] = record.amount;
    out[2] = *last;
    out[3] = name[1];
    out[4] = literal[1];
    out[5] = next_ticket();
    out[6] = next_ticket();
    out[7] = defined_later;
    *last = 44;
    out[8] = table[2];
}

int defined_later = 9;
