/* An open transaction keeps out its partition's next writer and nothing else, and may end on another thread. */
#include <pthread.h>

#include "fixture.h"

static void *commit_elsewhere(void *txn) {
    CHECK_OK(bpl_txn_commit((bpl_txn *)txn, BPL_DURABLE, NULL));
    return NULL;
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE), other = db;
    bpl_txn *first = begin(db), *second = first;
    CHECK_OK(bpl_txn_put(first, db.space, 2, "first", 5));
    CHECK_STATUS(bpl_txn_begin(db.partition, 0, &second), BPL_BUSY);
    CHECK_STATUS(bpl_txn_begin(db.partition, 10, &second), BPL_BUSY);
    CHECK(!second);

    CHECK_OK(bpl_store_sync(db.store));
    CHECK_OK(bpl_partition_open(db.store, "other", BPL_CREATE, &other.partition));
    CHECK_OK(bpl_txn_commit(begin(other), BPL_DURABLE, NULL));
    bpl_partition_close(other.partition);
    bpl_pspace *pspace = open_pspace(db, BPL_CREATE);
    commit_transient(pspace, BPL_ROOT, "meanwhile");
    CHECK_OK(bpl_pspace_close(pspace));

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, commit_elsewhere, first) == 0);
    second = begin(db);
    CHECK(sees(bpl_txn_view(second), db.space, 2, "first"));
    bpl_txn_abort(second);
    pthread_join(thread, NULL);
    close_fixture(db);
    return 0;
}
