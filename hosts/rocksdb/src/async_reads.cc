#include "async_reads.h"

#include <atomic>
#include <utility>

namespace bedplate {
namespace {

constexpr uint32_t kQueueDepth = 256;

size_t ThreadNumber() {
    static std::atomic<size_t> threads;
    thread_local size_t number = threads++;
    return number;
}

}  // namespace

// What RocksDB holds as a handle. The request's outcome is written under the lane's lock.
struct AsyncReads::Read {
    std::shared_ptr<AsyncReads> owner;
    Lane &lane;
    uint64_t tag;
    FSReadRequest request;
    ReadCallback callback;
    void *argument;

    void Wait() {
        std::lock_guard lock(lane.mutex);
        while (lane.reads.count(tag)) lane.Collect(1);
    }

    void Cancel() {
        std::lock_guard lock(lane.mutex);
        if (lane.reads.count(tag)) Check(bpl_queue_cancel(lane.queue.get(), tag)).PermitUncheckedError();
    }

    void Report() {
        if (callback) std::exchange(callback, nullptr)(request, argument);
    }
};

void AsyncReads::Lane::Collect(size_t least) {
    bpl_completion ended[32];
    size_t count;
    IOStatus status = Check(bpl_queue_collect(queue.get(), ended, std::size(ended), least, BPL_WAIT, &count));
    for (size_t at = 0; at < count; at++) {
        FSReadRequest &request = reads.extract(ended[at].tag).mapped()->request;
        request.result = Slice(request.scratch, ended[at].got);
        request.status = ToStatus(ended[at].status, ended[at].message);
    }
    if (status.ok()) return;
    // Closing a queue that has failed is what gives its reads' memory back.
    queue.reset();
    for (auto [tag, read] : std::exchange(reads, {})) read->request.status = status;
}

bool AsyncReads::Submit(bpl_file *file, const FSReadRequest &request, const ReadCallback &callback,
                        void *argument, void **handle, IOHandleDeleter *deleter) {
    Lane &lane = lanes_[ThreadNumber() % lanes_.size()];
    std::lock_guard lock(lane.mutex);
    if (!lane.queue && bpl_queue_open(store_->handle(), kQueueDepth, Into(lane.queue)) != BPL_OK) return false;
    if (lane.reads.size() == kQueueDepth) lane.Collect(0);

    std::unique_ptr<Read> read(new Read{shared_from_this(), lane, lane.next_tag++, {}, callback, argument});
    read->request.offset = request.offset;
    read->request.len = request.len;
    read->request.scratch = request.scratch;
    lane.reads[read->tag] = read.get();
    if (bpl_queue_read_file(lane.queue.get(), file, request.offset, request.scratch, request.len, read->tag) != BPL_OK) {
        lane.reads.erase(read->tag);
        return false;
    }
    // The read is pending whatever this returns, and collecting it meets the same failure.
    Check(bpl_queue_flush(lane.queue.get())).PermitUncheckedError();
    *handle = read.release();
    *deleter = [](void *ended) {
        std::unique_ptr<Read>(static_cast<Read *>(ended))->Wait();
    };
    return true;
}

void AsyncReads::Poll(const std::vector<void *> &handles) {
    for (void *handle : handles) {
        if (auto *read = static_cast<Read *>(handle)) {
            read->Wait();
            read->Report();
        }
    }
}

void AsyncReads::Abort(const std::vector<void *> &handles) {
    for (void *handle : handles) {
        if (handle) static_cast<Read *>(handle)->Cancel();
    }
    for (void *handle : handles) {
        if (auto *read = static_cast<Read *>(handle)) {
            read->Wait();
            read->request = FSReadRequest();
            read->request.status = IOStatus::Aborted();
            read->Report();
        }
    }
}

}  // namespace bedplate
