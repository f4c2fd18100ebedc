// A stored file that RocksDB is reading.
#pragma once

#include "async_reads.h"

namespace bedplate {

IOStatus NewStoredSequentialFile(std::shared_ptr<Store> store, const std::string &key,
                                 std::unique_ptr<FSSequentialFile> *result);
IOStatus NewStoredRandomAccessFile(std::shared_ptr<AsyncReads> reads, const std::string &key, bool is_blob,
                                   std::unique_ptr<FSRandomAccessFile> *result);

// Has a native file answer ReadAsync at once. So it works where the native file system has no
// asynchronous reads, and every handle that comes to Poll is one of ours.
std::unique_ptr<FSRandomAccessFile> WithoutAsyncReads(std::unique_ptr<FSRandomAccessFile> native);

}  // namespace bedplate
