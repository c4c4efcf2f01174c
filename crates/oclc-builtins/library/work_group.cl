// Linear ids, and the copies that a work-group makes together.

size_t get_global_linear_id(void) {
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);
    return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

size_t get_local_linear_id(void) {
    uint row = (uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1);
    return row * (uint)get_local_size(0) + (uint)get_local_id(0);
}

uint __work_group_size(void) {
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

// Each work-item copies its share at once, so waiting is a barrier and events carry nothing.
// One side of a copy is in local memory, so the count fits in 32 bits.
void wait_group_events(int count, SPACE event_t *events) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// The specification copies vectors of three as vectors of four.
#pragma for integers floats
event_t __gather(local TN *to, const global TN *from, size_t count, size_t stride, event_t event) {
    for (uint i = get_local_linear_id(); i < (uint)count; i += __work_group_size()) {
        ((local TP *)to)[i] = ((const global TP *)from)[i * stride];
    }
    return event;
}

#pragma for integers floats
event_t __scatter(global TN *to, const local TN *from, size_t count, size_t stride, event_t event) {
    for (uint i = get_local_linear_id(); i < (uint)count; i += __work_group_size()) {
        ((global TP *)to)[i * stride] = ((const local TP *)from)[i];
    }
    return event;
}

#pragma for integers floats
event_t __copy_in(local TN *to, const global TN *from, size_t count, event_t event) {
    return __gather(to, from, count, 1, event);
}

#pragma for integers floats
event_t __copy_out(global TN *to, const local TN *from, size_t count, event_t event) {
    return __scatter(to, from, count, 1, event);
}
