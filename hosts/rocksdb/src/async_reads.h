// ReadAsync, Poll and AbortIO, on Bedplate's queues.
#pragma once

#include <rocksdb/version.h>

#include <array>
#include <mutex>

#include "store.h"

namespace bedplate {

#if ROCKSDB_MAJOR >= 9
using ReadCallback = std::function<void(FSReadRequest &, void *)>;
#else
using ReadCallback = std::function<void(const FSReadRequest &, void *)>;
#endif

// Each thread submits to a queue of its own, as far as they go round. Any thread may wait for a
// read, since iterators move between threads.
class AsyncReads : public std::enable_shared_from_this<AsyncReads> {
public:
    explicit AsyncReads(std::shared_ptr<Store> store) : store_(std::move(store)) {}

    const Store &store() const { return *store_; }

    // False where the queue is full or cannot be had: the caller then reads for itself.
    bool Submit(bpl_file *file, const FSReadRequest &request, const ReadCallback &callback, void *argument,
                void **handle, IOHandleDeleter *deleter);

    // Both wait until the reads have ended, and call each one's callback unless that has been done.
    static void Poll(const std::vector<void *> &handles);
    static void Abort(const std::vector<void *> &handles);

private:
    struct Read;
    struct Lane {
        std::mutex mutex;
        std::unique_ptr<bpl_queue, Ender<bpl_queue_close>> queue;
        // Those in the queue, by tag.
        std::unordered_map<uint64_t, Read *> reads;
        uint64_t next_tag = 0;

        void Collect(size_t least);
    };

    const std::shared_ptr<Store> store_;
    std::array<Lane, 64> lanes_;
};

}  // namespace bedplate
