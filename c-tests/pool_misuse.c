/* A host's mistakes are counted, and leave the pool sound. */
#include "pool_check.h"

static void check_no_buffer_comes_twice(bpl_pool *pool, size_t bytes) {
    void *batch[20];
    CHECK_OK(bpl_alloc_batch(pool, bytes, COUNT_OF(batch), batch));
    for (size_t first = 0; first < COUNT_OF(batch); first++)
        for (size_t second = 0; second < first; second++) CHECK(batch[first] != batch[second]);
    bpl_free_batch(batch, COUNT_OF(batch));
}

/* Wherever the first return left it: a local stack, an inbox, the depot, a slab or the heap. */
static void return_twice(uint64_t alignment, size_t bytes, uint64_t budget_bytes, uint64_t checked) {
    bpl_pool *pool = open_pool(alignment, budget_bytes, checked);
    void *neighbour = alloc_filled(pool, bytes, 1);
    for (unsigned round = 0; round < 8; round++) {
        void *memory = alloc_filled(pool, bytes, 2);
        round & 1 ? join_thread(start_thread(free_argument, memory)) : free_argument(memory);
        if (round == 7) bpl_pool_trim(pool);
        round & 2 ? join_thread(start_thread(free_argument, memory)) : free_argument(memory);
        CHECK_EQ(stats_of(pool).bad_return_count, round + 1);
        check_no_buffer_comes_twice(pool, bytes);
    }
    CHECK(strstr(bpl_last_error(), "returned already") && is_filled(neighbour, bytes, 1));
    bpl_free(neighbour);
    close_pool(pool);
}

static void return_foreign_memory(void) {
    bpl_pool *pool = open_pool(0, 0, 0);
    long on_stack = 0;
    void *from_malloc = malloc(100), *unmapped = bpl_alloc(pool, 17 * MIB);
    uint64_t count_before = stats_of(pool).foreign_return_count;
    bpl_free(unmapped);
    void *foreign[] = {&on_stack, from_malloc, unmapped, (void *)16, (void *)UINTPTR_MAX};
    bpl_free_batch(foreign, COUNT_OF(foreign));
    CHECK_EQ(stats_of(pool).foreign_return_count - count_before, COUNT_OF(foreign));
    CHECK_EQ(bpl_usable_size(&on_stack), 0);
    free(from_malloc);
    close_pool(pool);
}

__attribute__((no_sanitize_address, noinline)) static void overrun(volatile unsigned char *at) { *at = 0; }

static void misuse_a_checked_pool(uint64_t alignment, size_t bytes) {
    bpl_pool *pool = open_pool(alignment, 0, 1);
    unsigned char *memory = alloc_filled(pool, bytes, 3);
    CHECK_EQ(bpl_usable_size(memory), bytes);
    uint64_t foreign_before = stats_of(pool).foreign_return_count;
    bpl_free(memory + 1);
    bpl_free(memory + bytes / 2 / 16 * 16);
    bpl_pool_stats stats = stats_of(pool);
    CHECK_EQ(stats.bad_return_count + stats.foreign_return_count - foreign_before, 2);
    CHECK(is_filled(memory, bytes, 3));
    overrun(memory + bytes);
    bpl_free(memory);
    CHECK(stats_of(pool).overrun_count == 1 && strstr(bpl_last_error(), "past its end"));
    close_pool(pool);
}

int main(void) {
    const size_t shapes[][2] = {{16, 32}, {16, 5000}, {512, 512}, {4096, 4096}, {4096, 64 * KIB}, {4096, MIB}};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        return_twice(shapes[index][0], shapes[index][1], 0, 0);
        return_twice(shapes[index][0], shapes[index][1], 1, 0);
        return_twice(shapes[index][0], shapes[index][1], 0, 1);
        misuse_a_checked_pool(shapes[index][0], shapes[index][1]);
    }
    misuse_a_checked_pool(4096, 17 * MIB);
    return_foreign_memory();
    return 0;
}
