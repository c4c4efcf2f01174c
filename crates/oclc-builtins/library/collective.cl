// Work-group collectives.
//
// A work-group is cut into teams: its sub-groups if the device has them, and else single
// work-items. Each team combines its own values, and the teams' totals meet in local memory. This
// relies on sub-groups holding consecutive linear ids, as they do on every known driver.

#define HAS_TEAMS (__has_feature_subgroups() && __has_feature_subgroup_extended_types())

// More teams than this take turns, so that collectives leave local memory to the kernel.
#define TEAM_SLOTS 64

uint __team(void) { return HAS_TEAMS ? get_sub_group_id() : (uint)get_local_linear_id(); }

uint __team_count(void) { return HAS_TEAMS ? get_num_sub_groups() : __work_group_size(); }

// Combines the values of all work-items in the first `teams` teams.
#pragma for int uint long ulong floats
T __combine_teams(T x, uint teams) {
    local T totals[TEAM_SLOTS];
    uint team = __team();
    bool is_leader = !HAS_TEAMS || get_sub_group_local_id() == 0;
    T own = HAS_TEAMS ? __sub_group_reduce(x) : x;
    T result = IDENTITY;
    // Drivers for processors take long to compile each copy of a barrier.
    #pragma nounroll
    for (uint first = 0; first < __team_count(); first += TEAM_SLOTS) {
        if (is_leader && team - first < TEAM_SLOTS) totals[team - first] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint end = min(teams, first + TEAM_SLOTS);
        for (uint i = first; i < end; i++) result = __combine(result, totals[i - first]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return result;
}

#pragma for int uint long ulong floats
T __work_group_reduce(T x) { return __combine_teams(x, __team_count()); }

#pragma for int uint long ulong floats
T __work_group_scan_inclusive(T x) {
    T in_team = HAS_TEAMS ? __sub_group_scan_inclusive(x) : x;
    return __combine(__combine_teams(x, __team()), in_team);
}

#pragma for int uint long ulong floats
T __work_group_scan_exclusive(T x) {
    T in_team = HAS_TEAMS ? __sub_group_scan_exclusive(x) : (T)IDENTITY;
    return __combine(__combine_teams(x, __team()), in_team);
}

#pragma for int
T __work_group_logical_reduce(T x) { return __work_group_reduce(x != 0); }

#pragma for int
T __work_group_logical_scan_inclusive(T x) { return __work_group_scan_inclusive(x != 0); }

#pragma for int
T __work_group_logical_scan_exclusive(T x) { return __work_group_scan_exclusive(x != 0) & 1; }

int work_group_all(int predicate) { return work_group_reduce_logical_and(predicate); }

int work_group_any(int predicate) { return work_group_reduce_logical_or(predicate); }

#pragma for int uint long ulong floats
T __broadcast_from(T x, bool is_source) {
    local T slot;
    if (is_source) slot = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    T result = slot;
    barrier(CLK_LOCAL_MEM_FENCE);
    return result;
}

#pragma for int uint long ulong floats
T __broadcast_1d(T value, size_t x) { return __broadcast_2d(value, x, 0); }

#pragma for int uint long ulong floats
T __broadcast_2d(T value, size_t x, size_t y) { return __broadcast_3d(value, x, y, 0); }

#pragma for int uint long ulong floats
T __broadcast_3d(T value, size_t x, size_t y, size_t z) {
    uint row = (uint)z * (uint)get_local_size(1) + (uint)y;
    uint source = row * (uint)get_local_size(0) + (uint)x;
    return __broadcast_from(value, (uint)get_local_linear_id() == source);
}
