// Bitonic sort in global memory, with one launch for each step of the network.

__kernel void copy_keys(__global const uint *from, __global uint *to)
{
    size_t i = get_global_id(0);
    to[i] = from[i];
}

__kernel void bitonic_step(__global uint *keys, uint size, uint stride)
{
    uint i = get_global_id(0);
    uint partner = i ^ stride;

    if (partner > i) {
        bool ascending = (i & size) == 0;
        if ((keys[i] > keys[partner]) == ascending) {
            uint kept = keys[i];
            keys[i] = keys[partner];
            keys[partner] = kept;
        }
    }
}
