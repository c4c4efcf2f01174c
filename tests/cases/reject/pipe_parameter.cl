// OPTIONS: -cl-std=CL2.0
kernel void run(read_only pipe int values) // error here: does not have pipes
{
}
