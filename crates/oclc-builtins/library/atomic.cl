// The atomic functions that no instruction does, and the fence that suits a pointer.

#pragma for float double
T __atomic_combine(volatile SPACE T *object, T operand) {
    volatile SPACE U *bits = (volatile SPACE U *)object;
    U found = atomic_or(bits, (U)0), expected;
    do {
        expected = found;
        U desired = as_U(__combine(as_T(expected), operand));
        if (desired != expected) found = atomic_cmpxchg(bits, expected, desired);
    } while (found != expected);
    return as_T(found);
}

uint get_fence(const SPACE void *pointer) {
    return to_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
