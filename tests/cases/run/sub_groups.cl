/*!
[config]
require_device_extensions: cl_khr_subgroup_ballot cl_khr_subgroup_shuffle
dimensions: 1
global_size: 134 0 0
local_size: 67 0 0

[test]
name: all work-items take part
kernel_name: uniform
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 0

[test]
name: every other work-item takes part
kernel_name: divergent
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 0
!*/

// Each line that fails sets a bit of its own.
#define CHECK(holds) atomic_or(wrong, !(holds) << __LINE__ % 32)

kernel void uniform(global int *wrong)
{
    uint id = get_sub_group_local_id(), size = get_sub_group_size();
    uint full = get_max_sub_group_size();
    CHECK(get_sub_group_id() * full + id == get_local_id(0));
    CHECK(get_num_sub_groups() == get_enqueued_num_sub_groups());
    CHECK(sub_group_reduce_add(1u) == size);
    CHECK(sub_group_reduce_min((char)(5 - id)) == (char)(6 - size));
    CHECK(sub_group_scan_inclusive_add((long)id << 33) == (long)id * (id + 1) << 32);
    CHECK(sub_group_scan_exclusive_max((float)id) == (id ? id - 1 : -INFINITY));
    CHECK(sub_group_all(id < size) && !sub_group_all(id) && !sub_group_any(id == size));
    CHECK(all(sub_group_broadcast((short3)(id, 7, -id), size - 1) == (short3)(size - 1, 7, 1 - size)));
    CHECK(sub_group_shuffle(id * 3, size - 1 - id) == (size - 1 - id) * 3);
    uint up = sub_group_shuffle_up(id, 1), down = sub_group_shuffle_down(id, 2);
    uint other = sub_group_shuffle_xor(id, 1), rotated = sub_group_rotate(id, 3);
    CHECK((id == 0 || up == id - 1) && (id + 2 >= size || down == id + 2));
    CHECK(size < full || (other == (id ^ 1) && rotated == (id + 3) % full));
    CHECK(sub_group_ballot_bit_count(get_sub_group_ge_mask()) == full - id);
}

kernel void divergent(global int *wrong)
{
    uint id = get_sub_group_local_id(), size = get_sub_group_size();
    if (id % 2 == 0)
        return;
    uint4 ballot = sub_group_ballot(1);
    CHECK(sub_group_elect() == (id == 1));
    CHECK(sub_group_broadcast_first(id) == 1);
    CHECK(sub_group_ballot_bit_count(ballot) == size / 2);
    CHECK(sub_group_ballot_exclusive_scan(ballot) == id / 2 && sub_group_inverse_ballot(ballot));
    CHECK(sub_group_ballot_find_lsb(ballot) == 1);
    CHECK(sub_group_ballot_find_msb(ballot) == size / 2 * 2 - 1);
    CHECK(sub_group_non_uniform_all_equal(id % 2));
    CHECK(sub_group_non_uniform_scan_inclusive_xor(1) == (id / 2 + 1) % 2);
    CHECK(sub_group_non_uniform_scan_exclusive_logical_and(0) == (id == 1));
    CHECK(sub_group_clustered_reduce_add(1, 4) == ((id | 3) < size ? 2 : 1));
}
