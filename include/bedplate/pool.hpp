// Pools, their buffers, and a memory resource over one. Part of <bedplate.hpp>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "arguments.hpp"
#include "owner.hpp"

namespace bpl {

using PoolOptions = Sized<bpl_pool_options>;

namespace detail {

inline void *allocated(void *memory) { return memory ? memory : throw std::bad_alloc(); }

}  // namespace detail

/// Memory from a pool, which it may outlive.
class Buffer : public Owner<bpl_buffer, bpl_buffer_return> {
public:
    using Owner::Owner;

    char *data() const & noexcept { return static_cast<char *>(bpl_buffer_data(handle())); }
    void data() const && = delete;
    size_t capacity() const noexcept { return bpl_buffer_capacity(handle()); }
};

/// An explicit cache, for a fiber that moves between threads.
class Cache : public Owner<bpl_cache, bpl_cache_close> {
public:
    using Owner::Owner;

    /// Not zeroed. Throws `std::bad_alloc`.
    [[nodiscard]] void *alloc(size_t bytes) const { return detail::allocated(bpl_cache_alloc(handle(), bytes)); }
    void free(void *memory) const noexcept { bpl_cache_free(handle(), memory); }
};

/// A source of aligned memory for any number of threads.
class Pool : public Owner<bpl_pool, bpl_pool_close> {
public:
    using Owner::Owner;
    /// Unlike other owners, a pool is opened by default.
    explicit Pool(const bpl_pool_options &options = PoolOptions())
        : Owner(detail::result<bpl_pool_open, bpl_pool *>(&options)) {}

    /// Zeroed, unless `flags` is `BPL_BUFFER_UNINIT`.
    [[nodiscard]] Buffer get(size_t bytes, uint32_t flags = 0) const {
        bpl_buffer *buffer;
        check(bpl_buffer_get(handle(), bytes, flags, &buffer));
        return Buffer(buffer);
    }
    /// Not zeroed. Throws `std::bad_alloc`.
    [[nodiscard]] void *alloc(size_t bytes) const { return detail::allocated(bpl_alloc(handle(), bytes)); }
    /// Throws `std::bad_alloc`, and `memory` is then as it was.
    [[nodiscard]] void *realloc(void *memory, size_t bytes) const {
        return detail::allocated(bpl_realloc(handle(), memory, bytes));
    }
    static size_t usable_size(const void *memory) noexcept { return bpl_usable_size(memory); }
    static void free(void *memory) noexcept { bpl_free(memory); }
    /// Fills `out` with `count` pointers, or throws `Error` and gets none.
    void alloc_batch(size_t bytes, size_t count, void **out) const { check(bpl_alloc_batch(handle(), bytes, count, out)); }
    static void free_batch(void *const *memories, size_t count) noexcept { bpl_free_batch(memories, count); }

    [[nodiscard]] Cache cache() const { return Cache(detail::result<bpl_cache_open, bpl_cache *>(handle())); }
    void trim() const noexcept { bpl_pool_trim(handle()); }
    bpl_pool_stats stats() const { return detail::filled<bpl_pool_get_stats, bpl_pool_stats>(handle()); }
};

/// Serves `std::pmr` containers, on any threads, from a pool of its own. Like any resource, it must
/// outlive them. An alignment above the pool's works, and costs that many more bytes.
class PoolResource final : public std::pmr::memory_resource {
public:
    /// Here the default alignment is 16.
    explicit PoolResource(bpl_pool_options options = PoolOptions())
        : alignment_(options.alignment ? options.alignment : (options.alignment = 16)), pool_(options) {}
    PoolResource(const PoolResource &) = delete;
    PoolResource &operator=(const PoolResource &) = delete;

    const Pool &pool() const noexcept { return pool_; }

private:
    void *do_allocate(size_t bytes, size_t alignment) override {
        if (alignment <= alignment_) return pool_.alloc(bytes);
        if (bytes > SIZE_MAX - alignment) throw std::bad_alloc();
        // The gap is at least the pool's alignment, so the buffer's own address fits in it.
        char *buffer = static_cast<char *>(pool_.alloc(bytes + alignment));
        void *aligned = buffer + (alignment - (reinterpret_cast<uintptr_t>(buffer) & (alignment - 1)));
        static_cast<void **>(aligned)[-1] = buffer;
        return aligned;
    }
    void do_deallocate(void *memory, size_t, size_t alignment) override {
        bpl_free(alignment <= alignment_ ? memory : static_cast<void **>(memory)[-1]);
    }
    bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }

    size_t alignment_;
    Pool pool_;
};

}  // namespace bpl
