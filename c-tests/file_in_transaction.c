/* A file appears with its transaction's objects or not at all, and only in its own partition. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE), other = db;
    CHECK_OK(bpl_partition_open(db.store, "other", BPL_CREATE, &other.partition));
    bpl_file_discard(write_pattern(db, "discarded", 1, 200000));
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, "aborted", 2, 200000)));
    bpl_txn_abort(txn);

    bpl_file_writer *writer = write_pattern(db, "kept", 3, 200000);
    CHECK_OK(bpl_file_finish(writer));
    txn = begin(db);
    CHECK_STATUS(bpl_txn_publish_file(txn, write_pattern(other, "foreign", 4, 200000)), BPL_INVALID);
    CHECK_OK(bpl_txn_publish_file(txn, writer));
    CHECK_OK(bpl_txn_put(txn, db.space, 2, "refers to it", 12));
    CHECK(!open_file(db, "kept"));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    CHECK(!open_file(other, "kept") && !open_file(other, "foreign"));
    bpl_partition_close(other.partition);

    db = reopen(db);
    CHECK(holds(db, 2, "refers to it") && has_pattern(open_file(db, "kept"), 3, 200000));
    CHECK(!open_file(db, "discarded") && !open_file(db, "aborted") && !open_file(db, "foreign"));
    close_fixture(db);
    return 0;
}
