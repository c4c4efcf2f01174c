// Ballots: 128 bits, one for each work-item of a sub-group.

uint4 sub_group_ballot(int predicate) { return __ir_subgroup_ballot(predicate); }

// The lowest `count` bits.
uint4 __ballot_below(uint count) {
    int4 in_word = (int)count - (int4)(0, 32, 64, 96);
    return in_word >= 32 ? (uint4)~0u : ((uint4)1 << max(in_word, 0)) - 1;
}

uint4 __ballot_of_all(void) { return __ballot_below(get_max_sub_group_size()); }

uint4 get_sub_group_lt_mask(void) { return __ballot_below(get_sub_group_local_id()); }

uint4 get_sub_group_le_mask(void) { return __ballot_below(get_sub_group_local_id() + 1); }

uint4 get_sub_group_eq_mask(void) { return get_sub_group_le_mask() ^ get_sub_group_lt_mask(); }

uint4 get_sub_group_ge_mask(void) { return __ballot_of_all() ^ get_sub_group_lt_mask(); }

uint4 get_sub_group_gt_mask(void) { return __ballot_of_all() ^ get_sub_group_le_mask(); }

int sub_group_ballot_bit_extract(uint4 ballot, uint id) {
    uint2 pair = id & 64 ? ballot.hi : ballot.lo;
    return ((id & 32 ? pair.y : pair.x) >> id) & 1;
}

int sub_group_inverse_ballot(uint4 ballot) {
    return sub_group_ballot_bit_extract(ballot, get_sub_group_local_id());
}

uint __ballot_count(uint4 ballot) {
    uint4 counts = popcount(ballot);
    return counts.x + counts.y + counts.z + counts.w;
}

uint sub_group_ballot_bit_count(uint4 ballot) {
    return __ballot_count(ballot & __ballot_of_all());
}

uint sub_group_ballot_inclusive_scan(uint4 ballot) {
    return __ballot_count(ballot & get_sub_group_le_mask());
}

uint sub_group_ballot_exclusive_scan(uint4 ballot) {
    return __ballot_count(ballot & get_sub_group_lt_mask());
}

uint sub_group_ballot_find_lsb(uint4 ballot) {
    uint4 lowest = ctz(ballot) + (uint4)(0, 32, 64, 96);
    return ballot.x ? lowest.x : ballot.y ? lowest.y : ballot.z ? lowest.z : lowest.w;
}

uint sub_group_ballot_find_msb(uint4 ballot) {
    uint4 bits = ballot & __ballot_of_all();
    uint4 highest = (uint4)(31, 63, 95, 127) - clz(bits);
    return bits.w ? highest.w : bits.z ? highest.z : bits.y ? highest.y : highest.x;
}
