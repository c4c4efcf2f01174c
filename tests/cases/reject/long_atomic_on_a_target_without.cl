// TARGET: -int64
kernel void run(global long *x)
{
    atom_inc(x); // error here: 'int64-atomics'
}
