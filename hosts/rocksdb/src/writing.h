// A stored file that RocksDB is writing.
#pragma once

#include "store.h"

namespace bedplate {

// The key names an empty file at once, so that RocksDB can list and delete it. The first Sync or
// Close ends the file, and durably gives the key all its bytes.
IOStatus NewStoredWritableFile(std::shared_ptr<Store> store, const std::string &key, const std::string &path,
                               const FileOptions &options, std::unique_ptr<FSWritableFile> *result);

}  // namespace bedplate
