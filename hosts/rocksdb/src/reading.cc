#include "reading.h"

#include <algorithm>
#include <mutex>

namespace bedplate {
namespace {

// Iterators read ahead in an SST by themselves, and more on top of that is mostly wasted. So only reads
// as long as a compaction's get the store's read-ahead, and the others take the call that has none.
constexpr size_t kStreamReadBytes = 1 << 20;

IOStatus ReadAt(bpl_file *file, uint64_t offset, size_t len, Slice *result, char *scratch) {
    size_t got;
    bpl_status status = bpl_file_read(file, offset, scratch, len, &got);
    *result = Slice(scratch, got);
    return Check(status);
}

class StoredSequentialFile : public FSSequentialFile {
public:
    StoredSequentialFile(std::shared_ptr<Store> store, FileHandle file)
        : store_(std::move(store)), file_(std::move(file)) {}

    IOStatus Read(size_t len, const IOOptions &, Slice *result, char *scratch, IODebugContext *) override {
        IOStatus status = ReadAt(file_.get(), offset_, len, result, scratch);
        offset_ += result->size();
        return status;
    }

    IOStatus Skip(uint64_t bytes) override {
        offset_ += std::min(bytes, bpl_file_size(file_.get()) - offset_);
        return IOStatus::OK();
    }

private:
    const std::shared_ptr<Store> store_;
    const FileHandle file_;
    uint64_t offset_ = 0;
};

// Prefetch stays unsupported, which makes RocksDB use read-ahead buffers of its own.
class StoredRandomAccessFile : public FSRandomAccessFile {
public:
    StoredRandomAccessFile(std::shared_ptr<AsyncReads> reads, FileHandle file, bool is_blob)
        : reads_(std::move(reads)), file_(std::move(file)), is_blob_(is_blob) {}

    IOStatus Read(uint64_t offset, size_t len, const IOOptions &, Slice *result, char *scratch,
                  IODebugContext *) const override {
        if (!scratch) return Lend(offset, len, result);
        if (is_blob_ || len >= kStreamReadBytes) return ReadAt(file_.get(), offset, len, result, scratch);
        bpl_file_range range = {file_.get(), offset, scratch, len, 0, BPL_OK};
        bpl_status status = bpl_file_read_many(&range, 1);
        *result = Slice(scratch, range.got);
        return Check(status);
    }

    IOStatus MultiRead(FSReadRequest *requests, size_t count, const IOOptions &options, IODebugContext *) override {
        std::vector<bpl_file_range> ranges(count);
        for (size_t at = 0; at < count; at++)
            ranges[at] = {file_.get(), requests[at].offset, requests[at].scratch, requests[at].len, 0, BPL_OK};
        bool is_whole = bpl_file_read_many(ranges.data(), count) == BPL_OK;
        for (size_t at = 0; at < count; at++) {
            FSReadRequest &request = requests[at];
            request.result = Slice(request.scratch, ranges[at].got);
            // The batch explains only its first failure, so each is read again for its own message.
            request.status = is_whole || (ranges[at].status == BPL_OK && ranges[at].got == request.len)
                                 ? IOStatus::OK()
                                 : Read(request.offset, request.len, options, &request.result, request.scratch, nullptr);
        }
        return IOStatus::OK();
    }

    IOStatus ReadAsync(FSReadRequest &request, const IOOptions &options, ReadCallback callback, void *argument,
                       void **handle, IOHandleDeleter *deleter, IODebugContext *debug) override {
        if (reads_->Submit(file_.get(), request, callback, argument, handle, deleter)) return IOStatus::OK();
        return FSRandomAccessFile::ReadAsync(request, options, callback, argument, handle, deleter, debug);
    }

#if ROCKSDB_MAJOR >= 11
    IOStatus GetFileSize(uint64_t *bytes) override {
        *bytes = bpl_file_size(file_.get());
        return IOStatus::OK();
    }
#endif

private:
    // Plain and cuckoo tables take the file to be mapped, and bring no buffer. They get a copy of it all.
    IOStatus Lend(uint64_t offset, size_t len, Slice *result) const {
        size_t bytes = bpl_file_size(file_.get()), start = std::min<uint64_t>(offset, bytes);
        std::call_once(loading_, [&] {
            image_.reset(new char[bytes]);
            loaded_ = ReadAt(file_.get(), 0, bytes, result, image_.get());
        });
        *result = loaded_.ok() ? Slice(image_.get() + start, std::min(len, bytes - start)) : Slice();
        return loaded_;
    }

    const std::shared_ptr<AsyncReads> reads_;
    const FileHandle file_;
    const bool is_blob_;
    mutable std::once_flag loading_;
    mutable std::unique_ptr<char[]> image_;
    mutable IOStatus loaded_;
};

class BlockingFile : public FSRandomAccessFileOwnerWrapper {
public:
    using FSRandomAccessFileOwnerWrapper::FSRandomAccessFileOwnerWrapper;

    IOStatus ReadAsync(FSReadRequest &request, const IOOptions &options, ReadCallback callback, void *argument,
                       void **handle, IOHandleDeleter *deleter, IODebugContext *debug) override {
        return FSRandomAccessFile::ReadAsync(request, options, callback, argument, handle, deleter, debug);
    }
};

}  // namespace

std::unique_ptr<FSRandomAccessFile> WithoutAsyncReads(std::unique_ptr<FSRandomAccessFile> native) {
    return std::make_unique<BlockingFile>(std::move(native));
}

IOStatus NewStoredSequentialFile(std::shared_ptr<Store> store, const std::string &key,
                                 std::unique_ptr<FSSequentialFile> *result) {
    FileHandle file;
    RETURN_IF_FAILED(store->OpenFile(key, &file));
    *result = std::make_unique<StoredSequentialFile>(std::move(store), std::move(file));
    return IOStatus::OK();
}

IOStatus NewStoredRandomAccessFile(std::shared_ptr<AsyncReads> reads, const std::string &key, bool is_blob,
                                   std::unique_ptr<FSRandomAccessFile> *result) {
    FileHandle file;
    RETURN_IF_FAILED(reads->store().OpenFile(key, &file));
    *result = std::make_unique<StoredRandomAccessFile>(std::move(reads), std::move(file), is_blob);
    return IOStatus::OK();
}

}  // namespace bedplate
