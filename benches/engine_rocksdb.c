/* RocksDB with no compression, hashed data blocks, a clock cache and pinned reads. Lazy commits stay
 * in the log's buffer, as Bedplate's do. Durable ones go to recycled log files. */
#include <rocksdb/c.h>

#include "engine.h"

static __thread char *error;
#define REQUIRE_ROCKSDB(call) do { call; REQUIRE(!error, error); } while (0)

static rocksdb_t *db;
static rocksdb_writeoptions_t *commit_options;

struct session {
    rocksdb_writebatch_t *batch;
    rocksdb_readoptions_t *read_options;
    const rocksdb_snapshot_t *snapshot;
    rocksdb_pinnable_handle_t *pinned;
};

static uint64_t memory = MEMORY_BYTES;

void engine_limit(uint64_t memory_bytes, uint64_t capacity_bytes) {
    (void)capacity_bytes;
    memory = memory_bytes;
}

void engine_open(engine_use use, uint32_t count, size_t object_bytes) {
    (void)count, (void)object_bytes;
    rocksdb_block_based_table_options_t *table = rocksdb_block_based_options_create();
    rocksdb_block_based_options_set_block_cache(table, rocksdb_cache_create_hyper_clock(memory < MEMORY_BYTES ? memory / 4 : memory * 3 / 4, 0));
    rocksdb_block_based_options_set_data_block_index_type(
        table, rocksdb_block_based_table_data_block_index_type_binary_search_and_hash);
    rocksdb_block_based_options_set_block_restart_interval(table, 1);

    rocksdb_options_t *options = rocksdb_options_create();
    rocksdb_options_set_create_if_missing(options, 1);
    rocksdb_options_set_block_based_table_factory(options, table);
    rocksdb_options_set_compression(options, rocksdb_no_compression);
    rocksdb_options_set_max_write_buffer_number(options, 4);
    rocksdb_options_set_allow_concurrent_memtable_write(options, 0);
    rocksdb_options_set_manual_wal_flush(options, use != FOR_DURABLE_COMMITS);
    rocksdb_options_set_recycle_log_file_num(options, 4);
    /* Under a ceiling, memory goes to write buffers, and the page cache must not stand in for it. */
    if (memory < MEMORY_BYTES) {
        rocksdb_options_set_write_buffer_size(options, memory / 4);
        rocksdb_options_set_max_write_buffer_number(options, 3);
        rocksdb_options_set_use_direct_reads(options, 1);
        rocksdb_options_set_use_direct_io_for_flush_and_compaction(options, 1);
    }
#ifdef USE_BLOB_FILES
    rocksdb_options_set_enable_blob_files(options, 1);
    rocksdb_options_set_enable_blob_gc(options, 1);
    rocksdb_options_set_blob_file_size(options, 16 << 20);
    rocksdb_options_set_blob_gc_force_threshold(options, 0.2);
#endif
    /* Small logs are recycled soon, and overwriting syncs faster than appending. */
    if (use == FOR_DURABLE_COMMITS) rocksdb_options_set_write_buffer_size(options, 2 << 20);
    if (use == FOR_READERS_AND_WRITER) {
        rocksdb_options_set_memtable_whole_key_filtering(options, 1);
        rocksdb_options_set_memtable_prefix_bloom_size_ratio(options, 0.02);
    }
    REQUIRE_ROCKSDB(db = rocksdb_open(options, ".", &error));
    commit_options = rocksdb_writeoptions_create();
    rocksdb_writeoptions_set_sync(commit_options, use == FOR_DURABLE_COMMITS);
}

void engine_sync(void) { REQUIRE_ROCKSDB(rocksdb_flush_wal(db, 1, &error)); }
void engine_settle(void) { rocksdb_compact_range(db, NULL, 0, NULL, 0); }
void engine_close(void) { rocksdb_close(db); }

session *session_open(void) {
    session *self = (session *)calloc(1, sizeof *self);
    self->batch = rocksdb_writebatch_create();
    self->read_options = rocksdb_readoptions_create();
    return self;
}

void session_close(session *self) {
    rocksdb_writebatch_destroy(self->batch);
    rocksdb_readoptions_destroy(self->read_options);
    free(self);
}

void write_begin(session *self, uint32_t new_objects) {
    (void)new_objects;
    rocksdb_writebatch_clear(self->batch);
}

void write_insert(session *self, uint32_t id, const void *data, size_t len) { write_update(self, id, data, len); }

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    uint32_t key = __builtin_bswap32(id);
    rocksdb_writebatch_put(self->batch, (const char *)&key, sizeof key, (const char *)data, len);
}

void write_commit(session *self) { REQUIRE_ROCKSDB(rocksdb_write(db, commit_options, self->batch, &error)); }

void read_begin(session *self) {
    self->snapshot = rocksdb_create_snapshot(db);
    rocksdb_readoptions_set_snapshot(self->read_options, self->snapshot);
}

static void unpin(session *self) {
    if (self->pinned) rocksdb_pinnable_handle_destroy(self->pinned);
    self->pinned = NULL;
}

const void *read_get(session *self, uint32_t id, size_t *len) {
    uint32_t key = __builtin_bswap32(id);
    unpin(self);
    self->pinned = rocksdb_get_pinned_v2(db, self->read_options, (const char *)&key, sizeof key, &error);
    REQUIRE(self->pinned, error ? error : "not found");
    return rocksdb_pinnable_handle_get_value(self->pinned, len);
}

void read_end(session *self) {
    unpin(self);
    rocksdb_release_snapshot(db, self->snapshot);
}
