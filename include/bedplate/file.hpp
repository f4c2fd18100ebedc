// Open files, and files that are being written. Part of <bedplate.hpp>.
#pragma once

#include <iterator>
#include <optional>

#include "arguments.hpp"
#include "owner.hpp"

namespace bpl {

using FileOptions = Sized<bpl_file_options>;

/// One generation of a file, for any number of threads.
class File : public detail::Child<bpl_file, bpl_file_close> {
public:
    using Owner::Owner;

    uint64_t size() const noexcept { return bpl_file_size(handle()); }
    /// Gives how many bytes were read: fewer than `len` only at the file's end.
    size_t read(uint64_t offset, void *into, size_t len) const {
        return detail::result<bpl_file_read, size_t>(handle(), offset, into, len);
    }
    /// A read for `read_many`. It does not keep the file open.
    bpl_file_range range(uint64_t offset, void *into, size_t len) const & noexcept {
        return {handle(), offset, into, len, 0, BPL_OK};
    }
    void range(uint64_t, void *, size_t) const && = delete;

    /// Where these bytes lie on the drives, in the file's order. Empty for a file that lives in the log.
    std::vector<bpl_file_extent> plan(uint64_t offset = 0, uint64_t len = UINT64_MAX) const {
        std::vector<bpl_file_extent> all;
        bpl_file_extent some[64];
        for (size_t count = std::size(some); count == std::size(some);) {
            count = detail::result<bpl_file_plan, size_t>(handle(), offset, len, some, std::size(some));
            for (size_t i = 0; i < count; i++) all.push_back(some[i]), offset += some[i].len, len -= some[i].len;
        }
        return all;
    }
    /// Its name in each drive's directory, unless it lives in the log.
    std::optional<std::string> name() const {
        char text[BPL_FILE_NAME_BYTES];
        if (!detail::unless(BPL_NOT_FOUND, bpl_file_name(handle(), text))) return std::nullopt;
        return text;
    }
};

/// Does the reads at once, and sets each one's `got` and `status`. Then it throws the first failure.
inline void read_many(bpl_file_range *ranges, size_t count) { check(bpl_file_read_many(ranges, count)); }

/// A file that nobody can see yet. It is discarded unless it is published.
class FileWriter : public detail::Child<bpl_file_writer, bpl_file_discard> {
public:
    using Owner::Owner;

    void append(std::string_view bytes) { check(bpl_file_append(handle(), bytes.data(), bytes.size())); }
    void finish() { check(bpl_file_finish(handle())); }
    /// In a durable commit of its own. A thread with a transaction open there uses `Txn::publish`.
    void publish() { detail::check_ended(bpl_file_publish(release())); }
};

}  // namespace bpl
