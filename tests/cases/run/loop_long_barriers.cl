// Barriers inside, after and round long loops, with local memory that must outlive them. The
// work-items of a group need very different numbers of iterations between two barriers.
/*!
[config]
dimensions: 1
global_size: 40 0 0
local_size: 20 0 0

[test]
name: barriers in a long loop
kernel_name: pass_round
arg_out: 0 buffer uint[40] \
    0xb4360c52 0x530ffe24 0xf61be925 0xb90ccd0a 0xfafeb4d8 0x3b849d37 0x1b6926f9 0xf9f146ed \
    0xb429554e 0x3e49f1a 0x5a5ea071 0x9e0bb2e5 0x28ba049c 0xc1cf2d07 0x7a09c7e5 0x17a681ee \
    0xac064e7a 0xdf7cbbb7 0xba61655d 0xa6a4aaa4 0xef3057e8 0x8a2497a 0x27bed397 0xa4831164 \
    0x5ec76ce7 0x31cd59ab 0x3859f262 0x548b93ee 0x8e749413 0xacb580a 0x66b7e5fc 0xfb8a7e7c \
    0x7b88168f 0x784be195 0x5d869115 0xa4f684aa 0x1fda574e 0x357d053e 0xc9d2021c 0x33ec3f22
arg_in: 1 uint 66000

[test]
name: a reduction after long loops
kernel_name: reduce
arg_out: 0 buffer uint[2] 0x64107372 0xe555100f
arg_in: 1 uint 70000

[test]
name: long loops between the barriers of a loop
kernel_name: phases
arg_out: 0 buffer uint[40] \
    0x94b469ce 0x8e242787 0x71bc4708 0xa68cc4b0 0x47d93d20 0xe1b98108 0xbf2bb57 0xda50432a \
    0x51a67545 0xb19e1f59 0x85d3256d 0x19619572 0x7832a024 0x2e0efb3f 0x3d579958 0xfd421654 \
    0xcfde63a6 0x94f680b9 0xd34f6374 0x24bc2343 0xa4324a21 0x62e012c5 0xbf181d9f 0xfa8543d4 \
    0xdd8d8e52 0x6a414937 0xd93e8b47 0x456b2f44 0x96238b55 0xe42fc083 0xb5dba468 0x5d1671ee \
    0xf6d71136 0x906ae83a 0x94f0e98d 0x6e9ae3c5 0xcc505e91 0x1f78c55d 0xa096c916 0xd02f148e
arg_in: 1 uint 5
arg_in: 2 uint 20000
!*/

uint stir(uint h, uint k) { return (h ^ (h >> 11)) * 2654435761u + k; }

uint spin(uint h, uint count)
{
    for (uint k = 0; k < count; k++) h = stir(h, k);
    return h;
}

kernel void pass_round(global uint *out, uint count)
{
    local uint ring[20];
    uint lid = get_local_id(0);
    ring[lid] = get_global_id(0);
    for (uint k = 0; k < count >> get_group_id(0); k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint next = ring[(lid + 1) % 20];
        barrier(CLK_LOCAL_MEM_FENCE);
        ring[lid] = stir(next, ring[lid]);
    }
    out[get_global_id(0)] = ring[lid];
}

kernel void reduce(global uint *out, uint count)
{
    local uint sums[20];
    uint lid = get_local_id(0);
    sums[lid] = spin(get_global_id(0), lid % 9 == 2 ? count + lid : lid);
    for (uint distance = 16; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < distance && lid + distance < 20) sums[lid] = stir(sums[lid], sums[lid + distance]);
    }
    if (lid == 0) out[get_group_id(0)] = sums[0];
}

__attribute__((noinline)) uint exchange(local uint *ring, uint h)
{
    ring[get_local_id(0)] = h;
    barrier(CLK_LOCAL_MEM_FENCE);
    h = ring[(get_local_id(0) + 7) % 20];
    barrier(CLK_LOCAL_MEM_FENCE);
    return h;
}

kernel void phases(global uint *out, uint phases, uint count)
{
    local uint ring[20];
    uint lid = get_local_id(0), h = get_global_id(0);
    for (uint phase = 0; phase < phases; phase++) {
        if (phase != 2) h = exchange(ring, h);
        if (lid % 4 == phase) continue;
        h = spin(h, lid == 19 - 4 * phase || lid == phase + 1 ? count : lid);
    }
    out[get_global_id(0)] = exchange(ring, h);
}
