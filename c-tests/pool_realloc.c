/* Realloc keeps the contents and the alignment through every tier, and gives back what it leaves. */
#include "pool_check.h"

static void walk(uint64_t alignment, uint64_t checked) {
    const size_t sizes[] = {0, 10, 16, 700, 5000, 300 * KIB, 17 * MIB, 20 * MIB, 40 * MIB, 18 * MIB, MIB, 3, 0};
    bpl_pool *pool = open_pool(alignment, 0, checked);
    void *memory = NULL;
    size_t old_bytes = 0;
    for (int step = 0; step < (int)COUNT_OF(sizes); step++) {
        size_t bytes = sizes[step];
        memory = bpl_realloc(pool, memory, bytes);
        CHECK(memory && (uintptr_t)memory % alignment == 0);
        CHECK(is_filled(memory, old_bytes < bytes ? old_bytes : bytes, step - 1));
        CHECK(bpl_usable_size(memory) >= bytes && stats_of(pool).held_bytes <= 2 * (bytes + alignment));
        memset(memory, step, old_bytes = bytes);
        CHECK(!bpl_realloc(pool, memory, SIZE_MAX) && !bpl_realloc(pool, memory, ((size_t)1 << 48) - 4096));
    }
    bpl_free(memory);
    CHECK_EQ(stats_of(pool).overrun_count, 0);
    close_pool(pool);
}

int main(void) {
    walk(16, 0);
    walk(16, 1);
    walk(65536, 0);

    bpl_pool *loose = open_pool(16, 0, 0), *strict = open_pool(4096, 0, 0);
    void *memory = alloc_filled(loose, 100, 5);
    CHECK(UNDER_CHECKER || bpl_realloc(loose, memory, bpl_usable_size(memory)) == memory);
    memory = bpl_realloc(strict, memory, 100);
    CHECK((uintptr_t)memory % 4096 == 0 && is_filled(memory, 100, 5));
    bpl_free(memory);
    CHECK(!bpl_realloc(strict, memory, 100) && strstr(bpl_last_error(), "returned already"));
    close_pool(loose);
    close_pool(strict);
    return 0;
}
