// Pools and the memory resource.
#include "test.hpp"

TEST(buffers_outlive_their_pool) {
    bpl::Buffer buffer = bpl::Pool().get(5000);
    CHECK(buffer.capacity() >= 5000 && uintptr_t(buffer.data()) % 4096 == 0 && buffer.data()[4999] == 0);

    bpl::Pool pool;
    buffer = pool.get(1);
    auto cache = pool.cache();
    cache.free(cache.alloc(1));
    CHECK_EQ(pool.stats().held_bytes, 4096);
    buffer = {};
    CHECK_EQ(pool.stats().held_bytes, 0);
    CHECK_THROWS(pool.get(SIZE_MAX), BPL_LIMIT, "");
}

TEST(memory_grows_and_comes_in_batches) {
    bpl::Pool pool;
    void *batch[3];
    pool.alloc_batch(100, 3, batch);
    memcpy(batch[1], "kept", 5);
    batch[1] = pool.realloc(batch[1], 100000);
    CHECK(pool.usable_size(batch[1]) >= 100000 && strcmp(static_cast<char *>(batch[1]), "kept") == 0);
    try {
        FAIL("it grew, to %p", pool.realloc(batch[1], SIZE_MAX));
    } catch (const std::bad_alloc &) {
    }
    pool.free_batch(batch, 3);
    CHECK_EQ(pool.stats().held_bytes, 0);
    CHECK_THROWS(pool.alloc_batch(SIZE_MAX, 3, batch), BPL_LIMIT, "");
}

TEST(the_resource_takes_any_alignment) {
    for (uint64_t pool_alignment : {0, 4096}) {
        bpl::PoolOptions options;
        options.alignment = pool_alignment, options.checked = 1;
        bpl::PoolResource resource(options);
        for (size_t alignment = 1; alignment <= 4 << 20; alignment *= 2) {
            for (size_t bytes : {0, 1, 24, 70000}) {
                void *memory = resource.allocate(bytes, alignment);
                CHECK_EQ(uintptr_t(memory) % alignment, 0);
                memset(memory, 0xff, bytes);
                resource.deallocate(memory, bytes, alignment);
            }
        }
        bpl_pool_stats stats = resource.pool().stats();
        CHECK_EQ(stats.held_bytes + stats.overrun_count + stats.bad_return_count + stats.foreign_return_count, 0);
    }
}

TEST(the_resource_refuses_with_bad_alloc) {
    bpl::PoolOptions options;
    options.limit_bytes = 16 << 20;
    bpl::PoolResource resource(options);
    std::pmr::vector<std::pmr::string> words(1000, std::pmr::string(100, 'w'), &resource);
    CHECK(resource.pool().stats().held_bytes > 100000 && resource.pool().stats().held_bytes < 200000);

    std::pair<size_t, size_t> requests[] = {{32 << 20, 8}, {SIZE_MAX - 8, 64}, {1, size_t(1) << 63}};
    for (auto [bytes, alignment] : requests) {
        try {
            void *memory = resource.allocate(bytes, alignment);
            FAIL("%zu bytes are at %p", bytes, memory);
        } catch (const std::bad_alloc &) {
        }
    }
}
