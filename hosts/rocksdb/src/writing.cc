#include "writing.h"

namespace bedplate {
namespace {

// use_direct_io() stays false: RocksDB would pad and rewrite the tail, and the store aligns for itself.
class StoredWritableFile : public FSWritableFile {
public:
    StoredWritableFile(std::shared_ptr<Store> store, std::string key, std::string path, WriterHandle writer,
                       const FileOptions &options)
        : FSWritableFile(options), store_(std::move(store)), key_(std::move(key)), path_(std::move(path)),
          writer_(std::move(writer)) {
        store_->unfinished().Begin(key_, this);
    }

    ~StoredWritableFile() override { Publish().PermitUncheckedError(); }

    using FSWritableFile::Append;
    IOStatus Append(const Slice &data, const IOOptions &, IODebugContext *) override {
        if (!writer_) return Immutable();
        RETURN_IF_FAILED(Check(bpl_file_append(writer_.get(), data.data(), data.size())));
        bytes_ += data.size();
        return IOStatus::OK();
    }

    IOStatus Truncate(uint64_t bytes, const IOOptions &, IODebugContext *) override {
        return bytes == bytes_ ? IOStatus::OK() : Immutable();
    }

    // Bytes go to the drives as they come. The default RangeSync may call Sync, which would end the file.
    IOStatus Flush(const IOOptions &, IODebugContext *) override { return IOStatus::OK(); }
    IOStatus RangeSync(uint64_t, uint64_t, const IOOptions &, IODebugContext *) override { return IOStatus::OK(); }

    IOStatus Sync(const IOOptions &, IODebugContext *) override { return Publish(); }
    IOStatus Close(const IOOptions &, IODebugContext *) override { return Publish(); }
    uint64_t GetFileSize(const IOOptions &, IODebugContext *) override { return bytes_; }

private:
    IOStatus Immutable() const {
        return IOStatus::NotSupported("Bedplate", path_ + " can only be appended to, and only until it is synced");
    }

    IOStatus Publish() {
        if (!writer_) return published_;
        WriterHandle writer = std::move(writer_);
        // The data is synced before the transaction, so that other files do not wait for it.
        published_ = Check(bpl_file_finish(writer.get()));
        auto publish = [&](bpl_txn *txn) {
            if (store_->unfinished().End(key_, this)) return Check(bpl_txn_publish_file(txn, writer.release()));
            return IOStatus::PathNotFound("Bedplate", path_ + " was deleted or replaced while it was being written");
        };
        if (published_.ok()) published_ = store_->Commit(publish);
        if (!published_.ok()) store_->unfinished().End(key_, this);
        return published_;
    }

    const std::shared_ptr<Store> store_;
    const std::string key_, path_;
    WriterHandle writer_;
    uint64_t bytes_ = 0;
    IOStatus published_;
};

}  // namespace

IOStatus NewStoredWritableFile(std::shared_ptr<Store> store, const std::string &key, const std::string &path,
                               const FileOptions &options, std::unique_ptr<FSWritableFile> *result) {
    WriterHandle writer;
    RETURN_IF_FAILED(store->CreateFile(key, &writer));
    RETURN_IF_FAILED(store->WriteWhole(key, "", BPL_LAZY));
    *result = std::make_unique<StoredWritableFile>(std::move(store), key, path, std::move(writer), options);
    return IOStatus::OK();
}

}  // namespace bedplate
