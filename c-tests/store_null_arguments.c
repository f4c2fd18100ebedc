/* NULL in place of a handle, name, buffer or output is BPL_INVALID, and changes nothing. */
#include "fixture.h"

#define REFUSED(call) CHECK_ERROR(call, BPL_INVALID, "NULL")

static void check_store(fixture db) {
    const char *with_null[] = {"x", NULL};
    bpl_store *store = db.store;
    bpl_partition *partition = db.partition;
    REFUSED(bpl_store_open(NULL, 1, BPL_CREATE, NULL, &store));
    REFUSED(bpl_store_open(with_null, 2, BPL_CREATE, NULL, &store));
    REFUSED(bpl_store_open(with_null, 1, BPL_CREATE, NULL, NULL));
    CHECK(!store && access("x", F_OK) != 0);
    REFUSED(bpl_store_sync(NULL));
    REFUSED(bpl_partition_open(NULL, "main", 0, &partition));
    REFUSED(bpl_partition_open(db.store, NULL, 0, &partition));
    REFUSED(bpl_partition_open(db.store, "main", 0, NULL));
    CHECK(!partition);
}

static void check_objects(fixture db) {
    bpl_txn *txn;
    bpl_view *view;
    bpl_space space;
    bpl_seid seid;
    bpl_slice bytes;
    REFUSED(bpl_txn_begin(NULL, 0, &txn));
    REFUSED(bpl_txn_begin(db.partition, 0, NULL));
    REFUSED(bpl_txn_put(NULL, db.space, 2, "x", 1));
    REFUSED(bpl_txn_delete(NULL, db.space, 2));
    REFUSED(bpl_txn_commit(NULL, BPL_DURABLE, NULL));
    REFUSED(bpl_view_open(NULL, &view));
    REFUSED(bpl_view_get(NULL, db.space, 2, &bytes));
    REFUSED(bpl_view_pin(NULL, db.space, 2, &bytes));

    CHECK_OK(bpl_txn_begin(db.partition, 0, &txn));
    REFUSED(bpl_txn_open_space(txn, NULL, BPL_CREATE, &space));
    REFUSED(bpl_txn_allocate(txn, db.space, 1, NULL));
    REFUSED(bpl_txn_put(txn, db.space, 2, NULL, 1));
    REFUSED(bpl_view_get(bpl_txn_view(txn), db.space, 2, NULL));
    REFUSED(bpl_view_find_space(bpl_txn_view(txn), NULL, &space));
    CHECK_OK(bpl_view_next_seid(bpl_txn_view(txn), db.space, &seid));
    CHECK_EQ(seid, 100);
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK(holds(db, 2, NULL));
}

static void check_pspaces_and_files(fixture db) {
    bpl_pspace *pspace;
    bpl_ptxn *txn;
    bpl_file_writer *writer;
    size_t got;
    REFUSED(bpl_pspace_open(NULL, "transient", BPL_CREATE, NULL, &pspace));
    REFUSED(bpl_pspace_open(db.partition, NULL, BPL_CREATE, NULL, &pspace));
    REFUSED(bpl_pspace_sync(NULL));
    REFUSED(bpl_ptxn_begin(NULL, 0, &txn));
    REFUSED(bpl_ptxn_put(NULL, BPL_ROOT, "x", 1));
    REFUSED(bpl_ptxn_commit(NULL, BPL_LAZY));
    REFUSED(bpl_file_create(NULL, "key", 3, NULL, &writer));
    REFUSED(bpl_file_create(db.partition, NULL, 3, NULL, &writer));
    REFUSED(bpl_file_append(NULL, "x", 1));
    REFUSED(bpl_file_publish(NULL));
    REFUSED(bpl_file_read(NULL, 0, &got, 1, &got));
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    check_store(db);
    check_objects(db);
    check_pspaces_and_files(db);
    close_fixture(db);

    bpl_txn_abort(NULL);
    bpl_ptxn_abort(NULL);
    bpl_view_close(NULL);
    bpl_file_discard(NULL);
    bpl_file_close(NULL);
    bpl_partition_close(NULL);
    CHECK_OK(bpl_pspace_close(NULL));
    CHECK_OK(bpl_store_close(NULL));
    return 0;
}
