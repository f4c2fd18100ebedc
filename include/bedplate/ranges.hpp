// Walks Seids, objects and files a batch at a time, in constant memory. Part of <bedplate.hpp>.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>

#include "arguments.hpp"

namespace bpl {

class Txn;

/// One step of `objects`. The bytes are a copy that lasts until the next step, whatever the view does.
struct Object {
    bpl_seid seid;
    std::string_view bytes;
};

/// One step of `files`.
struct FileEntry {
    std::string key;
    bpl_file_info info;
};

/// A single pass, for a range-for or an algorithm that takes input iterators.
template <class Cursor>
class Range {
public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = typename Cursor::Item;
        using difference_type = std::ptrdiff_t;
        using pointer = const value_type *;
        using reference = const value_type &;

        explicit iterator(Cursor *cursor = nullptr) : cursor_(cursor), item_(cursor ? cursor->next() : nullptr) {}
        reference operator*() const noexcept { return *item_; }
        pointer operator->() const noexcept { return item_; }
        iterator &operator++() { return item_ = cursor_->next(), *this; }
        void operator++(int) { ++*this; }
        bool operator==(const iterator &other) const noexcept { return item_ == other.item_; }
        bool operator!=(const iterator &other) const noexcept { return item_ != other.item_; }

    private:
        Cursor *cursor_;
        pointer item_;
    };

    explicit Range(Cursor cursor) : cursor_(std::move(cursor)) {}
    iterator begin() & { return iterator(&cursor_); }
    iterator end() const { return iterator(); }

private:
    Cursor cursor_;
};

// A cursor's `next` gives NULL at the end. It asks its reader for the handle each time, so a loop
// that outlasts its transaction throws.
namespace detail {

template <class Reader, bool prefetches = false>
class SeidCursor {
public:
    using Item = bpl_seid;
    SeidCursor(const Reader &reader, bpl_space space, bpl_seid from) : reader_(&reader), space_(space), from_(from) {}

    // A loop may write to its transaction. It must not meet what it has deleted, nor run on into what it inserts.
    const bpl_seid *next() {
        if constexpr (!std::is_same_v<Reader, Txn>) return next_listed();
        if (!end_) end_ = result<bpl_view_next_seid, bpl_seid>(view(), space_);
        for (const bpl_seid *seid; (seid = next_listed()) && *seid < *end_;) {
            size_t len;
            if (unless(BPL_NOT_FOUND, bpl_view_size(view(), space_, *seid, &len))) return seid;
        }
        return nullptr;
    }

protected:
    bpl_view *view() const noexcept { return reader_->view_handle(); }
    bpl_space space() const noexcept { return space_; }

private:
    const bpl_seid *next_listed() {
        if (taken_ == count_) {
            if (is_last_) return nullptr;
            count_ = result<bpl_view_list, size_t>(view(), space_, from_, seids_.data(), seids_.size());
            taken_ = 0, is_last_ = count_ < seids_.size();
            if (count_ == 0) return nullptr;
            from_ = seids_[count_ - 1] + 1;
            // Only a hint: damage is reported by the read that meets it.
            if constexpr (prefetches) {
                [[maybe_unused]] bpl_status hinted = bpl_view_prefetch(view(), space_, seids_.data(), count_);
            }
        }
        return &seids_[taken_++];
    }

    const Reader *reader_;
    bpl_space space_;
    bpl_seid from_;
    std::optional<bpl_seid> end_;
    std::array<bpl_seid, prefetches ? 64 : 256> seids_{};
    size_t count_ = 0, taken_ = 0;
    bool is_last_ = false;
};

template <class Reader>
class ObjectCursor : SeidCursor<Reader, true> {
public:
    using Item = Object;
    using SeidCursor<Reader, true>::SeidCursor;

    const Object *next() {
        const bpl_seid *seid = SeidCursor<Reader, true>::next();
        if (!seid) return nullptr;
        size_t got = read(*seid);
        if (got == buffer_.size()) {
            buffer_.assign(result<bpl_view_size, size_t>(this->view(), this->space(), *seid) + 1, '\0');
            got = read(*seid);
        }
        object_ = {*seid, {buffer_.data(), got}};
        return &object_;
    }

private:
    size_t read(bpl_seid seid) {
        return result<bpl_view_read, size_t>(this->view(), this->space(), seid, uint64_t{0}, buffer_.data(), buffer_.size());
    }

    std::vector<char> buffer_;
    Object object_{};
};

template <class Reader>
class FileCursor {
public:
    using Item = FileEntry;
    FileCursor(const Reader &reader, std::string_view prefix, std::string_view from)
        : reader_(&reader), prefix_(prefix), from_(from) {}

    const FileEntry *next() {
        if (taken_ == entries_.size() && from_) list();
        return taken_ < entries_.size() ? &entries_[taken_++] : nullptr;
    }

private:
    void list() {
        std::string from = *std::exchange(from_, std::nullopt);
        entries_.clear(), taken_ = 0;
        visit_each<const void *, size_t, const bpl_file_info *>(
            [&](auto callback, void *context) {
                return bpl_view_list_files(reader_->view_handle(), prefix_.data(), prefix_.size(), from.data(),
                                           from.size(), callback, context);
            },
            [&](const void *data, size_t len, const bpl_file_info *info) {
                std::string key(bytes({data, len}));
                if (entries_.size() == 256) return from_ = std::move(key), false;
                return entries_.push_back({std::move(key), *info}), true;
            });
    }

    const Reader *reader_;
    std::string prefix_;
    std::optional<std::string> from_;
    std::vector<FileEntry> entries_;
    size_t taken_ = 0;
};

}  // namespace detail
}  // namespace bpl
