// A builtin that oclc lacks is not called undeclared.
kernel void run(global int *out)
{
    *out = sub_group_reduce_add(*out); // error here: not supported yet
}
