// Stores and their partitions, from which the other owners come. Part of <bedplate.hpp>.
#pragma once

#include "observer.hpp"
#include "pspace.hpp"
#include "queue.hpp"
#include "sut.hpp"
#include "txn.hpp"

namespace bpl {

using StoreOptions = Sized<bpl_store_options>;

/// A named part of a store, with one writer at a time, for any number of threads.
class Partition : public detail::Child<bpl_partition, bpl_partition_close> {
public:
    using Owner::Owner;

    /// Throws `BPL_BUSY` if the last writer has not ended in time. It waits for this thread's own too, so
    /// end a transaction before assigning the next one to its variable.
    [[nodiscard]] Txn begin(uint32_t timeout_ms = BPL_WAIT) const {
        return Txn(detail::result<bpl_txn_begin, bpl_txn *>(handle(), timeout_ms));
    }
    [[nodiscard]] View view() const { return View(detail::result<bpl_view_open, bpl_view *>(handle())); }
    [[nodiscard]] FileWriter create_file(std::string_view key, const bpl_file_options &options = FileOptions()) const {
        return FileWriter(detail::result<bpl_file_create, bpl_file_writer *>(handle(), key.data(), key.size(), &options));
    }

    PSpace open_pspace(std::string_view name, uint32_t flags = 0,
                       const bpl_pspace_options &options = PSpaceOptions()) const {
        return PSpace(
            detail::result<bpl_pspace_open, bpl_pspace *>(handle(), detail::terminated(name).c_str(), flags, &options));
    }
    std::vector<std::string> pspaces() const { return detail::names<bpl_partition_list_pspaces>(handle()); }
    void drop_pspace(std::string_view name) const {
        check(bpl_partition_drop_pspace(handle(), detail::terminated(name).c_str()));
    }

    void place(bpl_space space, bpl_seid first, bpl_seid end, uint32_t placement) const {
        check(bpl_partition_place(handle(), space, first, end, placement));
    }
};

/// Objects and files on a set of drives, for any number of threads. It closes once it and every
/// owner that came from it have gone. Only `close()` can report that the last sync failed.
class Store : public detail::Parent<bpl_store, bpl_store_close> {
public:
    using Parent::Parent;

    /// `dirs` has one directory for each drive.
    static Store open(const std::vector<std::string> &dirs, uint32_t flags = 0,
                      const bpl_store_options &options = StoreOptions()) {
        return Store(
            detail::result<bpl_store_open, bpl_store *>(detail::pointers(dirs).data(), dirs.size(), flags, &options));
    }

    Partition open_partition(std::string_view name, uint32_t flags = 0) const {
        return Partition(
            detail::result<bpl_partition_open, bpl_partition *>(handle(), detail::terminated(name).c_str(), flags));
    }
    std::vector<std::string> partitions() const { return detail::names<bpl_store_list_partitions>(handle()); }
    void drop_partition(std::string_view name) const {
        check(bpl_store_drop_partition(handle(), detail::terminated(name).c_str()));
    }

    [[nodiscard]] Queue queue(uint32_t depth) const {
        return Queue(detail::result<bpl_queue_open, bpl_queue *>(handle(), depth));
    }
    /// A read-only handle on the store's segment table.
    [[nodiscard]] Sut sut() const { return Sut(detail::result<bpl_store_sut, bpl_sut *>(handle())); }

    void sync() const { check(bpl_store_sync(handle())); }
    uint64_t durable_sequence() const noexcept { return bpl_store_durable_sequence(handle()); }
    void wait_durable(uint64_t sequence) const { check(bpl_store_wait_durable(handle(), sequence)); }
    /// True if work is still waiting.
    bool maintain(uint32_t budget_us) const { return detail::result<bpl_store_maintain, uint32_t>(handle(), budget_us); }
    void checkpoint() const { check(bpl_store_checkpoint(handle())); }
    void compact() const { check(bpl_store_compact(handle())); }

    bpl_stats stats() const { return detail::filled<bpl_store_stats, bpl_stats>(handle()); }
    bpl_tier_stats tier_stats() const { return detail::filled<bpl_store_tier_stats, bpl_tier_stats>(handle()); }
    bpl_uuid site() const { return detail::result<bpl_store_site, bpl_uuid>(handle()); }
    bpl_uuid take_new_site() const { return detail::result<bpl_store_take_new_site, bpl_uuid>(handle()); }

    /// `bpl_store_check`: throws `BPL_CORRUPT` unless every byte is sound, once the observer has heard of all damage.
    bpl_totals verify(const Observer &observer = {}) const { return detail::observed<bpl_store_check>(observer, handle()); }
    bpl_totals backup(const std::vector<std::string> &to_dirs, const bpl_store_options &to_options = StoreOptions(),
                      const Observer &observer = {}) const {
        return detail::observed<bpl_store_backup>(observer, handle(), detail::pointers(to_dirs).data(), to_dirs.size(),
                                                  &to_options);
    }
    bpl_totals export_to(std::string_view path, const Observer &observer = {}) const {
        return detail::observed<bpl_store_export>(observer, handle(), detail::terminated(path).c_str());
    }
    /// Makes a new store in `to_dirs` from an export, and leaves it closed.
    static bpl_totals import_from(std::string_view path, const std::vector<std::string> &to_dirs,
                                  const bpl_store_options &to_options = StoreOptions(), const Observer &observer = {}) {
        return detail::observed<bpl_store_import>(observer, detail::terminated(path).c_str(),
                                                  detail::pointers(to_dirs).data(), to_dirs.size(), &to_options);
    }
    /// Damage does not throw: it goes to the observer, and is counted in the result's `damaged`.
    [[nodiscard]] static bpl_totals salvage(const std::vector<std::string> &dirs, const std::vector<std::string> &to_dirs,
                                            const bpl_store_options &options = StoreOptions(),
                                            const bpl_store_options &to_options = StoreOptions(),
                                            const Observer &observer = {}) {
        return detail::observed<bpl_store_salvage>(observer, detail::pointers(dirs).data(), dirs.size(), &options,
                                                   detail::pointers(to_dirs).data(), to_dirs.size(), &to_options);
    }
};

}  // namespace bpl
