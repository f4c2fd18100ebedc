/* What a queue has prefetched is read without the disk. */
#include "queue_check.h"

static uint64_t cache_misses(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    return stats.cache_misses;
}

static void prefetch_all(fixture db, bpl_queue *queue) {
    bpl_seid seids[BLOCKS + 5];
    for (uint32_t at = 0; at < BLOCKS + 5; at++) seids[at] = 2 + at;
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_queue_prefetch(queue, view, db.space, seids, BATCH, 1));
    CHECK_OK(bpl_queue_prefetch(queue, view, db.space, seids + BATCH, BLOCKS + 5 - BATCH, 2));
    CHECK_OK(bpl_queue_prefetch(queue, view, db.space, NULL, 0, 4));
    CHECK_EQ(bpl_queue_prefetch(queue, view, db.space, seids, 1, 8), BPL_BUSY);
    memset(seids, 0, sizeof seids);
    bpl_view_close(view);
    uint64_t tags = 0;
    for (int left = 3; left > 0; left--) {
        bpl_completion done = next_completion(queue);
        CHECK_DONE(done);
        tags |= done.tag;
    }
    CHECK_EQ(tags, 7);
}

int main(void) {
    fixture db = stocked_fixture();
    bpl_queue *queue = open_queue(db, 3);
    uint64_t misses = cache_misses(db);
    prefetch_all(db, queue);
    CHECK_EQ(cache_misses(db), misses + BLOCKS);
    prefetch_all(db, queue);

    unsigned char *bytes = pattern(SEED, FILE_BYTES);
    bpl_view *view = snapshot(db);
    for (uint32_t number = 0; number < BLOCKS; number++) {
        bpl_slice object;
        CHECK_OK(bpl_view_get(view, db.space, 2 + number, &object));
        CHECK(object.len == BLOCK && memcmp(object.data, bytes + number * BLOCK, BLOCK) == 0);
    }
    CHECK_EQ(cache_misses(db), misses + BLOCKS);
    bpl_view_close(view);
    free(bytes);

    bpl_seid first = 2;
    bpl_txn *txn = begin(db);
    CHECK_EQ(bpl_queue_prefetch(queue, bpl_txn_view(txn), db.space, &first, 1, 0), BPL_INVALID);
    CHECK_EQ(bpl_queue_pending(queue), 0);
    bpl_txn_abort(txn);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
