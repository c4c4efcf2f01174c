// GENERIC
int counter;
int counter;
extern int nowhere; // note: it is declared here
local int shared; // error: must be in the global or constant address space
int copied = counter; // error: not a compile-time constant
extern constant int counter; // error: conflicting types

kernel void run(global int *out, constant int *table)
{
    static int calls;
    static int *address = &calls;
    *out = nowhere; // error: 'nowhere' is used but never defined
    local int *near = to_local(address);
    near = to_global(address); // error: changes the address space
    to_private(table); // error: needs a generic pointer
    *out = sub_group_reduce_add(1); // error: needs 'cl_khr_subgroups', which the target does not have
    read_pipe(out, out); // error: does not have pipes
}
