// The source of version1.spv, which stands for the modules that users have stored. Never compile
// that file again.

constant int primes[] = {2, 3, 5, 7};
global int launches = 10;

kernel void scale(short factor, global int *numbers, local int *tile)
{
    size_t i = get_local_id(0);
    tile[i] = numbers[get_global_id(0)] * factor + primes[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    numbers[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
    if (i == 0)
        printf("launch %d of %u items\n", ++launches, (uint)get_global_size(0));
}
