/* A child forked under load can use its parent's pools and new ones, and leaves the parent whole. */
#include "pool_check.h"

static const size_t sizes[] = {24, 4096, 40 * KIB, MIB, 17 * MIB};
static bpl_pool *pool;
static void *exchange[64];
static int stop;

static void *load(void *number) {
    unsigned seed = (unsigned)(size_t)number;
    while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) {
        void *memory = bpl_alloc(pool, sizes[rand_r(&seed) % (rand_r(&seed) % 100 ? 4 : 5)]);
        CHECK(memory);
        bpl_free(__atomic_exchange_n(&exchange[rand_r(&seed) % COUNT_OF(exchange)], memory, __ATOMIC_ACQ_REL));
        if (rand_r(&seed) % 2000 == 0) bpl_pool_trim(pool);
        if (rand_r(&seed) % 2000 == 0) bpl_pool_close(open_pool(0, 0, 0));
    }
    return NULL;
}

static void be_the_child(unsigned char *inherited) {
    CHECK(is_filled(inherited, 8 * KIB, 9));
    memset(inherited, 0, 8 * KIB);
    bpl_free(inherited);
    bpl_free_batch(exchange, COUNT_OF(exchange));
    CHECK(stats_of(pool).cache_count <= 1);
    bpl_pool *fresh = open_pool(0, 0, 0);
    for (size_t index = 0; index < 4; index++) {
        unsigned char *first = alloc_filled(pool, sizes[index], 1), *second = alloc_filled(pool, sizes[index], 2);
        CHECK(is_filled(first, sizes[index], 1));
        bpl_free(first);
        bpl_free(second);
        bpl_free(alloc_filled(fresh, sizes[index], 3));
    }
    bpl_pool_trim(pool);
    CHECK_EQ(stats_of(pool).idle_bytes + stats_of(pool).bad_return_count, 0);
    bpl_pool_close(pool);
    close_pool(fresh);
    _exit(0);
}

int main(void) {
    pthread_t threads[3];
    pool = open_pool(16, 0, 0);
    unsigned char *inherited = alloc_filled(pool, 8 * KIB, 9);
    /* AddressSanitizer's own malloc is not safe to fork under load. */
    size_t thread_count = UNDER_CHECKER ? 0 : COUNT_OF(threads);
    for (size_t number = 0; number < thread_count; number++) threads[number] = start_thread(load, (void *)number);
    for (int round = 0; round < (UNDER_CHECKER ? 2 : 60); round++) {
        pid_t child = fork();
        if (child == 0) be_the_child(inherited);
        CHECK_CHILD(child);
    }
    __atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
    for (size_t number = 0; number < thread_count; number++) join_thread(threads[number]);
    CHECK(is_filled(inherited, 8 * KIB, 9));
    bpl_free(inherited);
    bpl_free_batch(exchange, COUNT_OF(exchange));
    close_pool(pool);
    return 0;
}
