// PSpaces, their transactions and their working sets. Part of <bedplate.hpp>.
#pragma once

#include <optional>

#include "arguments.hpp"
#include "owner.hpp"

namespace bpl {

using PSpaceOptions = Sized<bpl_pspace_options>;

/// Turns the OIDs of a sender's working set into this site's. `PTxn::map_spaces` makes one.
class WorkingSetMap {
public:
    explicit WorkingSetMap(std::vector<uint32_t> table) noexcept : table_(std::move(table)) {}

    bpl_oid translate(bpl_oid oid) const {
        return detail::result<bpl_oid_translate, bpl_oid>(table_.data(), table_.size(), oid);
    }

private:
    std::vector<uint32_t> table_;
};

/// A PSpace's one transaction. It aborts unless it is committed.
class PTxn : public detail::Child<bpl_ptxn, bpl_ptxn_abort> {
public:
    using Owner::Owner;

    /// Gives the first of `count` consecutive OIDs.
    bpl_oid allocate(uint32_t count = 1) { return detail::result<bpl_ptxn_allocate, bpl_oid>(handle(), count); }
    bpl_oid allocate_in(uint32_t index, uint32_t count = 1) {
        return detail::result<bpl_ptxn_allocate_in, bpl_oid>(handle(), index, count);
    }
    void put(bpl_oid oid, std::string_view bytes) { check(bpl_ptxn_put(handle(), oid, bytes.data(), bytes.size())); }
    /// Allocates an OID, puts the object there, and gives the OID.
    bpl_oid insert(std::string_view bytes) {
        bpl_oid oid = allocate();
        return put(oid, bytes), oid;
    }
    void update(bpl_oid oid, uint64_t offset, std::string_view bytes) {
        check(bpl_ptxn_update(handle(), oid, offset, bytes.data(), bytes.size()));
    }
    void erase(bpl_oid oid) { check(bpl_ptxn_delete(handle(), oid)); }

    /// `bpl_ptxn_get`: the bytes are lent until the next `borrow` or the transaction's end.
    std::optional<std::string_view> borrow(bpl_oid oid) const & {
        bpl_slice slice;
        if (!detail::unless(BPL_NOT_FOUND, bpl_ptxn_get(handle(), oid, &slice))) return std::nullopt;
        return detail::bytes(slice);
    }
    void borrow(bpl_oid) const && = delete;
    /// A copy of the object, for the caller to keep.
    std::optional<std::string> get(bpl_oid oid) const {
        std::string copy(256, '\0');
        size_t len;
        if (!detail::unless(BPL_NOT_FOUND, bpl_ptxn_read(handle(), oid, 0, copy.data(), copy.size(), &len))) return {};
        while (len == copy.size()) {
            copy.resize(2 * len);
            len += read(oid, len, copy.data() + len, len);
        }
        copy.resize(len);
        return copy;
    }
    /// Gives how many bytes were read. A missing object throws.
    size_t read(bpl_oid oid, uint64_t offset, void *into, size_t len) const {
        return detail::result<bpl_ptxn_read, size_t>(handle(), oid, offset, into, len);
    }

    /// The Spaces of the working set, by index.
    std::vector<bpl_space_info> working_set() const {
        std::vector<bpl_space_info> all;
        do all.push_back(detail::result<bpl_ptxn_space, bpl_space_info>(handle(), static_cast<uint32_t>(all.size())));
        while (all.size() < bpl_ptxn_space_count(handle()));
        return all;
    }
    /// `uuids` are the sender's Spaces in its order. The map outlasts the transaction only if that commits.
    WorkingSetMap map_spaces(const std::vector<bpl_uuid> &uuids) {
        std::vector<uint32_t> table(uuids.size());
        check(bpl_ptxn_map_spaces(handle(), uuids.data(), uuids.size(), table.data()));
        return WorkingSetMap(std::move(table));
    }
    void apply_creation(bpl_oid first, uint32_t count = 1) { check(bpl_ptxn_apply_creation(handle(), first, count)); }

    /// Ends the transaction, even if it throws.
    void commit(uint32_t flags = BPL_DURABLE) { detail::check_ended(bpl_ptxn_commit(release(), flags)); }
    void abort() noexcept { reset(); }
};

/// Objects whose transactions run in memory. It syncs as it closes: `close()` throws if that fails.
class PSpace : public detail::Parent<bpl_pspace, bpl_pspace_close> {
public:
    using Parent::Parent;

    [[nodiscard]] PTxn begin(uint32_t timeout_ms = BPL_WAIT) const {
        return PTxn(detail::result<bpl_ptxn_begin, bpl_ptxn *>(handle(), timeout_ms));
    }
    void flush() const { check(bpl_pspace_flush(handle())); }
    void sync() const { check(bpl_pspace_sync(handle())); }
    /// Call this before `oid` goes to another site. Gives its Space's UUID.
    bpl_uuid export_oid(bpl_oid oid) const { return detail::result<bpl_pspace_export, bpl_uuid>(handle(), oid); }
};

}  // namespace bpl
