/*!
[config]
build_options: -cl-std=CL3.0
dimensions: 1

[test]
name: one function reads and writes every space
kernel_name: every_space
global_size: 1 0 0
arg_in: 0 buffer int[4] 10 0 0 0
arg_out: 0 buffer int[4] 11 21 31 41

[test]
name: the space of a pointer that is chosen at run time
kernel_name: which_space
global_size: 5 0 0
local_size: 5 0 0
arg_out: 0 buffer int[5] 1002 101 12 1002 2

[test]
name: builtins take generic pointers
kernel_name: through_builtins
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer float[6] 2.5 7.25 0 0 0 0
arg_in: 1 buffer int[1] 0
arg_out: 0 buffer float[6] 2.5 7.25 0.5 2 0.25 7
arg_out: 1 buffer int[1] 3
!*/

int variable = 40;

int bump(int *p) { return ++*p; }

kernel void every_space(global int *out)
{
    local int shared;
    int own = 30;
    shared = 20;
    int *pointers[4] = { out, &shared, &own, &variable };
    for (int i = 0; i < 4; i++)
        out[i] = bump(pointers[(i + get_global_id(0)) % 4]);
}

kernel void which_space(global int *out)
{
    local int shared;
    int own;
    size_t id = get_global_id(0);
    int *p = id == 0 ? (int *)out : id == 1 ? (int *)&shared : id == 2 ? &own : id == 3 ? (int *)&variable : NULL;
    out[id] = 1000 * (to_global(p) != NULL) + 100 * (to_local(p) != NULL) + 10 * (to_private(p) != NULL)
        + get_fence(p);
}

kernel void through_builtins(global float *x, global atomic_int *count)
{
    local float shared;
    local atomic_int local_count;
    float own;
    size_t id = get_global_id(0);
    if (id == 0)
        atomic_init(&local_count, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    float *whole = id ? (float *)&shared : &own;
    float fraction = fract(x[id], whole);
    vstore2((float2)(fraction, *whole), id + 1, (float *)x);
    atomic_int *counter = id ? (atomic_int *)count : (atomic_int *)&local_count;
    atomic_fetch_add_explicit(counter, 3, memory_order_relaxed, memory_scope_work_group);
}
