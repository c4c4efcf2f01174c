// No overload of clamp takes two arguments.
kernel void run(global int *out)
{
    *out = clamp(*out, 1); // error here: too few arguments to 'clamp': expected 3, have 2
}
