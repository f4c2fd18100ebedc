#include "store.h"

#include <sys/stat.h>

#include <algorithm>
#include <condition_variable>

namespace bedplate {
namespace {

constexpr char kPartition[] = "rocksdb";

// By location. An entry that has expired is a store that is still closing.
struct OpenStores {
    std::mutex mutex;
    std::condition_variable closed;
    std::map<std::string, std::weak_ptr<Store>> stores;
};

// Never destroyed, since hosts keep their file systems in statics too.
OpenStores &TheOpenStores() {
    static auto *open = new OpenStores;
    return *open;
}

void CloseStore(Store *store) {
    OpenStores &open = TheOpenStores();
    std::string location = store->location();
    delete store;
    std::lock_guard lock(open.mutex);
    open.stores.erase(location);
    open.closed.notify_all();
}

std::string LocationOf(std::vector<std::string> dirs) {
    std::sort(dirs.begin(), dirs.end());
    std::string location;
    for (const std::string &dir : dirs) location += (location.empty() ? "" : ",") + dir;
    return location;
}

std::vector<const char *> Pointers(const std::vector<std::string> &texts) {
    std::vector<const char *> pointers;
    for (const std::string &text : texts) pointers.push_back(text.c_str());
    return pointers;
}

// Stripes fill drives evenly, so the fullest file system sets the limit.
IOStatus FreeBytesOnDrives(const std::vector<std::string> &dirs, uint64_t *bytes) {
    std::map<dev_t, uint64_t> drives_on;
    *bytes = dirs.empty() ? 0 : UINT64_MAX;
    for (const std::string &dir : dirs) {
        struct stat status = {};
        uint64_t free_bytes;
        RETURN_IF_FAILED(FileSystem::Default()->GetFreeSpace(dir, IOOptions(), &free_bytes, nullptr));
        if (stat(dir.c_str(), &status) != 0) return IOStatus::IOError("Bedplate: cannot stat", dir);
        *bytes = std::min(*bytes, free_bytes / ++drives_on[status.st_dev] * dirs.size());
    }
    return IOStatus::OK();
}

}  // namespace

void Unfinished::Begin(const std::string &key, const void *writer) {
    std::lock_guard lock(mutex_);
    writers_[key] = writer;
}

bool Unfinished::End(const std::string &key, const void *writer) {
    std::lock_guard lock(mutex_);
    auto found = writers_.find(key);
    if (found == writers_.end() || found->second != writer) return false;
    writers_.erase(found);
    return true;
}

void Unfinished::Orphan(const std::string &key) {
    std::lock_guard lock(mutex_);
    writers_.erase(key);
}

bool Unfinished::Has(const std::string &key) {
    std::lock_guard lock(mutex_);
    return writers_.count(key) != 0;
}

IOStatus Store::Open(const Address &address, std::shared_ptr<Store> *result) {
    OpenStores &open = TheOpenStores();
    std::string location = LocationOf(address.dirs);
    // Before the lock, since dropping the last reference takes it.
    std::shared_ptr<Store> store;
    {
        std::unique_lock lock(open.mutex);
        open.closed.wait(lock, [&] { return !open.stores.count(location) || (store = open.stores[location].lock()); });
        if (!store) {
            std::unique_ptr<Store> fresh(new Store(address, location));
            RETURN_IF_FAILED(fresh->Start());
            store.reset(fresh.release(), CloseStore);
            open.stores[location] = store;
        }
    }
    if (store->address_.Settings() != address.Settings())
        return IOStatus::InvalidArgument("Bedplate", "this process has " + location + " open with other settings");
    *result = std::move(store);
    return IOStatus::OK();
}

IOStatus Store::Start() {
    std::vector<const char *> dirs = Pointers(address_.dirs), cold_dirs = Pointers(address_.cold_dirs);
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = address_.memory_bytes;
    options.capacity_bytes = address_.capacity_bytes;
    options.stripe_bytes = address_.stripe_bytes;
    options.cold_dirs = cold_dirs.data();
    options.cold_dir_count = cold_dirs.size();
    options.cold_capacity_bytes = address_.cold_capacity_bytes;
    uint32_t flags = is_read_only() ? BPL_READ_ONLY : BPL_CREATE;
    if (address_.adds_cold_tier) flags |= BPL_ADD_COLD_TIER;
    if (bpl_status status = bpl_store_open(dirs.data(), dirs.size(), flags, &options, &store_); status != BPL_OK) {
        std::string cause = bpl_last_error();
        if (cause.find("BPL_ADD_COLD_TIER") != std::string::npos) cause += " (add_cold=1 in the URI)";
        return ToStatus(status, cause.c_str());
    }
    return Check(bpl_partition_open(store_, kPartition, flags & BPL_CREATE, &partition_));
}

Store::~Store() {
    bpl_partition_close(partition_);
    // All that was acknowledged is durable already, so a failure here only makes the next open recover.
    Check(bpl_store_close(store_)).PermitUncheckedError();
}

IOStatus Store::Stat(const std::string &key, std::optional<uint64_t> *bytes) const {
    ViewHandle view;
    bpl_file_info info;
    bytes->reset();
    RETURN_IF_FAILED(Check(bpl_view_open(partition_, Into(view))));
    bpl_status status = bpl_view_stat_file(view.get(), key.data(), key.size(), &info);
    if (status == BPL_OK) *bytes = info.bytes;
    return Check(status == BPL_NOT_FOUND ? BPL_OK : status);
}

IOStatus Store::List(const std::string &prefix, std::vector<FileAttributes> *files) const {
    ViewHandle view;
    RETURN_IF_FAILED(Check(bpl_view_open(partition_, Into(view))));
    auto add = [](void *list, const void *key, size_t key_len, const bpl_file_info *info) noexcept {
        std::string name(static_cast<const char *>(key), key_len);
        static_cast<std::vector<FileAttributes> *>(list)->push_back({std::move(name), info->bytes});
        return 0;
    };
    files->clear();
    RETURN_IF_FAILED(Check(bpl_view_list_files(view.get(), prefix.data(), prefix.size(), nullptr, 0, add, files)));
    for (FileAttributes &file : *files) file.name.erase(0, prefix.size());
    return IOStatus::OK();
}

IOStatus Store::OpenFile(const std::string &key, FileHandle *file) const {
    ViewHandle view;
    RETURN_IF_FAILED(Check(bpl_view_open(partition_, Into(view))));
    return Check(bpl_file_open(view.get(), key.data(), key.size(), Into(*file)));
}

IOStatus Store::CreateFile(const std::string &key, WriterHandle *writer) const {
    return Check(bpl_file_create(partition_, key.data(), key.size(), nullptr, Into(*writer)));
}

IOStatus Store::ReadWhole(const std::string &key, std::string *contents) const {
    FileHandle file;
    size_t got;
    RETURN_IF_FAILED(OpenFile(key, &file));
    contents->resize(bpl_file_size(file.get()));
    return Check(bpl_file_read(file.get(), 0, contents->data(), contents->size(), &got));
}

IOStatus Store::WriteWhole(const std::string &key, const std::string &contents, uint32_t durability) const {
    WriterHandle writer;
    RETURN_IF_FAILED(CreateFile(key, &writer));
    RETURN_IF_FAILED(Check(bpl_file_append(writer.get(), contents.data(), contents.size())));
    return Commit([&](bpl_txn *txn) { return Check(bpl_txn_publish_file(txn, writer.release())); }, durability);
}

IOStatus Store::Commit(const std::function<IOStatus(bpl_txn *)> &change, uint32_t durability) const {
    TxnHandle txn;
    RETURN_IF_FAILED(Check(bpl_txn_begin(partition_, BPL_WAIT, Into(txn))));
    RETURN_IF_FAILED(change(txn.get()));
    return Check(bpl_txn_commit(txn.release(), durability, nullptr));
}

IOStatus Store::FreeBytes(uint64_t *bytes) const {
    bool has_cold_tier = !address_.cold_dirs.empty();
    RETURN_IF_FAILED(FreeBytesOnDrives(has_cold_tier ? address_.cold_dirs : address_.dirs, bytes));
    if (has_cold_tier || address_.capacity_bytes == 0) return IOStatus::OK();
    bpl_stats stats = BPL_STATS_INIT;
    RETURN_IF_FAILED(Check(bpl_store_stats(store_, &stats)));
    *bytes = std::min(*bytes, address_.capacity_bytes - std::min(address_.capacity_bytes, stats.disk_bytes));
    return IOStatus::OK();
}

}  // namespace bedplate
