/* What a fragment of code in the manual may use without declaring it. See scripts/check-docs. */
#include <bedplate.h>
#include <stdio.h>
#include <string.h>

#ifndef __cplusplus
bpl_pool *pool;
bpl_store *store;
bpl_partition *partition;
bpl_pspace *pspace;
bpl_view *view;
bpl_file *file;
bpl_file_writer *writer;
bpl_queue *queue;
bpl_space space;
bpl_seid seid;
bpl_oid first;
bpl_completion done[32];
char *data, *into, *buffer, tile[64], pixel;
size_t len, got, count;
uint64_t offset, tag;

#elif defined(BEDPLATE_ROCKSDB_H)
#include <rocksdb/cache.h>
#include <rocksdb/options.h>
#include <rocksdb/table.h>
rocksdb::Options options;
rocksdb::BlockBasedTableOptions table_options;

#else
#include <bedplate.hpp>
bpl::Store store;
bpl::Partition partition;
bpl_space space;
bpl_seid seid;
#endif
