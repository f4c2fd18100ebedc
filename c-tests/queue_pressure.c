/* A deep queue in a small store: it stays under the ceiling, and its reads are of their own snapshot
 * however the objects are overwritten and moved before they are collected. */
#include "queue_check.h"

enum { CEILING = 8 << 20, OBJECTS = 600, OBJECT_BYTES = 40000 };

static void put_all(fixture db, uint32_t step, uint32_t seed) {
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, 2 + OBJECTS));
    for (uint32_t number = 0; number < OBJECTS; number += step) {
        unsigned char *bytes = pattern(seed + number, OBJECT_BYTES);
        CHECK_OK(bpl_txn_put(txn, db.space, 2 + number, bytes, OBJECT_BYTES));
        free(bytes);
    }
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
}

static bpl_stats stats_within_ceiling(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    CHECK(stats.memory_bytes <= CEILING);
    return stats;
}

int main(void) {
    close_fixture(open_fixture(BPL_CREATE));
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = CEILING;
    options.no_threads = 1;
    fixture db = open_fixture_with(&options);
    /* Every segment of the first load is left half empty, for the cleaner. */
    put_all(db, 1, 0);
    put_all(db, 2, 1000);
    close_fixture(db);
    db = open_fixture_with(&options);

    bpl_queue *queue;
    CHECK_STATUS(bpl_queue_open(db.store, BPL_QUEUE_MAX_DEPTH, &queue), BPL_NO_MEMORY);
    queue = open_queue(db, OBJECTS);
    unsigned char *into = aligned_bytes(OBJECTS * OBJECT_BYTES);
    bpl_view *view = snapshot(db);
    uint64_t earlier_reads = stats_within_ceiling(db).cache_misses;
    for (uint32_t number = 0; number < OBJECTS; number++) {
        size_t size;
        /* With its index page in memory, the read goes to the drive at once. */
        CHECK_OK(bpl_view_size(view, db.space, 2 + number, &size));
        CHECK_OK(bpl_queue_read_object(queue, view, db.space, 2 + number, 0, into + number * size, size, number));
    }
    bpl_view_close(view);
    stats_within_ceiling(db);
    CHECK_OK(bpl_store_compact(db.store));
    put_all(db, 1, 2000);

    for (uint32_t left = OBJECTS; left > 0; left--) {
        bpl_completion done = next_completion(queue);
        unsigned char *bytes = pattern((uint32_t)done.tag + (done.tag % 2 ? 0 : 1000), OBJECT_BYTES);
        CHECK_DONE(done);
        CHECK(done.got == OBJECT_BYTES && memcmp(into + done.tag * OBJECT_BYTES, bytes, OBJECT_BYTES) == 0);
        stats_within_ceiling(db);
        free(bytes);
    }
    /* Those that moved while in flight were read twice. */
    CHECK(stats_within_ceiling(db).cache_misses - earlier_reads > OBJECTS);
    free(into);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
