// Shows RocksDB one tree: the native one, with stored files laid over it.

#include <bedplate_rocksdb.h>
#include <rocksdb/utilities/object_registry.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "directories.h"
#include "reading.h"
#include "writing.h"

namespace bedplate {
namespace {

// What RocksDB chooses for its own direct reads.
constexpr size_t kCompactionReadBytes = 2 << 20;

std::string NameOf(const std::string &path) { return path.substr(path.rfind('/') + 1); }

std::string DirOf(const std::string &path) {
    size_t slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, slash + 1);
}

bool IsBlob(const std::string &path) { return std::filesystem::path(path).extension() == ".blob"; }

// Only the names that a database gives its own tables, such as 000012.sst. So what SstFileWriter
// exports, and what a backup shares, are ordinary files.
bool IsTable(const std::string &path) {
    std::string name = NameOf(path);
    size_t digits = name.find_first_not_of("0123456789");
    if (digits < 6 || digits == std::string::npos) return false;
    return name.substr(digits) == ".sst" || name.substr(digits) == ".blob";
}

bool BelongsInStore(const std::string &path, [[maybe_unused]] const FileOptions &options) {
#ifdef BEDPLATE_ROCKSDB_HAS_CONTRACTS
    // Blob files that are written straight from Put are read as they grow, which stored files cannot be.
    if (IsBlob(path) && !HasFileOpenContract(options.open_contract, FileOpenContract::kNoReadersWhileOpenForWrite))
        return false;
#endif
    return IsTable(path);
}

// A path's stored file, if it has one.
struct Stored {
    std::string key;
    std::optional<uint64_t> bytes;

    explicit operator bool() const { return bytes.has_value(); }
};

class StripedFileSystem : public FileSystemWrapper {
public:
    explicit StripedFileSystem(std::shared_ptr<Store> store)
        : FileSystemWrapper(FileSystem::Default()), store_(store), directories_(store),
          reads_(std::make_shared<AsyncReads>(store)) {}

    static const char *kClassName() { return kScheme; }
    const char *Name() const override { return kClassName(); }
    const Store &store() const { return *store_; }
    const Directories &directories() const { return directories_; }

    IOStatus NewSequentialFile(const std::string &path, const FileOptions &options,
                               std::unique_ptr<FSSequentialFile> *result, IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        return file ? NewStoredSequentialFile(store_, file.key, result)
                    : target()->NewSequentialFile(path, options, result, debug);
    }

    IOStatus NewRandomAccessFile(const std::string &path, const FileOptions &options,
                                 std::unique_ptr<FSRandomAccessFile> *result, IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        if (file) return NewStoredRandomAccessFile(reads_, file.key, IsBlob(path), result);
        RETURN_IF_FAILED(target()->NewRandomAccessFile(path, options, result, debug));
        *result = WithoutAsyncReads(std::move(*result));
        return IOStatus::OK();
    }

    IOStatus Poll(std::vector<void *> &handles, size_t) override {
        AsyncReads::Poll(handles);
        return IOStatus::OK();
    }

    IOStatus AbortIO(std::vector<void *> &handles) override {
        AsyncReads::Abort(handles);
        return IOStatus::OK();
    }

    IOStatus NewWritableFile(const std::string &path, const FileOptions &options,
                             std::unique_ptr<FSWritableFile> *result, IODebugContext *debug) override {
        if (!BelongsInStore(path, options)) {
            RETURN_IF_FAILED(DeleteIfStored(path));
            return target()->NewWritableFile(path, options, result, debug);
        }
        std::string key;
        RETURN_IF_FAILED(Claim(path, &key));
        RETURN_IF_FAILED(NewStoredWritableFile(store_, key, path, options, result));
        return DeleteIfNative(path);
    }

    IOStatus ReopenWritableFile(const std::string &path, const FileOptions &options,
                                std::unique_ptr<FSWritableFile> *result, IODebugContext *debug) override {
        RETURN_IF_FAILED(RefuseIfStored(path, "reopened for writing"));
        return target()->ReopenWritableFile(path, options, result, debug);
    }

    IOStatus NewRandomRWFile(const std::string &path, const FileOptions &options,
                             std::unique_ptr<FSRandomRWFile> *result, IODebugContext *debug) override {
        RETURN_IF_FAILED(RefuseIfStored(path, "rewritten"));
        return target()->NewRandomRWFile(path, options, result, debug);
    }

    IOStatus Truncate(const std::string &path, size_t bytes, const IOOptions &io, IODebugContext *debug) override {
        RETURN_IF_FAILED(RefuseIfStored(path, "truncated"));
        return target()->Truncate(path, bytes, io, debug);
    }

    IOStatus GetFileModificationTime(const std::string &path, const IOOptions &io, uint64_t *seconds,
                                     IODebugContext *debug) override {
        RETURN_IF_FAILED(RefuseIfStored(path, "dated"));
        return target()->GetFileModificationTime(path, io, seconds, debug);
    }

    IOStatus NumFileLinks(const std::string &path, const IOOptions &io, uint64_t *count,
                          IODebugContext *debug) override {
        RETURN_IF_FAILED(RefuseIfStored(path, "asked for its links"));
        return target()->NumFileLinks(path, io, count, debug);
    }

    IOStatus FileExists(const std::string &path, const IOOptions &io, IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        return file ? IOStatus::OK() : target()->FileExists(path, io, debug);
    }

    IOStatus GetFileSize(const std::string &path, const IOOptions &io, uint64_t *bytes,
                         IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        if (!file) return target()->GetFileSize(path, io, bytes, debug);
        *bytes = *file.bytes;
        return IOStatus::OK();
    }

    IOStatus IsDirectory(const std::string &path, const IOOptions &io, bool *is_directory,
                         IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        if (!file) return target()->IsDirectory(path, io, is_directory, debug);
        if (is_directory) *is_directory = false;
        return IOStatus::OK();
    }

    IOStatus GetChildren(const std::string &dir, const IOOptions &io, std::vector<std::string> *names,
                         IODebugContext *debug) override {
        std::vector<FileAttributes> files;
        RETURN_IF_FAILED(target()->GetChildren(dir, io, names, debug));
        for (std::string &name : *names) files.push_back({std::move(name), 0});
        names->clear();
        RETURN_IF_FAILED(Overlay(dir, &files));
        for (FileAttributes &file : files) names->push_back(std::move(file.name));
        return IOStatus::OK();
    }

    IOStatus GetChildrenFileAttributes(const std::string &dir, const IOOptions &io, std::vector<FileAttributes> *files,
                                       IODebugContext *debug) override {
        RETURN_IF_FAILED(target()->GetChildrenFileAttributes(dir, io, files, debug));
        return Overlay(dir, files);
    }

    IOStatus DeleteFile(const std::string &path, const IOOptions &io, IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        if (!file) return target()->DeleteFile(path, io, debug);
        RETURN_IF_FAILED(DeleteIfNative(path));
        return Delete(file);
    }

    IOStatus DeleteDir(const std::string &dir, const IOOptions &io, IODebugContext *debug) override {
        RETURN_IF_FAILED(directories_.Release(dir));
        return target()->DeleteDir(dir, io, debug);
    }

    IOStatus RenameFile(const std::string &from, const std::string &to, const IOOptions &io,
                        IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(from, &file));
        if (file) {
            RETURN_IF_FAILED(GiveName(bpl_txn_rename_file, file, to));
            return DeleteIfNative(to);
        }
        RETURN_IF_FAILED(target()->RenameFile(from, to, io, debug));
        RETURN_IF_FAILED(DeleteIfStored(to));
        // If it is a directory, this records where it is now.
        std::string prefix;
        return directories_.Find(to, &prefix);
    }

    IOStatus LinkFile(const std::string &from, const std::string &to, const IOOptions &io,
                      IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(from, &file));
        IOStatus existing = FileExists(to, io, debug);
        if (!existing.IsNotFound()) return existing.ok() ? IOStatus::IOError("Bedplate: File exists", to) : existing;
        if (file) return GiveName(bpl_txn_link_file, file, to);
        // As between two devices: ingestion then copies the file, which stripes it.
        if (IsTable(to) && !IsTable(from)) return IOStatus::NotSupported("Bedplate", from + " is not in the store");
        return target()->LinkFile(from, to, io, debug);
    }

    IOStatus GetFreeSpace(const std::string &path, const IOOptions &io, uint64_t *bytes,
                          IODebugContext *debug) override {
        std::string prefix;
        RETURN_IF_FAILED(directories_.Find(path, &prefix));
        if (prefix.empty()) RETURN_IF_FAILED(directories_.Find(DirOf(path), &prefix));
        return prefix.empty() ? target()->GetFreeSpace(path, io, bytes, debug) : store_->FreeBytes(bytes);
    }

    // Left at 0, compaction reads one block at a time and counts on a page cache that stored files lack.
    FileOptions OptimizeForCompactionTableRead(const FileOptions &options, const ImmutableDBOptions &db) const override {
        FileOptions optimized = target()->OptimizeForCompactionTableRead(options, db);
        if (optimized.compaction_readahead_size == 0) optimized.compaction_readahead_size = kCompactionReadBytes;
        return optimized;
    }

#ifdef BEDPLATE_ROCKSDB_HAS_CONTRACTS
    IOStatus SyncFile(const std::string &path, const FileOptions &options, const IOOptions &io, bool use_fsync,
                      IODebugContext *debug) override {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        return file ? Check(bpl_store_sync(store_->handle())) : target()->SyncFile(path, options, io, use_fsync, debug);
    }
#endif

#if ROCKSDB_MAJOR >= 11
    void SupportedOps(int64_t &operations) override { operations = 1 << FSSupportedOps::kAsyncIO; }
#endif

private:
    IOStatus Find(const std::string &path, Stored *file) const {
        RETURN_IF_FAILED(directories_.Find(DirOf(path), &file->key));
        if (file->key.empty()) return IOStatus::OK();
        file->key += NameOf(path);
        return store_->Stat(file->key, &file->bytes);
    }

    // The key for a new stored file.
    IOStatus Claim(const std::string &path, std::string *key) const {
        RETURN_IF_FAILED(directories_.Claim(DirOf(path), key));
        *key += NameOf(path);
        return IOStatus::OK();
    }

    IOStatus GiveName(decltype(bpl_txn_link_file) *link_or_rename, const Stored &file, const std::string &path) const {
        std::string key;
        RETURN_IF_FAILED(Claim(path, &key));
        return store_->Commit([&](bpl_txn *txn) {
            // The new name would get the empty file that stands in for it.
            if (store_->unfinished().Has(file.key))
                return IOStatus::NotSupported("Bedplate", "a table cannot become " + path + " until it is synced");
            store_->unfinished().Orphan(key);
            return Check(link_or_rename(txn, file.key.data(), file.key.size(), key.data(), key.size()));
        });
    }

    IOStatus Delete(const Stored &file) const {
        return store_->Commit([&](bpl_txn *txn) {
            store_->unfinished().Orphan(file.key);
            return Check(bpl_txn_delete_file(txn, file.key.data(), file.key.size()));
        });
    }

    IOStatus DeleteIfStored(const std::string &path) const {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        return file ? Delete(file) : IOStatus::OK();
    }

    IOStatus DeleteIfNative(const std::string &path) const {
        IOStatus status = target()->DeleteFile(path, IOOptions(), nullptr);
        return status.IsPathNotFound() ? IOStatus::OK() : status;
    }

    // RocksDB does without these calls where they are not supported.
    IOStatus RefuseIfStored(const std::string &path, const char *deed) const {
        Stored file;
        RETURN_IF_FAILED(Find(path, &file));
        return file ? IOStatus::NotSupported("Bedplate", path + " is in the store, and cannot be " + deed)
                    : IOStatus::OK();
    }

    // Turns a native listing into the one that RocksDB sees.
    IOStatus Overlay(const std::string &dir, std::vector<FileAttributes> *files) const {
        std::string prefix;
        std::vector<FileAttributes> stored;
        RETURN_IF_FAILED(directories_.Find(dir, &prefix));
        if (!prefix.empty()) RETURN_IF_FAILED(store_->List(prefix, &stored));
        std::set<std::string> hidden = {kMarkerName};
        for (const FileAttributes &file : stored) hidden.insert(file.name);
        auto is_hidden = [&](const FileAttributes &file) { return hidden.count(file.name) != 0; };
        files->erase(std::remove_if(files->begin(), files->end(), is_hidden), files->end());
        files->insert(files->end(), stored.begin(), stored.end());
        return IOStatus::OK();
    }

    const std::shared_ptr<Store> store_;
    const Directories directories_;
    const std::shared_ptr<AsyncReads> reads_;
};

IOStatus Open(const std::string &uri, std::unique_ptr<FileSystem> *result) {
    Address address;
    std::shared_ptr<Store> store;
    RETURN_IF_FAILED(ParseAddress(uri, &address));
    RETURN_IF_FAILED(Store::Open(address, &store));
    *result = std::make_unique<StripedFileSystem>(std::move(store));
    return IOStatus::OK();
}

[[maybe_unused]] const FactoryFunc<FileSystem> factory = ObjectLibrary::Default()->AddFactory<FileSystem>(
    ObjectLibrary::PatternEntry(kScheme).AddSeparator(":", false),
    [](const std::string &uri, std::unique_ptr<FileSystem> *result, std::string *message) {
        if (IOStatus status = Open(uri, result); !status.ok()) *message = status.ToString();
        return result->get();
    });

}  // namespace

Status NewFileSystem(const std::string &uri, std::shared_ptr<FileSystem> *result) {
    std::unique_ptr<FileSystem> opened;
    IOStatus status = Open(uri, &opened);
    *result = std::move(opened);
    return status;
}

bpl_store *StoreOf(const FileSystem &file_system) {
    const auto *ours = file_system.CheckedCast<StripedFileSystem>();
    return ours ? ours->store().handle() : nullptr;
}

Status ForgetRemovedDirectories(const FileSystem &file_system, const std::string &path,
                                std::vector<std::string> *forgotten) {
    const auto *ours = file_system.CheckedCast<StripedFileSystem>();
    if (!ours) return Status::InvalidArgument("Bedplate", "the file system is not Bedplate's");
    return ours->directories().ForgetRemoved(path, forgotten);
}

}  // namespace bedplate
