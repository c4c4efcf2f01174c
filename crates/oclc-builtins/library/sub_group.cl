// Sub-groups. Each operation concerns the active work-items, so one definition serves both the
// uniform and the non-uniform function.

uint get_sub_group_size(void) {
    uint full = get_max_sub_group_size();
    return min(full, __work_group_size() - get_sub_group_id() * full);
}

uint get_enqueued_num_sub_groups(void) {
    uint size = (uint)get_enqueued_local_size(0) * (uint)get_enqueued_local_size(1);
    return (size * (uint)get_enqueued_local_size(2) - 1) / get_max_sub_group_size() + 1;
}

int sub_group_elect(void) { return __ir_subgroup_elect(); }

int sub_group_all(int predicate) { return __ir_subgroup_all(predicate); }

int sub_group_any(int predicate) { return __ir_subgroup_any(predicate); }

#pragma for integers floats
int sub_group_non_uniform_all_equal(T x) { return __ir_subgroup_all_equal(x); }

#pragma for integers floats
T sub_group_broadcast_first(T x) { return __ir_subgroup_first(x); }

#pragma for integers floats
T sub_group_shuffle(T x, uint id) { return __ir_subgroup_shuffle(x, id); }

#pragma for integers floats
T sub_group_shuffle_xor(T x, uint mask) {
    return __ir_subgroup_shuffle(x, get_sub_group_local_id() ^ mask);
}

#pragma for integers floats
T sub_group_shuffle_up(T x, uint delta) { return sub_group_rotate(x, -delta); }

#pragma for integers floats
T sub_group_shuffle_down(T x, uint delta) { return sub_group_rotate(x, delta); }

// The sizes of sub-groups and of clusters are powers of two.
#pragma for integers floats
T sub_group_rotate(T x, int delta) {
    uint id = get_sub_group_local_id() + delta;
    return __ir_subgroup_shuffle(x, id & (get_max_sub_group_size() - 1));
}

#pragma for integers floats
T sub_group_clustered_rotate(T x, int delta, uint cluster_size) {
    uint id = get_sub_group_local_id();
    return __ir_subgroup_shuffle(x, bitselect(id, id + delta, cluster_size - 1));
}

// Combines the values of the `count` work-items from `first` on that are active and below `end`.
#pragma for integers floats
T __combine_lanes(T x, uint first, uint count, uint end) {
    uint4 active = __ir_subgroup_ballot(true) & __ballot_below(end);
    T total = IDENTITY;
    for (uint i = 0; i < count; i++) {
        T other = __ir_subgroup_shuffle(x, first + i);
        if (sub_group_ballot_bit_extract(active, first + i)) total = __combine(total, other);
    }
    return total;
}

// The device's own reductions and scans would flush subnormal doubles, and it may have no longs.
#define COMBINES_BY_HAND \
    ((T)0.5f != 0 ? NEEDS_SOFT_SUBNORMALS : sizeof(T) == 8 && !__has_feature_int64())

#pragma for integers floats
T __sub_group_reduce(T x) {
    if (!COMBINES_BY_HAND) return __ir_subgroup_reduce_FOLD(x);
    return __combine_lanes(x, 0, get_max_sub_group_size(), get_max_sub_group_size());
}

#pragma for integers floats
T __sub_group_scan_inclusive(T x) {
    if (!COMBINES_BY_HAND) return __ir_subgroup_inclusive_scan_FOLD(x);
    return __combine_lanes(x, 0, get_max_sub_group_size(), get_sub_group_local_id() + 1);
}

#pragma for integers floats
T __sub_group_scan_exclusive(T x) {
    if (!COMBINES_BY_HAND) return __ir_subgroup_exclusive_scan_FOLD(x);
    return __combine_lanes(x, 0, get_max_sub_group_size(), get_sub_group_local_id());
}

#pragma for int
T __sub_group_logical_reduce(T x) { return __sub_group_reduce(x != 0); }

#pragma for int
T __sub_group_logical_scan_inclusive(T x) { return __sub_group_scan_inclusive(x != 0); }

#pragma for int
T __sub_group_logical_scan_exclusive(T x) { return __sub_group_scan_exclusive(x != 0) & 1; }

#pragma for integers floats
T __cluster_reduce(T x, uint cluster_size) {
    uint size = min(cluster_size, get_max_sub_group_size());
    return __combine_lanes(x, get_sub_group_local_id() & -size, size, get_max_sub_group_size());
}

#pragma for int
T __cluster_logical_reduce(T x, uint cluster_size) {
    return __cluster_reduce(x != 0, cluster_size);
}
