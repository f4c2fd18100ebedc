/* A transaction sees its own writes, nobody else does, and an abort leaves none. */
#include "fixture.h"

int main(void) {
    bpl_space space;
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "old", BPL_LAZY);
    commit_text(db, 3, "old", BPL_LAZY);

    char text[] = "new";
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, 2, text, 3));
    text[0] = 'f';
    CHECK_OK(bpl_txn_delete(txn, db.space, 3));
    CHECK_OK(bpl_txn_open_space(txn, "aborted", BPL_CREATE, &space));
    bpl_view_close(bpl_txn_view(txn)); /* does nothing */
    CHECK(sees(bpl_txn_view(txn), db.space, 2, "new") && sees(bpl_txn_view(txn), db.space, 3, NULL));
    CHECK(holds(db, 2, "old") && holds(db, 3, "old"));
    bpl_txn_abort(txn);

    db = reopen(db);
    CHECK(holds(db, 2, "old") && holds(db, 3, "old"));
    bpl_view *view = snapshot(db);
    CHECK_STATUS(bpl_view_find_space(view, "aborted", &space), BPL_NOT_FOUND);
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
