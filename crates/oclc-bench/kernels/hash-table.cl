// A hash table with linear probing. A key's value is its index in the input.

#define EMPTY 0u
#define NOT_FOUND 0xffffffffu

typedef struct {
    uint key;
    uint value;
} Slot;

static uint home(uint key, uint capacity)
{
    ulong h = key * 0x9e3779b97f4a7c15UL;
    h ^= h >> 29;
    h *= 0xbf58476d1ce4e5b9UL;
    return (h ^ (h >> 32)) % capacity;
}

kernel void clear(global Slot *table, uint capacity)
{
    for (size_t i = get_global_id(0); i < capacity; i += get_global_size(0))
        table[i].key = EMPTY;
}

kernel void insert(global Slot *table, uint capacity, global const uint *keys, uint count)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;

    uint slot = home(keys[i], capacity);
    while (atomic_cmpxchg(&table[slot].key, EMPTY, keys[i]) != EMPTY)
        slot = (slot + 1) % capacity;
    table[slot].value = i;
}

kernel void find(global const Slot *table, uint capacity, global const uint *keys, uint count,
                 global uint *values)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;

    for (uint slot = home(keys[i], capacity);; slot = (slot + 1) % capacity) {
        if (table[slot].key == keys[i]) {
            values[i] = table[slot].value;
            break;
        }
        if (table[slot].key == EMPTY) {
            values[i] = NOT_FOUND;
            break;
        }
    }
}
