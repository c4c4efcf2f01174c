// Writes the records of `printf`, as oclc-interface describes them.

#define PRINTF_HEADER_WORDS 2

// Gives the index of the first of `words` words of the buffer, or zero if they do not fit.
uint __printf_reserve(uint words) {
    global uint *buffer = __ir_printf_buffer();
    uint capacity = buffer[1];
    // A full buffer is left alone, so that its count cannot wrap round.
    if (atomic_or(buffer, 0u) >= capacity) return 0;
    uint start = atomic_add(buffer, words);
    if (start >= capacity) return 0;
    if (words <= capacity - start) return PRINTF_HEADER_WORDS + start;
    buffer[PRINTF_HEADER_WORDS + start] = 0;
    return 0;
}

uint __printf_length(const SPACE uchar *text) {
    uint length = 0;
    if (text) {
        while (text[length]) length++;
    }
    return length;
}

// Writes the length and the bytes of a string from word `at` on.
void __printf_string(const SPACE uchar *text, uint length, uint at) {
    global uint *to = (global uint *)__ir_printf_buffer() + at;
    to[0] = length;
    uint word = 0;
    for (uint i = 0; i < length; i++) {
        word |= (uint)text[i] << (i % 4 * 8);
        if (i % 4 == 3 || i + 1 == length) {
            to[1 + i / 4] = word;
            word = 0;
        }
    }
}
