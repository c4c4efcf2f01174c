// Neighbours write other bytes of the same word.
// CHECK: OpAtomicAnd
// CHECK: OpAtomicOr

kernel void pack(global uint *out)
{
    local uint words[16];
    ((local uchar *)words)[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = words[get_local_id(0) / 4];
}
