/* Durable and lazy commits, empty objects and deletes are all there after a close. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, BPL_ROOT, "durable", BPL_DURABLE);
    commit_text(db, 2, "", BPL_LAZY);
    commit_text(db, 3, "deleted", BPL_LAZY);
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_delete(txn, db.space, 3));
    CHECK_OK(bpl_txn_delete(txn, db.space, 4));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));

    uint32_t space_id = db.space.id;
    db = reopen(db);
    CHECK_EQ(db.space.id, space_id);
    CHECK(holds(db, BPL_ROOT, "durable") && holds(db, 2, "") && holds(db, 3, NULL) && holds(db, 4, NULL));
    close_fixture(db);
    return 0;
}
