// Runs launches on the host. Standard input holds a `struct launch` and its memory for each, and
// standard output gets that memory afterwards.
//
// Work-groups run one after another. Each work-item is a coroutine that yields at a barrier.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

// OpenCL's functions have mangled names.
#define BUILTIN __attribute__((overloadable))

enum { MAX_GROUP_ITEMS = 128, STACK_BYTES = 256 << 10, MEMORY_ALIGN_BYTES = 128 };

// Calls the kernel of a launch. It is generated.
void run_item(int launch, void *memory);

static struct launch {
    size_t global_size[3], global_offset[3], local_size[3], memory_bytes;
} launch;

static struct item {
    ucontext_t context;
    bool has_ended;
    char stack[STACK_BYTES];
} items[MAX_GROUP_ITEMS];

static ucontext_t scheduler;
static int launch_number;
static void *memory;
static size_t group_number, item_number;

static size_t local_size(unsigned d) { return launch.local_size[d]; }
static size_t group_count(unsigned d) { return launch.global_size[d] / local_size(d); }
static size_t volume(size_t extent(unsigned)) { return extent(0) * extent(1) * extent(2); }

// One coordinate of the point with this number in a box.
static size_t coordinate(size_t number, size_t extent(unsigned), unsigned d) {
    for (unsigned lower = 0; lower < d; lower++) number /= extent(lower);
    return number % extent(d);
}

BUILTIN size_t get_global_size(unsigned d) { return launch.global_size[d]; }
BUILTIN size_t get_global_offset(unsigned d) { return launch.global_offset[d]; }
BUILTIN size_t get_local_size(unsigned d) { return local_size(d); }
BUILTIN size_t get_local_id(unsigned d) { return coordinate(item_number, local_size, d); }
BUILTIN size_t get_group_id(unsigned d) { return coordinate(group_number, group_count, d); }
BUILTIN size_t get_global_id(unsigned d) {
    return get_global_offset(d) + get_group_id(d) * local_size(d) + get_local_id(d);
}
BUILTIN void barrier(unsigned flags) { swapcontext(&items[item_number].context, &scheduler); }

static void item_main(void) {
    run_item(launch_number, memory);
    items[item_number].has_ended = true;
}

static void run_group(void) {
    size_t count = volume(local_size);
    for (struct item *item = items; item < items + count; item++) {
        getcontext(&item->context);
        item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = STACK_BYTES};
        item->context.uc_link = &scheduler;
        item->has_ended = false;
        makecontext(&item->context, item_main, 0);
    }
    // All work-items reach the same barriers, so they all end in the same round.
    while (!items[0].has_ended) {
        for (item_number = 0; item_number < count; item_number++) {
            swapcontext(&scheduler, &items[item_number].context);
            if (items[item_number].has_ended != items[0].has_ended) abort();
        }
    }
}

int main(void) {
    for (; fread(&launch, sizeof launch, 1, stdin); launch_number++) {
        memory = aligned_alloc(MEMORY_ALIGN_BYTES, launch.memory_bytes);
        if (!memory || !fread(memory, launch.memory_bytes, 1, stdin)) abort();
        if (volume(local_size) > MAX_GROUP_ITEMS) abort();
        for (group_number = 0; group_number < volume(group_count); group_number++) run_group();
        fwrite(memory, launch.memory_bytes, 1, stdout);
        free(memory);
    }
}
