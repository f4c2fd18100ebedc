/* Where a sandbox forbids membarrier, a trim still reaches an idle thread's cache. */
#include "pool_check.h"
#include "sandbox.h"

static pthread_barrier_t step;

static void *cache_and_wait(void *pool) {
    for (int round = 0; round < 2; round++) {
        bpl_free(alloc_filled((bpl_pool *)pool, 8 * KIB, 1));
        pthread_barrier_wait(&step);
        pthread_barrier_wait(&step);
    }
    return NULL;
}

/* What a trim leaves in a thread that is idle. That thread then goes on. */
static uint64_t cached_after_trim(bpl_pool *pool) {
    pthread_t thread = start_thread(cache_and_wait, pool);
    pthread_barrier_wait(&step);
    CHECK(stats_of(pool).cached_bytes > 0);
    bpl_pool_trim(pool);
    uint64_t cached_bytes = stats_of(pool).cached_bytes;
    for (int waits = 0; waits < 3; waits++) pthread_barrier_wait(&step);
    join_thread(thread);
    close_pool(pool);
    return cached_bytes;
}

int main(void) {
    pthread_barrier_init(&step, NULL, 2);
    bpl_pool *opened_before = open_pool(0, 0, 0);
    refuse_call(SYS_membarrier, EPERM);
    CHECK_EQ(cached_after_trim(open_pool(0, 0, 0)), 0);
    /* This pool's threads take no lock, so it has no safe way in, and must leave their caches alone. */
    CHECK((cached_after_trim(opened_before) > 0) == !UNDER_CHECKER);
    return 0;
}
