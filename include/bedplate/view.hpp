// Reading, through a view or a transaction. Part of <bedplate.hpp>.
#pragma once

#include "file.hpp"
#include "ranges.hpp"

namespace bpl {

/// The reads that `View` and `Txn` share.
template <class Self>
class Reads {
public:
    uint64_t sequence() const noexcept { return bpl_view_sequence(raw()); }
    void set_scanning(bool scanning) { check(bpl_view_set_scanning(raw(), scanning)); }

    std::optional<bpl_space> find_space(std::string_view name) const {
        bpl_space space;
        if (!found(bpl_view_find_space(raw(), detail::terminated(name).c_str(), &space))) return std::nullopt;
        return space;
    }
    std::optional<bpl_space> find_pspace(std::string_view name, uint32_t index = 0) const {
        bpl_space space;
        if (!found(bpl_view_find_pspace(raw(), detail::terminated(name).c_str(), index, &space))) return std::nullopt;
        return space;
    }
    std::vector<std::pair<std::string, bpl_space>> spaces() const {
        std::vector<std::pair<std::string, bpl_space>> all;
        detail::visit_each<const char *, bpl_space>(
            [&](auto callback, void *context) { return bpl_view_list_spaces(raw(), callback, context); },
            [&](const char *name, bpl_space space) { return all.emplace_back(name, space), true; });
        return all;
    }
    bpl_seid next_seid(bpl_space space) const { return detail::result<bpl_view_next_seid, bpl_seid>(raw(), space); }

    /// A copy of the object, for the caller to keep.
    std::optional<std::string> get(bpl_space space, bpl_seid seid) const {
        std::optional<size_t> len = size(space, seid);
        if (!len) return std::nullopt;
        std::string copy(*len, '\0');
        read(space, seid, 0, copy.data(), *len);
        return copy;
    }
    /// `bpl_view_get`, the fastest read: the bytes are lent until the next `borrow` or this owner's end.
    std::optional<std::string_view> borrow(bpl_space space, bpl_seid seid) const & {
        bpl_slice slice;
        if (!found(bpl_view_get(raw(), space, seid, &slice))) return std::nullopt;
        return detail::bytes(slice);
    }
    /// The bytes are lent until `unpin_all` or this owner's end.
    std::optional<std::string_view> pin(bpl_space space, bpl_seid seid) const & {
        bpl_slice slice;
        if (!found(bpl_view_pin(raw(), space, seid, &slice))) return std::nullopt;
        return detail::bytes(slice);
    }
    /// `bpl_view_get_many`: pins `count` objects, reading them together. A missing one has NULL `data`.
    void pin(bpl_space space, const bpl_seid *seids, size_t count, bpl_slice *out) const & {
        check(bpl_view_get_many(raw(), space, seids, count, out));
    }
    void unpin_all() noexcept { bpl_view_unpin_all(raw()); }
    void prefetch(bpl_space space, const bpl_seid *seids, size_t count) const {
        check(bpl_view_prefetch(raw(), space, seids, count));
    }
    /// Gives how many bytes were read. A missing object throws.
    size_t read(bpl_space space, bpl_seid seid, uint64_t offset, void *into, size_t len) const {
        return detail::result<bpl_view_read, size_t>(raw(), space, seid, offset, into, len);
    }
    std::optional<size_t> size(bpl_space space, bpl_seid seid) const {
        size_t len;
        if (!found(bpl_view_size(raw(), space, seid, &len))) return std::nullopt;
        return len;
    }

    /// The Seids that have objects, in order, from the index alone.
    auto seids(bpl_space space, bpl_seid from = 0) const & { return Range(detail::SeidCursor<Self>(self(), space, from)); }
    /// Each `Object` in order, read ahead from the disk.
    auto objects(bpl_space space, bpl_seid from = 0) const & {
        return Range(detail::ObjectCursor<Self>(self(), space, from));
    }
    /// Each `FileEntry` whose key starts with `prefix` and is not below `from`, in byte order.
    auto files(std::string_view prefix = {}, std::string_view from = {}) const & {
        return Range(detail::FileCursor<Self>(self(), prefix, from));
    }

    std::optional<bpl_file_info> stat_file(std::string_view key) const {
        bpl_file_info info;
        if (!found(bpl_view_stat_file(raw(), key.data(), key.size(), &info))) return std::nullopt;
        return info;
    }
    /// The file may outlive this owner.
    std::optional<File> open_file(std::string_view key) const {
        bpl_file *file;
        if (!found(bpl_file_open(raw(), key.data(), key.size(), &file))) return std::nullopt;
        return File(file);
    }

    // What these give would outlive a temporary view.
    void borrow(bpl_space, bpl_seid) const && = delete;
    void pin(bpl_space, bpl_seid) const && = delete;
    void pin(bpl_space, const bpl_seid *, size_t, bpl_slice *) const && = delete;
    void seids(bpl_space, bpl_seid = 0) const && = delete;
    void objects(bpl_space, bpl_seid = 0) const && = delete;
    void files(std::string_view = {}, std::string_view = {}) const && = delete;

private:
    const Self &self() const noexcept { return static_cast<const Self &>(*this); }
    bpl_view *raw() const noexcept { return self().view_handle(); }
    static bool found(bpl_status status) { return detail::unless(BPL_NOT_FOUND, status); }
};

/// A partition as of one moment, for one thread at a time.
class View : public detail::Child<bpl_view, bpl_view_close>, public Reads<View> {
public:
    using Owner::Owner;

    bpl_view *view_handle() const noexcept { return handle(); }
};

}  // namespace bpl
