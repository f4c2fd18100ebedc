// A stored file that RocksDB is reading.
#pragma once

#include "store.h"

namespace bedplate {

IOStatus NewStoredSequentialFile(std::shared_ptr<Store> store, const std::string &key,
                                 std::unique_ptr<FSSequentialFile> *result);
IOStatus NewStoredRandomAccessFile(std::shared_ptr<Store> store, const std::string &key,
                                   std::unique_ptr<FSRandomAccessFile> *result);

}  // namespace bedplate
