/* Resident memory follows what is held. */
#include "pool_check.h"

enum { MAX_HELD = 20000 };
static void *held[MAX_HELD];
static size_t lengths[MAX_HELD];

static void churn(uint64_t alignment, size_t max_bytes, size_t held_count, size_t turns, uint64_t budget_bytes) {
    long long before = resident_bytes();
    bpl_pool *pool = open_pool(alignment, budget_bytes, 0);
    unsigned seed = 1;
    size_t held_bytes = 0, peak_bytes = 0;
    for (size_t turn = 0; turn < turns; turn++) {
        size_t slot = turn < held_count ? turn : (size_t)rand_r(&seed) % held_count;
        if (turn >= held_count) {
            bpl_free(held[slot]);
            held_bytes -= lengths[slot];
        }
        held_bytes += lengths[slot] = ((size_t)rand_r(&seed) % (max_bytes / alignment) + 1) * alignment;
        held[slot] = alloc_filled(pool, lengths[slot], 1);
        if (held_bytes > peak_bytes) peak_bytes = held_bytes;
        if (turn % (turns / 50) == 0) CHECK_RESIDENT(before, peak_bytes * 3 / 2 + 8 * MIB);
    }
    bpl_free_batch(held + 1, held_count - 1);
    if (budget_bytes) CHECK_RESIDENT(before, lengths[0] + budget_bytes + 2 * MIB);
    bpl_pool_trim(pool);
    CHECK_RESIDENT(before, lengths[0] + 2 * MIB);
    bpl_free(held[0]);
    close_pool(pool);
}

int main(void) {
    if (UNDER_CHECKER) SKIP("the checker's own memory hides the pool's");
    churn(16, 2 * KIB, MAX_HELD, 100000, 0);
    churn(512, 16 * KIB, 4000, 40000, 0);
    churn(4096, 256 * KIB, 300, 5000, 0);
    churn(4096, 8 * MIB, 4, 300, 0);
    churn(4096, 2 * MIB, 50, 600, 4 * MIB);
    return 0;
}
