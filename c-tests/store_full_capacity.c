/* A store that is filled to its capacity reopens, deletes from its own reserve, and writes again. */
#include "store_bounded.h"

int main(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.capacity_bytes = 12 * MIB;
    options.segment_bytes = 128 << 10;
    fixture db = open_with(&options);
    bpl_seid end = fill(db, 1);
    CHECK((uint64_t)end * OBJECT_BYTES > options.capacity_bytes * 7 / 10);
    CHECK(holds(db, end, NULL));
    close_fixture(db);

    db = open_with(&options);
    bpl_txn *txn = begin(db);
    for (bpl_seid seid = 1; seid < end; seid += 2) CHECK_OK(bpl_txn_delete(txn, db.space, seid));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK(fill(db, end) - end > end * 4 / 10);

    bpl_view *view = snapshot(db);
    check_objects(view, db, 2, end, 2, 0);
    bpl_view_close(view);
    CHECK(disk_bytes() <= options.capacity_bytes + (64 << 10)); /* the scratch directory, and the files' extent trees */
    close_fixture(db);
    return 0;
}
