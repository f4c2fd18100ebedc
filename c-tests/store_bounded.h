/* A store with options, filled with objects of 4,000 bytes that can be checked. */
#ifndef BEDPLATE_STORE_BOUNDED_H
#define BEDPLATE_STORE_BOUNDED_H

#include <ftw.h>
#include <sys/stat.h>

#include "fixture.h"

enum { OBJECT_BYTES = 4000, MIB = 1 << 20 };

static inline fixture open_with(const bpl_store_options *options) {
    fixture db;
    CHECK_OK(bpl_store_open(DRIVES, 2, BPL_CREATE, options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", BPL_CREATE, &db.partition));
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_open_space(txn, "objects", BPL_CREATE, &db.space));
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, UINT32_MAX));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    return db;
}

static inline const void *object(bpl_seid seid, uint32_t round) {
    static uint32_t words[OBJECT_BYTES / 4];
    words[0] = seid, words[OBJECT_BYTES / 4 - 1] = round;
    return words;
}

/* Commits the objects from `first` up to `end`, lazily. */
static inline bpl_status put_objects(fixture db, bpl_seid first, bpl_seid end, uint32_t round) {
    bpl_txn *txn = begin(db);
    while (first < end && bpl_txn_put(txn, db.space, first, object(first, round), OBJECT_BYTES) == BPL_OK) first++;
    return bpl_txn_commit(txn, BPL_LAZY, NULL);
}

/* Writes from `first` on until there is no space, and returns the first Seid that was refused. */
static inline bpl_seid fill(fixture db, bpl_seid first) {
    bpl_status status;
    while ((status = put_objects(db, first, first + 10, 0)) == BPL_OK) first += 10;
    CHECK_EQ(status, BPL_NO_SPACE);
    return first;
}

static inline void check_objects(bpl_view *view, fixture db, bpl_seid first, bpl_seid end, uint32_t step, uint32_t round) {
    for (bpl_slice bytes; first < end; first += step) {
        CHECK_OK(bpl_view_get(view, db.space, first, &bytes));
        CHECK(bytes.len == OBJECT_BYTES && memcmp(bytes.data, object(first, round), OBJECT_BYTES) == 0);
    }
}

static inline bpl_stats stats_of(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    return stats;
}

static uint64_t counted_bytes;

static inline int count_blocks(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)path, (void)type, (void)walk;
    counted_bytes += (uint64_t)status->st_blocks * 512;
    return 0;
}

/* What `du` would say. */
static inline uint64_t disk_bytes(void) {
    counted_bytes = 0;
    CHECK(nftw(".", count_blocks, 8, FTW_PHYS) == 0);
    return counted_bytes;
}

#endif
