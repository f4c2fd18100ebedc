/* Many files, published and deleted in one transaction each, stay under the least memory ceiling, and
 * opening reads next to none of their catalog. The argument, if any, is how many. */
#include "fixture.h"

enum { CEILING = 8 << 20, SIZE = 600 };

static fixture open_small(uint32_t flags) {
    fixture db;
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = CEILING;
    CHECK_OK(bpl_store_open(DRIVES, 3, flags, &options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", flags, &db.partition));
    return db;
}

static bpl_stats stats_within_ceiling(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    CHECK(stats.memory_bytes <= CEILING);
    return stats;
}

static const char *key_of(uint32_t number) {
    static char key[32];
    snprintf(key, sizeof key, "%08u", number);
    return key;
}

int main(int argc, char **argv) {
    uint32_t count = argc > 1 ? (uint32_t)atoi(argv[1]) : 4000;
    fixture db = open_small(BPL_CREATE);
    bpl_txn *txn = begin(db);
    for (uint32_t number = 0; number < count; number++) {
        CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, key_of(number), number, SIZE)));
        if (number % 1000 == 0) stats_within_ceiling(db);
    }
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    close_fixture(db);

    db = open_small(0);
    CHECK(has_pattern(open_file(db, key_of(count / 2)), count / 2, SIZE));
    bpl_stats stats = stats_within_ceiling(db);
    CHECK(stats.cache_misses + stats.index_page_reads < 64);
    txn = begin(db);
    for (uint32_t number = 0; number < count; number++) CHECK_OK(bpl_txn_delete_file(txn, key_of(number), 8));
    stats_within_ceiling(db);
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK(open_file(db, key_of(count / 2)) == NULL);
    close_fixture(db);
    return 0;
}
