// Gives a RocksDB cache its blocks from a pool.

#include <bedplate_rocksdb.h>
#include <rocksdb/utilities/object_registry.h>

#include <new>

#include "address.h"

namespace bedplate {
namespace {

using PoolHandle = std::unique_ptr<bpl_pool, Ender<bpl_pool_close>>;

// A cache frees about as fast as it allocates, and memory that lies idle is not charged to it.
constexpr uint64_t kIdleBytes = 64 << 20;

class PoolAllocator : public MemoryAllocator {
public:
    explicit PoolAllocator(PoolHandle pool) : pool_(std::move(pool)) {}

    const char *Name() const override { return kScheme; }

    void *Allocate(size_t bytes) override {
        // RocksDB never checks for null.
        if (void *memory = bpl_alloc(pool_.get(), bytes)) return memory;
        throw std::bad_alloc();
    }

    void Deallocate(void *memory) override { bpl_free(memory); }
    size_t UsableSize(void *memory, size_t) const override { return bpl_usable_size(memory); }

private:
    const PoolHandle pool_;
};

IOStatus Open(std::unique_ptr<MemoryAllocator> *result) {
    PoolHandle pool;
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.alignment = alignof(std::max_align_t);
    options.budget_bytes = kIdleBytes;
    RETURN_IF_FAILED(Check(bpl_pool_open(&options, Into(pool))));
    *result = std::make_unique<PoolAllocator>(std::move(pool));
    return IOStatus::OK();
}

[[maybe_unused]] const FactoryFunc<MemoryAllocator> registered = ObjectLibrary::Default()->AddFactory<MemoryAllocator>(
    ObjectLibrary::PatternEntry::AsIndividualId(kScheme),
    [](const std::string &, std::unique_ptr<MemoryAllocator> *result, std::string *message) {
        if (IOStatus status = Open(result); !status.ok()) *message = status.ToString();
        return result->get();
    });

}  // namespace

Status NewMemoryAllocator(std::shared_ptr<MemoryAllocator> *result) {
    std::unique_ptr<MemoryAllocator> opened;
    IOStatus status = Open(&opened);
    *result = std::move(opened);
    return status;
}

}  // namespace bedplate
