/* The fixture's store with a cold tier of two drives, behind a hot one of 8 MiB. */
#ifndef BEDPLATE_TIER_FIXTURE_H
#define BEDPLATE_TIER_FIXTURE_H

#include "fixture.h"

static const char *const COLD_DRIVES[] = {"x", "y"};

static inline bpl_store_options tier_options(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = options.capacity_bytes = 8 << 20;
    options.segment_bytes = 64 << 10;
    options.cold_dirs = COLD_DRIVES;
    options.cold_dir_count = 2;
    return options;
}

static inline fixture open_tiers(bpl_store_options options) {
    fixture db;
    CHECK_OK(bpl_store_open(DRIVES, 3, BPL_CREATE, &options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", BPL_CREATE, &db.partition));
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_open_space(txn, "objects", BPL_CREATE, &db.space));
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, 100000));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    return db;
}

static inline bpl_tier_stats tier_stats(fixture db) {
    bpl_tier_stats stats = BPL_TIER_STATS_INIT;
    CHECK_OK(bpl_store_tier_stats(db.store, &stats));
    return stats;
}

static inline bpl_status commit_pattern(fixture db, bpl_seid seid, size_t len) {
    unsigned char *bytes = pattern(seid, len);
    bpl_txn *txn = begin(db);
    bpl_status status = bpl_txn_put(txn, db.space, seid, bytes, len);
    free(bytes);
    if (status == BPL_OK) return bpl_txn_commit(txn, BPL_LAZY, NULL);
    bpl_txn_abort(txn);
    return status;
}

/* Checks a range of objects without warming them. */
static inline void check_patterns(fixture db, bpl_seid first, bpl_seid end, size_t len) {
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_view_set_scanning(view, 1));
    for (bpl_seid seid = first; seid < end; seid++) {
        bpl_slice object;
        unsigned char *expected = pattern(seid, len);
        CHECK_OK(bpl_view_get(view, db.space, seid, &object));
        CHECK(object.len == len && memcmp(object.data, expected, len) == 0);
        free(expected);
    }
    bpl_view_close(view);
}

#endif
