// Open files, and files that are being written. Part of <bedplate.hpp>.
#pragma once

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
};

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
