// The atomic functions that no instruction does, and the fence that suits a pointer.

#pragma for float double
T __atomic_min(volatile SPACE T *object, T operand) {
    volatile SPACE U *bits = (volatile SPACE U *)object;
    U found = atomic_or(bits, (U)0), expected;
    do {
        expected = found;
        if (isnan(operand) || as_T(expected) <= operand) break;
        found = atomic_cmpxchg(bits, expected, as_U(operand));
    } while (found != expected);
    return as_T(found);
}

#pragma for float double
T __atomic_max(volatile SPACE T *object, T operand) {
    volatile SPACE U *bits = (volatile SPACE U *)object;
    U found = atomic_or(bits, (U)0), expected;
    do {
        expected = found;
        if (isnan(operand) || as_T(expected) >= operand) break;
        found = atomic_cmpxchg(bits, expected, as_U(operand));
    } while (found != expected);
    return as_T(found);
}

uint get_fence(const SPACE void *pointer) {
    return to_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
