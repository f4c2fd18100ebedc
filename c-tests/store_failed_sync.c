/* After a failed sync the commit is BPL_IN_DOUBT, reads go on, and writes wait for a reopen, even
 * though the next sync would succeed. */
#include <pthread.h>

#include "fixture.h"
#include "sandbox.h"

static void *commit_with_failing_syncs(void *argument) {
    fixture db = *(fixture *)argument;
    refuse_call(SYS_fdatasync, EIO);
    refuse_call(SYS_pwritev2, EIO);
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, 3, "doubtful", 8));
    CHECK_ERROR(bpl_txn_commit(txn, BPL_DURABLE, NULL), BPL_IN_DOUBT, "Input/output error");
    return NULL;
}

int main(void) {
    bpl_txn *txn;
    pthread_t thread;
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    use_blocking_calls();
    fixture db = open_fixture(BPL_CREATE);
    close_fixture(db);
    /* So that no other thread's sync can serve the commit. */
    options.no_threads = 1;
    CHECK_OK(bpl_store_open(DRIVES, 3, 0, &options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", 0, &db.partition));
    commit_text(db, 2, "safe", BPL_DURABLE);
    CHECK(pthread_create(&thread, NULL, commit_with_failing_syncs, &db) == 0 && pthread_join(thread, NULL) == 0);

    CHECK_ERROR(bpl_txn_begin(db.partition, BPL_WAIT, &txn), BPL_FAILED, "reopened");
    CHECK_STATUS(bpl_store_sync(db.store), BPL_FAILED);
    CHECK(holds(db, 2, "safe"));
    bpl_partition_close(db.partition);
    CHECK_STATUS(bpl_store_close(db.store), BPL_FAILED);

    db = open_fixture(0);
    CHECK(holds(db, 2, "safe") && (holds(db, 3, NULL) || holds(db, 3, "doubtful")));
    commit_text(db, 4, "again", BPL_DURABLE);
    close_fixture(db);
    return 0;
}
