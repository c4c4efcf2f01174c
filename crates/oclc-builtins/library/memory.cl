// Copying and filling bytes. Loops of a constant length are unrolled, and mostly fold away.

void __builtin_memset(SPACE uchar *to, int value, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = value;
}

void __builtin_memcpy(SPACE uchar *to, const SECOND_SPACE uchar *from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[i];
}
