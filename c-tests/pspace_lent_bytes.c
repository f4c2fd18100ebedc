/* What a get lends stays as it was, wherever it came from and whatever then happens to the object. */
#include "fixture.h"

static void check_lent(bpl_pspace *pspace, bpl_ptxn *txn, const char *text) {
    bpl_slice lent;
    char part[4];
    size_t got;
    CHECK_OK(bpl_ptxn_get(txn, BPL_ROOT, &lent));
    CHECK_OK(bpl_pspace_flush(pspace));
    CHECK_OK(bpl_ptxn_update(txn, BPL_ROOT, 1, "XY", 2));
    CHECK_OK(bpl_ptxn_read(txn, BPL_ROOT, 1, part, 2, &got));
    CHECK(got == 2 && memcmp(part, "XY", 2) == 0);
    CHECK_OK(bpl_ptxn_delete(txn, BPL_ROOT));
    CHECK_STATUS(bpl_ptxn_update(txn, BPL_ROOT, 0, "X", 1), BPL_NOT_FOUND);
    CHECK_OK(bpl_ptxn_put(txn, BPL_ROOT, lent.data, 2));
    CHECK_ERROR(bpl_ptxn_update(txn, BPL_ROOT, UINT64_MAX, "XY", 2), BPL_INVALID, "past the end");
    CHECK(is_text(lent, text));
    bpl_ptxn_abort(txn);
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_pspace *pspace = open_pspace(db, BPL_CREATE);
    bpl_ptxn *txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_put(txn, BPL_ROOT, "its own", 7));
    check_lent(pspace, txn, "its own");

    commit_transient(pspace, BPL_ROOT, "dirty, then flushed");
    check_lent(pspace, begin_transient(pspace), "dirty, then flushed");
    check_lent(pspace, begin_transient(pspace), "dirty, then flushed");
    CHECK_OK(bpl_pspace_close(pspace));
    close_fixture(db);
    return 0;
}
