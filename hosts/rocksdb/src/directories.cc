#include "directories.h"

#include <filesystem>
#include <mutex>

namespace bedplate {
namespace {

constexpr char kRecordPrefix[] = "d/";
constexpr size_t kIdBytes = 36;

// Held to make or remove a marker, through any of the process's file systems.
std::mutex marking;

std::string FilePrefix(const std::string &id) { return "f/" + id + "/"; }
std::string MarkerPath(const std::string &dir) { return dir + "/" + kMarkerName; }

// `id` is "" where there is no marker. An empty one is still being made, or a crash cut that short.
IOStatus ReadMarker(const std::string &dir, std::string *id) {
    std::error_code error;
    std::string path = MarkerPath(dir);
    id->clear();
    if (!std::filesystem::exists(path, error))
        return error ? IOStatus::IOError("Bedplate: cannot look for " + path, error.message()) : IOStatus::OK();
    RETURN_IF_FAILED(ReadFileToString(FileSystem::Default().get(), path, id));
    if (id->empty()) return IOStatus::OK();
    if (id->size() != kIdBytes + 1 || id->find_first_not_of("0123456789abcdef-") != kIdBytes)
        return IOStatus::Corruption("Bedplate", path + " does not hold a directory's id");
    id->pop_back();
    return IOStatus::OK();
}

IOStatus SyncDirectory(const std::string &dir) {
    std::unique_ptr<FSDirectory> directory;
    RETURN_IF_FAILED(FileSystem::Default()->NewDirectory(dir, IOOptions(), &directory, nullptr));
    return directory->Fsync(IOOptions(), nullptr);
}

}  // namespace

IOStatus Directories::ReadRecord(const std::string &id, Record *record) const {
    std::string bytes;
    RETURN_IF_FAILED(store_->ReadWhole(kRecordPrefix + id, &bytes));
    size_t end = bytes.find('\0');
    *record = {bytes.substr(0, end), bytes.substr(end + 1)};
    return IOStatus::OK();
}

IOStatus Directories::WriteRecord(const std::string &id, const std::string &canonical_dir) const {
    return store_->WriteWhole(kRecordPrefix + id, canonical_dir + '\0' + store_->location(), BPL_DURABLE);
}

IOStatus Directories::Find(const std::string &dir, std::string *prefix) const {
    std::string id, here, id_there;
    prefix->clear();
    RETURN_IF_FAILED(ReadMarker(dir, &id));
    if (id.empty()) return IOStatus::OK();

    Record last_seen;
    IOStatus status = ReadRecord(id, &last_seen);
    if (status.IsPathNotFound())
        return IOStatus::IOError("Bedplate", "the tables of " + dir + " are in another store than " + store_->location());
    RETURN_IF_FAILED(status);
    RETURN_IF_FAILED(Canonical(dir, &here));
    // A store that is somewhere new was moved or copied along with its directories.
    bool is_same_store = last_seen.store_location == store_->location();
    if (is_same_store && last_seen.dir != here) {
        std::error_code error;
        RETURN_IF_FAILED(ReadMarker(last_seen.dir, &id_there));
        if (id_there == id && !std::filesystem::equivalent(here, last_seen.dir, error))
            return IOStatus::IOError("Bedplate", dir + " is a copy of " + last_seen.dir +
                                                     " without its tables: take a checkpoint or a backup instead");
    }
    if ((!is_same_store || last_seen.dir != here) && !store_->is_read_only()) {
        // A full store must still open and delete.
        if (status = WriteRecord(id, here); !status.IsNoSpace()) RETURN_IF_FAILED(status);
    }
    *prefix = FilePrefix(id);
    return IOStatus::OK();
}

IOStatus Directories::Claim(const std::string &dir, std::string *prefix) const {
    std::lock_guard lock(marking);
    RETURN_IF_FAILED(Find(dir, prefix));
    if (!prefix->empty()) return IOStatus::OK();

    std::error_code error;
    if (!std::filesystem::is_directory(dir, error)) return IOStatus::PathNotFound("Bedplate: no such directory", dir);
    std::string id = Env::Default()->GenerateUniqueId(), here;
    RETURN_IF_FAILED(Canonical(dir, &here));
    RETURN_IF_FAILED(WriteRecord(id, here));
    RETURN_IF_FAILED(WriteStringToFile(FileSystem::Default().get(), id + "\n", MarkerPath(dir), true));
    RETURN_IF_FAILED(SyncDirectory(dir));
    return Find(dir, prefix);
}

IOStatus Directories::Release(const std::string &dir) const {
    std::lock_guard lock(marking);
    std::string id;
    RETURN_IF_FAILED(ReadMarker(dir, &id));
    if (!id.empty()) {
        std::string prefix;
        std::vector<FileAttributes> files;
        RETURN_IF_FAILED(Find(dir, &prefix));
        RETURN_IF_FAILED(store_->List(prefix, &files));
        if (!files.empty()) return IOStatus::IOError("Bedplate: cannot remove " + dir, "Directory not empty");
    }
    std::error_code error;
    std::filesystem::remove(MarkerPath(dir), error);
    if (error) return IOStatus::IOError("Bedplate: cannot remove " + MarkerPath(dir), error.message());
    if (id.empty()) return IOStatus::OK();
    RETURN_IF_FAILED(SyncDirectory(dir));
    return Forget(id);
}

IOStatus Directories::Forget(const std::string &id) const {
    std::vector<FileAttributes> files;
    RETURN_IF_FAILED(store_->List(FilePrefix(id), &files));
    return store_->Commit([&](bpl_txn *txn) {
        auto remove = [&](const std::string &key) { return Check(bpl_txn_delete_file(txn, key.data(), key.size())); };
        for (const FileAttributes &file : files) RETURN_IF_FAILED(remove(FilePrefix(id) + file.name));
        return remove(kRecordPrefix + id);
    });
}

IOStatus Directories::ForgetRemoved(const std::string &path, std::vector<std::string> *forgotten) const {
    std::lock_guard lock(marking);
    std::string top, id_there;
    std::vector<FileAttributes> records;
    RETURN_IF_FAILED(Canonical(path, &top));
    if (top.back() != '/') top += '/';
    RETURN_IF_FAILED(store_->List(kRecordPrefix, &records));
    for (const FileAttributes &record : records) {
        Record last_seen;
        RETURN_IF_FAILED(ReadRecord(record.name, &last_seen));
        if ((last_seen.dir + '/').rfind(top, 0) != 0) continue;
        RETURN_IF_FAILED(ReadMarker(last_seen.dir, &id_there));
        if (id_there == record.name) continue;
        RETURN_IF_FAILED(Forget(record.name));
        forgotten->push_back(last_seen.dir);
    }
    return IOStatus::OK();
}

}  // namespace bedplate
