// Copying and filling bytes. Loops of a constant length are unrolled, and mostly fold away.

void __builtin_memset(SPACE uchar *to, int value, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = value;
}

void __builtin_memcpy(SPACE uchar *to, const SECOND_SPACE uchar *from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[i];
}

void __builtin_memmove(SPACE uchar *to, const SECOND_SPACE uchar *from, size_t count) {
    bool goes_down = (uintptr_t)to > (uintptr_t)from;
    for (size_t step = 0; step < count; step++) {
        size_t i = goes_down ? count - 1 - step : step;
        to[i] = from[i];
    }
}
