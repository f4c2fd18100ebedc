/* What the pool's C tests share. */
#ifndef BEDPLATE_POOL_CHECK_H
#define BEDPLATE_POOL_CHECK_H

#include <pthread.h>

#include "check.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline bpl_pool *open_pool(uint64_t alignment, uint64_t budget_bytes, uint64_t checked) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    bpl_pool *pool;
    options.alignment = alignment;
    options.budget_bytes = budget_bytes;
    options.checked = checked;
    CHECK_OK(bpl_pool_open(&options, &pool));
    return pool;
}

static inline bpl_pool_stats stats_of(bpl_pool *pool) {
    bpl_pool_stats stats = BPL_POOL_STATS_INIT;
    CHECK_OK(bpl_pool_get_stats(pool, &stats));
    return stats;
}

/* Closes a pool that must have everything back, and its whole budget. */
static inline void close_pool(bpl_pool *pool) {
    bpl_pool_trim(pool);
    bpl_pool_stats stats = stats_of(pool);
    CHECK_EQ(stats.held_bytes, 0);
    CHECK_EQ(stats.idle_bytes + stats.fragment_bytes + stats.leased_bytes, 0);
    bpl_pool_close(pool);
}

static inline unsigned char *alloc_filled(bpl_pool *pool, size_t bytes, int byte) {
    void *memory = bpl_alloc(pool, bytes);
    if (!memory) FAIL("%s", bpl_last_error());
    return (unsigned char *)memset(memory, byte, bytes);
}

static inline int is_filled(const void *memory, size_t bytes, int byte) {
    const unsigned char *first = (const unsigned char *)memory;
    return bytes == 0 || (first[0] == byte && memcmp(first, first + 1, bytes - 1) == 0);
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, body, argument), 0);
    return thread;
}

static inline void *join_thread(pthread_t thread) {
    void *result;
    CHECK_EQ(pthread_join(thread, &result), 0);
    return result;
}

static inline void *free_argument(void *memory) {
    bpl_free(memory);
    return NULL;
}

/* Resident anonymous memory grew by at most `bytes` since `before`. AddressSanitizer's own would hide that. */
#define CHECK_RESIDENT(before, bytes)                                                                   \
    do {                                                                                                \
        long long grown_ = resident_bytes() - (before);                                                 \
        if (!UNDER_CHECKER && grown_ > (long long)(bytes)) FAIL("%lld more bytes are resident", grown_);   \
    } while (0)

static inline long long resident_bytes(void) {
    long long resident_pages, file_pages;
    FILE *statm = fopen("/proc/self/statm", "r");
    CHECK(statm && fscanf(statm, "%*s %lld %lld", &resident_pages, &file_pages) == 2);
    fclose(statm);
    return (resident_pages - file_pages) * sysconf(_SC_PAGESIZE);
}

#endif
