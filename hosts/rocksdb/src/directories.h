// Ties native directories to their files in the store.
//
// A directory that has stored files holds a marker, BEDPLATE, with a random id. Keys are made from the
// id and not from the path, so renaming the directory is one atomic native step, whoever does it.
//
//     f/ID/NAME    a file
//     d/ID         the directory's record: where it and the store were last seen
//
// The record is durable before the marker, and the marker before any file. They go in the opposite order.
#pragma once

#include "store.h"

namespace bedplate {

inline constexpr char kMarkerName[] = "BEDPLATE";

class Directories {
public:
    explicit Directories(std::shared_ptr<Store> store) : store_(std::move(store)) {}

    // What the keys of the directory's files start with, or "" if it has no marker. Refuses a
    // directory of another store, and a copy, which would delete files that its original needs.
    IOStatus Find(const std::string &dir, std::string *prefix) const;
    // As Find, but gives the directory a marker if it has none.
    IOStatus Claim(const std::string &dir, std::string *prefix) const;
    // Takes the marker away, so that the directory can be removed. Fails if it has stored files.
    IOStatus Release(const std::string &dir) const;
    IOStatus ForgetRemoved(const std::string &path, std::vector<std::string> *forgotten) const;

private:
    struct Record {
        std::string dir, store_location;
    };

    IOStatus ReadRecord(const std::string &id, Record *record) const;
    IOStatus WriteRecord(const std::string &id, const std::string &canonical_dir) const;
    // Deletes a directory's record, and any files.
    IOStatus Forget(const std::string &id) const;

    const std::shared_ptr<Store> store_;
};

}  // namespace bedplate
