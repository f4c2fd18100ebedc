// A partition's writer. Part of <bedplate.hpp>.
#pragma once

#include <functional>

#include "view.hpp"

namespace bpl {

/// A transaction, which reads its own writes as a `View` would. It aborts unless it is committed.
class Txn : public detail::Child<bpl_txn, bpl_txn_abort>, public Reads<Txn> {
public:
    using Owner::Owner;

    bpl_view *view_handle() const noexcept { return bpl_txn_view(handle()); }

    bpl_space open_space(std::string_view name, uint32_t flags = 0) {
        return detail::result<bpl_txn_open_space, bpl_space>(handle(), detail::terminated(name).c_str(), flags);
    }
    void drop_space(bpl_space space) { check(bpl_txn_drop_space(handle(), space)); }
    /// Gives the first of `count` consecutive Seids.
    bpl_seid allocate(bpl_space space, uint32_t count = 1) {
        return detail::result<bpl_txn_allocate, bpl_seid>(handle(), space, count);
    }
    void reserve_before(bpl_space space, bpl_seid frontier) { check(bpl_txn_reserve_before(handle(), space, frontier)); }

    void put(bpl_space space, bpl_seid seid, std::string_view bytes) {
        check(bpl_txn_put(handle(), space, seid, bytes.data(), bytes.size()));
    }
    /// Allocates a Seid, puts the object there, and gives the Seid.
    bpl_seid insert(bpl_space space, std::string_view bytes) {
        bpl_seid seid = allocate(space);
        return put(space, seid, bytes), seid;
    }
    /// `fill(char *)` writes `len` zeroed bytes, and must not use the transaction. If it throws, the
    /// transaction aborts, so half an object cannot be committed.
    template <class Fill>
    void put_in_place(bpl_space space, bpl_seid seid, size_t len, Fill &&fill) {
        void *bytes = detail::result<bpl_txn_put_in_place, void *>(handle(), space, seid, len);
        try {
            fill(static_cast<char *>(bytes));
        } catch (...) {
            abort();
            throw;
        }
    }
    void erase(bpl_space space, bpl_seid seid) { check(bpl_txn_delete(handle(), space, seid)); }
    /// From `first` up to but not including `end`. Gives how many objects there were.
    uint64_t erase(bpl_space space, bpl_seid first, bpl_seid end) {
        return detail::result<bpl_txn_delete_range, uint64_t>(handle(), space, first, end);
    }

    /// As `View::files`, but up to `most` are listed at once, so a loop does not meet the files that it renames.
    std::vector<FileEntry> files(std::string_view prefix = {}, std::string_view from = {}, size_t most = SIZE_MAX) const {
        std::vector<FileEntry> some;
        auto range = Reads::files(prefix, from);
        for (auto entry = range.begin(); entry != range.end() && some.size() < most; ++entry) some.push_back(*entry);
        return some;
    }
    void publish(FileWriter writer) { detail::check_ended(bpl_txn_publish_file(handle(), writer.release())); }
    void erase_file(std::string_view key) { check(bpl_txn_delete_file(handle(), key.data(), key.size())); }
    void rename_file(std::string_view from, std::string_view to) {
        check(bpl_txn_rename_file(handle(), from.data(), from.size(), to.data(), to.size()));
    }
    void link_file(std::string_view from, std::string_view to) {
        check(bpl_txn_link_file(handle(), from.data(), from.size(), to.data(), to.size()));
    }

    /// Ends the transaction, even if it throws, and gives its sequence number.
    uint64_t commit(uint32_t flags = BPL_DURABLE) {
        uint64_t sequence;
        detail::check_ended(bpl_txn_commit(release(), flags, &sequence));
        return sequence;
    }
    void abort() noexcept { reset(); }
};

/// Commits transactions of several partitions of one store: all of them, or none.
inline uint64_t commit_many(const std::vector<std::reference_wrapper<Txn>> &txns, uint32_t flags = BPL_DURABLE) {
    std::vector<bpl_txn *> handles;
    handles.reserve(txns.size());
    for (Txn &txn : txns) handles.push_back(txn.release());
    uint64_t sequence;
    detail::check_ended(bpl_txn_commit_many(handles.data(), handles.size(), flags, &sequence));
    return sequence;
}

}  // namespace bpl
