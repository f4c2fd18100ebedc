/* A view, and the bytes that it lent, stay as they were through later commits. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    uint64_t sequence;
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, 2, "parent", 6));
    CHECK_OK(bpl_txn_put(txn, db.space, 3, "child", 5));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, &sequence));

    bpl_slice pinned, latest;
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_view_pin(view, db.space, 2, &pinned));
    CHECK_OK(bpl_view_get(view, db.space, 3, &latest));
    for (int round = 0; round < 3000; round++) commit_text(db, 2 + round % 3, "overwritten", BPL_LAZY);
    CHECK_OK(bpl_store_sync(db.store));

    CHECK(is_text(latest, "child"));
    CHECK(sees(view, db.space, 3, "child") && sees(view, db.space, 4, NULL));
    CHECK(is_text(pinned, "parent"));
    CHECK_EQ(bpl_view_sequence(view), sequence);
    bpl_view_unpin_all(view);
    CHECK(sees(view, db.space, 2, "parent"));
    bpl_view_close(view);

    view = snapshot(db);
    CHECK(bpl_view_sequence(view) > sequence && sees(view, db.space, 2, "overwritten"));
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
