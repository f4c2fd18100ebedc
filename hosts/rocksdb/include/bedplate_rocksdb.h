// RocksDB on Bedplate, for C++17 programs. Link -lbedplate_rocksdb -lbedplate -lrocksdb.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Loading the library also registers the file system "bedplate://..." and the allocator "bedplate"
// for RocksDB's CreateFromString calls. It works only with the RocksDB that it was built against.
#ifndef BEDPLATE_ROCKSDB_H
#define BEDPLATE_ROCKSDB_H

#include <bedplate.h>
#include <rocksdb/file_system.h>
#include <rocksdb/memory_allocator.h>

#include <memory>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace bedplate {

// A file system that keeps SST and blob files in the store at `uri`, and all else where it was:
//
//     bedplate://DIR[,DIR...][?NAME=VALUE[&NAME=VALUE...]]
//
// The store is made on first use. File systems with the same directories share it, and it closes with
// the last of them and of their files. Any number of threads and databases may use one at once.
ROCKSDB_NAMESPACE::Status NewFileSystem(const std::string &uri,
                                        std::shared_ptr<ROCKSDB_NAMESPACE::FileSystem> *result);

// Lends the store under a file system, for as long as that lives: for bpl_store_stats, or for
// partitions of your own. Null if the file system is not Bedplate's, nor wraps one that is.
bpl_store *StoreOf(const ROCKSDB_NAMESPACE::FileSystem &file_system);

// Deletes the stored files of directories that were removed behind the file system's back, as by
// `rm -r`: those last seen at or below `path` that are no longer there. Adds each to `forgotten`.
// A directory that was moved, and has not been used since, looks the same and loses its files too.
ROCKSDB_NAMESPACE::Status ForgetRemovedDirectories(const ROCKSDB_NAMESPACE::FileSystem &file_system,
                                                   const std::string &path, std::vector<std::string> *forgotten);

// An allocator for a cache's `memory_allocator`, on a pool of its own. Like `new`, it throws
// std::bad_alloc when memory runs out.
ROCKSDB_NAMESPACE::Status NewMemoryAllocator(std::shared_ptr<ROCKSDB_NAMESPACE::MemoryAllocator> *result);

}  // namespace bedplate
#pragma GCC visibility pop

#endif
