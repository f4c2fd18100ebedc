/* Short threads, one that only frees, one that goes idle, and calls from a thread's teardown. */
#include "pool_check.h"

static bpl_pool *pool;
static pthread_barrier_t step;
static void *batch[256];

static void *live_briefly(void *inherited) {
    bpl_free(inherited);
    bpl_free(alloc_filled(pool, 64 * KIB, 1));
    bpl_free(alloc_filled(pool, 40, 1));
    return alloc_filled(pool, 3000, 2);
}

static void ten_thousand_short_threads(void) {
    long long before = resident_bytes();
    void *left = NULL;
    for (int life = 0; life < (UNDER_CHECKER ? 1000 : 10000); life++) left = join_thread(start_thread(live_briefly, left));
    bpl_free(left);
    CHECK_EQ(stats_of(pool).cache_count, 0);
    CHECK(stats_of(pool).idle_bytes < MIB);
    CHECK_RESIDENT(before, 2 * MIB);
}

static void *only_free(void *rounds) {
    for (size_t round = 0; round < (size_t)rounds; round++) {
        pthread_barrier_wait(&step);
        bpl_free_batch(batch, COUNT_OF(batch));
        pthread_barrier_wait(&step);
    }
    return NULL;
}

static void a_thread_that_only_frees(void) {
    pthread_t thread = start_thread(only_free, (void *)200);
    for (int round = 0; round < 200; round++) {
        CHECK_OK(bpl_alloc_batch(pool, 16 * KIB, COUNT_OF(batch), batch));
        pthread_barrier_wait(&step);
        pthread_barrier_wait(&step);
        CHECK(stats_of(pool).idle_bytes < 14 * MIB);
    }
    join_thread(thread);
}

static void *go_idle(void *unused) {
    for (size_t index = 0; index < COUNT_OF(batch); index++) batch[index] = alloc_filled(pool, 128 * KIB, 3);
    bpl_free_batch(batch, COUNT_OF(batch));
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    bpl_free(alloc_filled(pool, 128 * KIB, 4));
    return unused;
}

static void a_thread_that_goes_idle(void) {
    long long before = resident_bytes();
    pthread_t thread = start_thread(go_idle, NULL);
    pthread_barrier_wait(&step);
    CHECK(stats_of(pool).cached_bytes >= 2 * MIB);
    bpl_pool_trim(pool);
    CHECK_EQ(stats_of(pool).idle_bytes, 0);
    CHECK_RESIDENT(before, MIB);
    pthread_barrier_wait(&step);
    join_thread(thread);
}

static pthread_key_t late_key;
static int late_rounds;

/* It asks to run again, so it also runs after the pool's own destructor, whichever key came first. */
static void use_in_teardown(void *memory) {
    bpl_free(memory);
    bpl_free(alloc_filled(pool, MIB, 5));
    if (++late_rounds < 3) pthread_setspecific(late_key, alloc_filled(pool, late_rounds * 4096 - 1000, 5));
}

static void *leave_work_for_teardown(void *unused) {
    pthread_setspecific(late_key, alloc_filled(pool, 4096, 5));
    return unused;
}

static void calls_in_teardown(void) {
    uint64_t cache_count = stats_of(pool).cache_count;
    CHECK_EQ(pthread_key_create(&late_key, use_in_teardown), 0);
    join_thread(start_thread(leave_work_for_teardown, NULL));
    CHECK(late_rounds == 3 && stats_of(pool).cache_count == cache_count);
}

int main(void) {
    pool = open_pool(16, 0, 0);
    pthread_barrier_init(&step, NULL, 2);
    ten_thousand_short_threads();
    a_thread_that_only_frees();
    bpl_pool_trim(pool);
    a_thread_that_goes_idle();
    calls_in_teardown();
    close_pool(pool);
    return 0;
}
