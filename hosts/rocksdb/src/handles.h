// Bedplate's handles and statuses, in the forms that C++ and RocksDB expect.
#pragma once

#include <bedplate.h>
#include <rocksdb/file_system.h>

#include <memory>
#include <string>

namespace bedplate {

using namespace ROCKSDB_NAMESPACE;

#define RETURN_IF_FAILED(call) \
    do { \
        if (IOStatus failure = (call); !failure.ok()) return failure; \
    } while (false)

template <auto end>
struct Ender {
    template <typename Raw>
    void operator()(Raw *raw) const { end(raw); }
};

using FileHandle = std::unique_ptr<bpl_file, Ender<bpl_file_close>>;
using WriterHandle = std::unique_ptr<bpl_file_writer, Ender<bpl_file_discard>>;
using ViewHandle = std::unique_ptr<bpl_view, Ender<bpl_view_close>>;
using TxnHandle = std::unique_ptr<bpl_txn, Ender<bpl_txn_abort>>;

// Stands for the last argument of a call that makes a handle. `owner` has it once the statement ends.
template <typename Handle>
class Into {
public:
    explicit Into(Handle &owner) : owner_(owner) {}
    ~Into() { owner_.reset(raw_); }
    operator typename Handle::pointer *() { return &raw_; }

private:
    Handle &owner_;
    typename Handle::pointer raw_ = nullptr;
};

// RocksDB acts on the kind: it waits for room after NoSpace, and stops writing after Corruption.
inline IOStatus ToStatus(bpl_status status, const char *cause) {
    switch (status) {
    case BPL_OK: return IOStatus::OK();
    case BPL_NOT_FOUND: return IOStatus::PathNotFound("Bedplate", cause);
    case BPL_CORRUPT: return IOStatus::Corruption("Bedplate", cause);
    case BPL_NO_SPACE: {
        IOStatus full = IOStatus::NoSpace("Bedplate", cause);
        full.SetRetryable(true);
        return full;
    }
    default: return IOStatus::IOError(std::string("Bedplate: ") + bpl_status_name(status), cause);
    }
}

// The outcome of the call that this thread has just made.
inline IOStatus Check(bpl_status status) {
    return status == BPL_OK ? IOStatus::OK() : ToStatus(status, bpl_last_error());
}

}  // namespace bedplate
