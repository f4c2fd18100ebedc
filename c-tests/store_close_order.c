/* What came from a partition closes in any order, and the store only after all of it. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "kept", BPL_LAZY);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 1, 100000)));
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);

    bpl_file *file = open_file(db, "file");
    bpl_file_writer *writer = write_pattern(db, "late", 2, 100000);
    bpl_pspace *pspace = open_pspace(db, BPL_CREATE);
    bpl_view *view = snapshot(db);
    bpl_txn *txn = begin(db);
    bpl_partition_close(db.partition);

    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    CHECK_OK(bpl_txn_put(txn, db.space, 3, "late", 4));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    CHECK_OK(bpl_file_publish(writer));
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    CHECK(sees(view, db.space, 2, "kept"));
    bpl_view_close(view);
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    CHECK_OK(bpl_pspace_close(pspace));
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    CHECK(has_pattern(file, 1, 100000));
    CHECK_OK(bpl_store_close(db.store));

    db = open_fixture(0);
    CHECK(holds(db, 3, "late") && has_pattern(open_file(db, "late"), 2, 100000));
    close_fixture(db);
    return 0;
}
