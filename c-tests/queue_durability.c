/* In a store with no threads, waits make lazy commits durable, share syncs, and wake a poller. */
#include <poll.h>

#include "queue_check.h"

static uint64_t syncs(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    return stats.syncs;
}

int main(void) {
    close_fixture(stocked_fixture());
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.no_threads = 1;
    fixture db = open_fixture_with(&options);
    bpl_queue *queue = open_queue(db, BATCH);
    struct pollfd event = {-1, POLLIN, 0};
    CHECK_OK(bpl_queue_eventfd(queue, &event.fd));
    CHECK_EQ(poll(&event, 1, 0), 0);

    uint64_t sequences[BATCH];
    for (int number = 0; number < BATCH; number++) {
        bpl_txn *txn = begin(db);
        CHECK_OK(bpl_txn_put(txn, db.space, BPL_ROOT, &number, sizeof number));
        CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, &sequences[number]));
    }
    CHECK(bpl_store_durable_sequence(db.store) < sequences[BATCH - 1]);
    uint64_t syncs_before = syncs(db);

    /* The second time they are durable already. */
    for (int round = 0; round < 2; round++) {
        for (int number = 0; number < BATCH; number++)
            CHECK_OK(bpl_queue_wait_durable(queue, sequences[number], sequences[number]));
        CHECK_OK(bpl_queue_flush(queue));
        while (bpl_queue_pending(queue) > 0) {
            bpl_completion done;
            size_t count;
            CHECK_EQ(poll(&event, 1, 60000), 1);
            CHECK_OK(bpl_queue_collect(queue, &done, 1, 0, 0, &count));
            if (count == 0) continue;
            CHECK_DONE(done);
            CHECK(bpl_store_durable_sequence(db.store) >= done.tag);
        }
        CHECK_EQ(syncs(db), syncs_before + 1);
    }
    read_all_batches(db, queue);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
