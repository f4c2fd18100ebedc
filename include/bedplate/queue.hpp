// The asynchronous queue. Part of <bedplate.hpp>.
#pragma once

#include "view.hpp"

namespace bpl {

/// A request that has ended, as in `bpl_completion`. It owns its file and its message.
struct Completion {
    uint64_t tag;
    bpl_status status;
    size_t got;
    uint64_t size;
    File file;
    std::string message;

    /// Throws if the request failed.
    void check() const {
        if (status != BPL_OK) throw Error(status, message);
    }
};

/// Requests that complete in any order. A submission to a full queue throws `BPL_BUSY`.
/// The drives write to `into` until its completion is collected or the queue ends, so declare
/// that memory before the queue.
class Queue : public detail::Child<bpl_queue, bpl_queue_close> {
public:
    using Owner::Owner;

    void read_file(const File &file, uint64_t offset, void *into, size_t len, uint64_t tag) {
        check(bpl_queue_read_file(handle(), file.handle(), offset, into, len, tag));
    }
    void read_object(const View &view, bpl_space space, bpl_seid seid, uint64_t offset, void *into, size_t len,
                     uint64_t tag) {
        check(bpl_queue_read_object(handle(), view.handle(), space, seid, offset, into, len, tag));
    }
    void prefetch(const View &view, bpl_space space, const bpl_seid *seids, size_t count, uint64_t tag) {
        check(bpl_queue_prefetch(handle(), view.handle(), space, seids, count, tag));
    }
    void open_file(const View &view, std::string_view key, uint64_t tag) {
        check(bpl_queue_open_file(handle(), view.handle(), key.data(), key.size(), tag));
    }
    void wait_durable(uint64_t sequence, uint64_t tag) { check(bpl_queue_wait_durable(handle(), sequence, tag)); }

    /// Replaces the contents of `done` with all that have ended, once there are `least` or time has run out.
    void collect(std::vector<Completion> &done, size_t least = 1, uint32_t timeout_ms = BPL_WAIT) {
        size_t most = pending() + 1;  // Never 0.
        if (raw_.size() < most) raw_.resize(most);
        done.clear(), done.reserve(most);
        size_t count = detail::result<bpl_queue_collect, size_t>(handle(), raw_.data(), most,
                                                                 least < most ? least : most, timeout_ms);
        // Every file has its owner before anything can throw.
        for (size_t i = 0; i < count; i++) {
            done.push_back({raw_[i].tag, raw_[i].status, raw_[i].got, raw_[i].size, File(raw_[i].file), {}});
        }
        for (size_t i = 0; i < count; i++) {
            if (raw_[i].status != BPL_OK) done[i].message = raw_[i].message;
        }
    }
    void flush() { check(bpl_queue_flush(handle())); }
    size_t pending() const noexcept { return bpl_queue_pending(handle()); }
    int eventfd() { return detail::result<bpl_queue_eventfd, int>(handle()); }
    /// False if no such request is pending.
    bool cancel(uint64_t tag) { return detail::unless(BPL_NOT_FOUND, bpl_queue_cancel(handle(), tag)); }

private:
    std::vector<bpl_completion> raw_;
};

}  // namespace bpl
