/* Pools, and the calls that need no handle. */
#include "sweep.h"

static bpl_pool *open_pool(uint64_t alignment) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.alignment = alignment;
    bpl_pool *pool;
    OK(bpl_pool_open(&options, &pool));
    return pool;
}

static void sizes(size_t bytes) {
    bpl_pool *pool = open_pool(4096);
    bpl_cache *cache;
    bpl_buffer *buffer;
    OK(bpl_cache_open(pool, &cache));
    REPEAT("alloc, free", void *memory = bpl_alloc(pool, bytes); CHECK(bpl_usable_size(memory) >= bytes); bpl_free(memory));
    REPEAT("the same, explicit cache", void *memory = bpl_cache_alloc(cache, bytes); CHECK(memory); bpl_cache_free(cache, memory));
    REPEAT_UNITS("zeroed buffer, a page", 1 + bytes / 4096, OK(bpl_buffer_get(pool, bytes, 0, &buffer));
                 CHECK(bpl_buffer_data(buffer) && bpl_buffer_capacity(buffer) >= bytes); bpl_buffer_return(buffer));
    void *grown = nullptr;
    EACH("realloc, 1,000 bytes more", 1 + bytes / 1000, CHECK(grown = bpl_realloc(pool, grown, i * 1000)));
    bpl_free(grown);
    bpl_cache_close(cache);
    bpl_pool_close(pool);
}

template <uint64_t alignment, uint32_t most_bytes> static void held(size_t count) {
    bpl_pool *pool = open_pool(alignment);
    bpl_pool_stats stats = BPL_POOL_STATS_INIT;
    std::vector<void *> held(count);
    uint64_t seed = 1;
    EACH("alloc", count, CHECK(held[i] = bpl_alloc(pool, bench_below(&seed, most_bytes))));
    EACH("replace at random", count, void *&one = held[scattered(i, count)]; bpl_free(one);
         CHECK(one = bpl_alloc(pool, bench_below(&seed, most_bytes))));
    REPEAT("stats", OK(bpl_pool_get_stats(pool, &stats)));
    EACH("free at random", count, bpl_free(held[scattered(i, count)]));
    ONCE("trim, a buffer", count, bpl_pool_trim(pool));
    ONCE("batch, a buffer", count, OK(bpl_alloc_batch(pool, most_bytes / 3, count, held.data())); bpl_free_batch(held.data(), count));
    ONCE("close, a buffer", count, bpl_pool_close(pool));
}

static void handles(size_t count) {
    std::vector<bpl_pool *> pools(count);
    std::vector<bpl_cache *> caches(count);
    bpl_pool_stats stats = BPL_POOL_STATS_INIT;
    EACH("open a pool, use it", count, OK(bpl_pool_open(nullptr, &pools[i])); bpl_free(bpl_alloc(pools[i], 5000)));
    REPEAT("use each pool in turn", bpl_free(bpl_alloc(pools[i % count], 5000)));
    EACH("open a cache, use it", count, OK(bpl_cache_open(pools[0], &caches[i])); bpl_cache_free(caches[i], bpl_cache_alloc(caches[i], 5000)));
    EACH("grow each cache in turn", 7 * count, bpl_cache *cache = caches[i % count];
         bpl_cache_free(cache, bpl_cache_alloc(cache, 5000 + i / count * 9000)));
    REPEAT_UNITS("stats, a cache", count, OK(bpl_pool_get_stats(pools[0], &stats)));
    EACH("close a cache", count, bpl_cache_close(caches[scattered(i, count)]));
    EACH("close a pool", count, bpl_pool_close(pools[scattered(i, count)]));
    REPEAT("version and status texts", CHECK(*bpl_version() && bpl_version_number() && *bpl_status_name(i % 14) && bpl_last_error()));
}

static Area area{
    {"pool_tiny", "bytes", 0, 10, sizes},
    {"pool_medium", "bytes", 70001, 700010, sizes},
    {"pool_huge", "bytes", GiB / 10, GiB, sizes},
    {"pool_held_small", "buffers of up to 700 B", 200000, 2000000, held<16, 700>},
    {"pool_held_pages", "buffers of up to 90 kB", 10000, 100000, held<4096, 90000>},
    {"pool_held_large", "buffers of up to 9 MB", 300, 3000, held<4096, 9000000>},
    {"pool_handles", "pools and caches", 300, 3000, handles},
};
