/* RocksDB's MultiGet with direct reads and pinned values. All the data is in one uncompressed table with
 * a block for each page, so a batch's reads go out together, and the index stays in memory. */
#include <rocksdb/c.h>

#include "queue.h"

static char *error;
#define REQUIRE_ROCKSDB(call) do { call; REQUIRE(!error, error); } while (0)

static rocksdb_t *db;
static rocksdb_column_family_handle_t *family;

static void write_table(const workload *load, const rocksdb_options_t *options, const char *path) {
    rocksdb_sstfilewriter_t *writer = rocksdb_sstfilewriter_create(rocksdb_envoptions_create(), options);
    REQUIRE_ROCKSDB(rocksdb_sstfilewriter_open(writer, path, &error));
    for (uint32_t page = 0; page < load->count; page++) {
        uint32_t key = __builtin_bswap32(page);
        const char *value = (const char *)page_bytes(page);
        REQUIRE_ROCKSDB(rocksdb_sstfilewriter_put(writer, (const char *)&key, sizeof key, value, load->bytes, &error));
    }
    REQUIRE_ROCKSDB(rocksdb_sstfilewriter_finish(writer, &error));
    rocksdb_sstfilewriter_destroy(writer);
}

void pages_load(const workload *load) {
    const char *path = "pages.table";
    rocksdb_block_based_table_options_t *table = rocksdb_block_based_options_create();
    rocksdb_block_based_options_set_block_cache(table, rocksdb_cache_create_hyper_clock(load->memory_bytes, 0));
    rocksdb_block_based_options_set_block_size(table, load->bytes);
    rocksdb_options_t *options = rocksdb_options_create();
    rocksdb_options_set_create_if_missing(options, 1);
    rocksdb_options_set_block_based_table_factory(options, table);
    rocksdb_options_set_compression(options, rocksdb_no_compression);
    rocksdb_options_set_use_direct_reads(options, 1);
    write_table(load, options, path);

    rocksdb_ingestexternalfileoptions_t *ingestion = rocksdb_ingestexternalfileoptions_create();
    rocksdb_ingestexternalfileoptions_set_move_files(ingestion, 1);
    REQUIRE_ROCKSDB(db = rocksdb_open(options, "db", &error));
    REQUIRE_ROCKSDB(rocksdb_ingest_external_file(db, &path, 1, ingestion, &error));
    family = rocksdb_get_default_column_family_handle(db);
}

void pages_read(const workload *load) {
    uint32_t pages[MAX_DEPTH];
    const char *keys[MAX_DEPTH];
    size_t key_lens[MAX_DEPTH], len;
    char *errors[MAX_DEPTH];
    rocksdb_pinnableslice_t *values[MAX_DEPTH];
    rocksdb_readoptions_t *options = rocksdb_readoptions_create();
    for (uint32_t count; (count = next_batch(load, pages)) > 0;) {
        for (uint32_t slot = 0; slot < count; slot++) {
            pages[slot] = __builtin_bswap32(pages[slot]);
            keys[slot] = (const char *)&pages[slot];
            key_lens[slot] = sizeof *pages;
        }
        rocksdb_batched_multi_get_cf(db, options, family, count, keys, key_lens, values, errors, false);
        for (uint32_t slot = 0; slot < count; slot++) {
            REQUIRE(values[slot], errors[slot] ? errors[slot] : "not found");
            const char *data = rocksdb_pinnableslice_value(values[slot], &len);
            page_arrived(slot, data, len);
            rocksdb_pinnableslice_destroy(values[slot]);
        }
    }
    rocksdb_readoptions_destroy(options);
}

void pages_close(void) {
    rocksdb_column_family_handle_destroy(family);
    rocksdb_close(db);
}
