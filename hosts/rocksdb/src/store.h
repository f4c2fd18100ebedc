// The process's one opening of a store, and the files in its partition for RocksDB.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "address.h"

namespace bedplate {

// The keys of the files that are being written, each with the one writer that may still publish it.
class Unfinished {
public:
    void Begin(const std::string &key, const void *writer);
    // False if the key has been deleted or given to another file since.
    bool End(const std::string &key, const void *writer);
    void Orphan(const std::string &key);
    bool Has(const std::string &key);

private:
    std::mutex mutex_;
    std::map<std::string, const void *> writers_;
};

class Store {
public:
    // Shares the store if this process has it open already.
    static IOStatus Open(const Address &address, std::shared_ptr<Store> *result);
    ~Store();

    bpl_store *handle() const { return store_; }
    bool is_read_only() const { return address_.is_read_only; }
    // The same for any order and spelling of its directories.
    const std::string &location() const { return location_; }
    Unfinished &unfinished() { return unfinished_; }

    // `bytes` is left empty where there is no such file.
    IOStatus Stat(const std::string &key, std::optional<uint64_t> *bytes) const;
    // Each name is a key without the prefix.
    IOStatus List(const std::string &prefix, std::vector<FileAttributes> *files) const;
    IOStatus OpenFile(const std::string &key, FileHandle *file) const;
    IOStatus CreateFile(const std::string &key, WriterHandle *writer) const;
    IOStatus ReadWhole(const std::string &key, std::string *contents) const;
    IOStatus WriteWhole(const std::string &key, const std::string &contents, uint32_t durability) const;
    // One transaction, which is committed if `change` succeeds.
    IOStatus Commit(const std::function<IOStatus(bpl_txn *)> &change, uint32_t durability = BPL_DURABLE) const;
    // How much more can be written.
    IOStatus FreeBytes(uint64_t *bytes) const;

private:
    Store(Address address, std::string location) : address_(std::move(address)), location_(std::move(location)) {}
    IOStatus Start();

    const Address address_;
    const std::string location_;
    bpl_store *store_ = nullptr;
    bpl_partition *partition_ = nullptr;
    Unfinished unfinished_;
};

}  // namespace bedplate
