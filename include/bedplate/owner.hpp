// Ends each handle once, whatever the order in which the owners go. Part of <bedplate.hpp>.
#pragma once

#include <atomic>
#include <mutex>
#include <new>
#include <utility>

#include "error.hpp"

namespace bpl {

/// What every owner has. It is the size of a pointer, and is empty by default.
template <class Raw, void (*end)(Raw *)>
class Owner {
public:
    Owner() noexcept = default;
    /// Takes over a handle from the C API.
    explicit Owner(Raw *raw) noexcept : raw_(raw) {}
    Owner(Owner &&other) noexcept : raw_(other.release()) {}
    Owner &operator=(Owner &&other) noexcept { return reset(other.release()), *this; }
    ~Owner() { reset(); }

    explicit operator bool() const noexcept { return raw_ != nullptr; }
    /// The handle, for a C call that does not end it.
    Raw *handle() const noexcept { return raw_; }
    /// Hands it over to the caller.
    [[nodiscard]] Raw *release() noexcept { return std::exchange(raw_, nullptr); }
    /// Does now what the destructor would.
    void reset(Raw *raw = nullptr) noexcept {
        if (Raw *old = std::exchange(raw_, raw)) end(old);
    }

private:
    Raw *raw_ = nullptr;
};

namespace detail {

// A store or a PSpace refuses to close while a handle from it is open. If its owner goes first, it
// waits here, and the end of each later handle tries again. While none waits that costs one load,
// where shared ownership would cost every view and transaction two contended writes.
class [[gnu::visibility("default")]] Orphans {
public:
    static void adopt(void *raw, bpl_status (*close)(void *)) noexcept {
        {
            std::lock_guard lock(mutex_);
            if (auto *orphan = new (std::nothrow) Orphan{raw, close, first_.load()}) first_.store(orphan);
        }
        // Its last handle may have ended on another thread before it was in the list.
        std::atomic_thread_fence(std::memory_order_seq_cst);
        retry();
    }

    static void retry() noexcept {
        if (first_.load()) close_idle();
    }

private:
    struct Orphan {
        void *raw;
        bpl_status (*close)(void *);
        Orphan *next;
    };

    [[gnu::cold, gnu::noinline]] static void close_idle() noexcept {
        std::lock_guard lock(mutex_);
        Orphan *first = first_.load();
        for (Orphan **link = &first; *link;) {
            if ((*link)->close((*link)->raw) == BPL_BUSY) {
                link = &(*link)->next;
            } else {
                delete std::exchange(*link, (*link)->next);
                link = &first;  // A PSpace may have been all that kept its store open.
            }
        }
        first_.store(first);
    }

    static inline std::mutex mutex_;
    static inline std::atomic<Orphan *> first_{nullptr};
};

template <class Raw, void (*end)(Raw *)>
void end_child(Raw *raw) noexcept {
    end(raw);
    Orphans::retry();
}

// The owner of a handle that keeps a store or a PSpace open.
template <class Raw, void (*end)(Raw *)>
using Child = Owner<Raw, end_child<Raw, end>>;

// As `check`, for a call that has ended a child.
inline void check_ended(bpl_status status) {
    struct Afterwards {
        ~Afterwards() { Orphans::retry(); }
    } afterwards;
    check(status);
}

template <class Raw, bpl_status (*close)(Raw *)>
void end_parent(Raw *raw) noexcept {
    if (close(raw) != BPL_BUSY) return Orphans::retry();
    Orphans::adopt(raw, [](void *orphan) { return close(static_cast<Raw *>(orphan)); });
}

template <class Raw, bpl_status (*close_raw)(Raw *)>
class Parent : public Owner<Raw, end_parent<Raw, close_raw>> {
public:
    using Owner<Raw, end_parent<Raw, close_raw>>::Owner;

    /// Closes it now, and throws the failure that a destructor could not. `BPL_BUSY` leaves it open.
    void close() {
        bpl_status status = close_raw(this->handle());
        if (status != BPL_BUSY) static_cast<void>(this->release());
        check_ended(status);
    }
};

}  // namespace detail
}  // namespace bpl
