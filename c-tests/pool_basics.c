/* Both forms of get, their arguments, batches, explicit caches and the hard limit. */
#include "pool_check.h"

static void options_are_checked(void) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    bpl_pool *pool;
    const uint64_t bad[] = {8, 48, 131072, UINT64_MAX};
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        options.alignment = bad[index];
        CHECK_ERROR(bpl_pool_open(&options, &pool), BPL_INVALID, "alignment");
        CHECK(!pool);
    }
    CHECK_ERROR(bpl_pool_open(NULL, NULL), BPL_INVALID, "NULL");
}

static void null_is_accepted_or_named(void) {
    bpl_buffer *buffer;
    void (*close_by_pointer)(bpl_pool *) = bpl_pool_close;
    close_by_pointer(NULL);
    bpl_cache_close(NULL);
    bpl_buffer_return(NULL);
    bpl_free(NULL);
    bpl_free_batch(NULL, 0);
    CHECK_EQ(bpl_usable_size(NULL) + bpl_buffer_capacity(NULL), 0);
    CHECK_ERROR(bpl_buffer_get(NULL, 1, 0, &buffer), BPL_INVALID, "the pool is NULL");
    CHECK(!bpl_alloc(NULL, 1) && !bpl_cache_alloc(NULL, 1));
}

static void buffers_are_aligned_and_zeroed(void) {
    const size_t sizes[] = {0, 1, 4096, 4097, 256 * KIB + 1, 16 * MIB, 16 * MIB + 1};
    bpl_pool *pool;
    bpl_buffer *buffer;
    CHECK_OK(bpl_pool_open(NULL, &pool));
    for (size_t index = 0; index < 2 * COUNT_OF(sizes); index++) {
        CHECK_OK(bpl_buffer_get(pool, sizes[index / 2], 0, &buffer));
        size_t capacity = bpl_buffer_capacity(buffer);
        CHECK(capacity >= sizes[index / 2] && (uintptr_t)bpl_buffer_data(buffer) % 4096 == 0);
        CHECK(is_filled(bpl_buffer_data(buffer), capacity, 0));
        memset(bpl_buffer_data(buffer), 7, capacity);
        bpl_buffer_return(buffer);
    }
    CHECK_OK(bpl_buffer_get(pool, 4096, BPL_BUFFER_UNINIT, &buffer));
    bpl_buffer_return(buffer);
    CHECK_ERROR(bpl_buffer_get(pool, 1, BPL_LAZY, &buffer), BPL_INVALID, "flag");
    CHECK_ERROR(bpl_buffer_get(pool, 1, BPL_BUFFER_UNINIT, NULL), BPL_INVALID, "NULL");
    CHECK_STATUS(bpl_buffer_get(pool, SIZE_MAX, BPL_BUFFER_UNINIT, &buffer), BPL_LIMIT);
    CHECK(!buffer && !bpl_alloc(pool, SIZE_MAX));
    close_pool(pool);
}

static void a_batch_is_whole_or_absent_under_the_limit(void) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    bpl_pool *pool;
    void *batch[65];
    options.limit_bytes = MIB;
    CHECK_OK(bpl_pool_open(&options, &pool));
    CHECK_ERROR(bpl_alloc_batch(pool, 16 * KIB, 65, batch), BPL_NO_MEMORY, "limit of 1048576 bytes");
    CHECK(!batch[0] && !batch[64]);
    CHECK_OK(bpl_alloc_batch(pool, 16 * KIB, 64, batch));
    for (int index = 0; index < 64; index++) memset(batch[index], index, 16 * KIB);
    for (int index = 0; index < 64; index++) CHECK(is_filled(batch[index], 16 * KIB, index));
    CHECK(!bpl_alloc(pool, 1) && !bpl_realloc(pool, batch[1], 32 * KIB) && is_filled(batch[1], 16 * KIB, 1));
    bpl_free_batch(batch, 65);
    close_pool(pool);
}

static void *use_cache(void *cache) {
    void *memory = bpl_cache_alloc((bpl_cache *)cache, 100);
    bpl_cache_free((bpl_cache *)cache, memory);
    return memory;
}

static void an_explicit_cache_follows_its_handle(void) {
    bpl_pool *pool = open_pool(16, 0, 0);
    bpl_cache *cache;
    CHECK_OK(bpl_cache_open(pool, &cache));
    void *first = use_cache(cache);
    CHECK(first && join_thread(start_thread(use_cache, cache)) == first);
    CHECK_EQ(stats_of(pool).cache_count, 1);
    void *outliving = bpl_cache_alloc(cache, 100);
    bpl_cache_free(cache, alloc_filled(pool, 100, 1));
    bpl_cache_close(cache);
    bpl_free(outliving);
    close_pool(pool);
}

int main(void) {
    options_are_checked();
    null_is_accepted_or_named();
    buffers_are_aligned_and_zeroed();
    a_batch_is_whole_or_absent_under_the_limit();
    an_explicit_cache_follows_its_handle();
    return 0;
}
