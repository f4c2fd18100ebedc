/* Opening a PSpace twice shares it: one transaction at a time, and no close under that transaction. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_pspace *first = open_pspace(db, BPL_CREATE), *second = open_pspace(db, 0);
    bpl_ptxn *txn = begin_transient(first), *other;
    CHECK_OK(bpl_ptxn_put(txn, BPL_ROOT, "shared", 6));
    CHECK_STATUS(bpl_ptxn_begin(second, 0, &other), BPL_BUSY);
    CHECK_STATUS(bpl_pspace_close(first), BPL_BUSY);
    CHECK_OK(bpl_store_sync(db.store));
    CHECK_OK(bpl_ptxn_commit(txn, BPL_LAZY));

    CHECK(pspace_holds(second, BPL_ROOT, "shared"));
    CHECK_OK(bpl_pspace_close(first));
    commit_transient(second, BPL_ROOT, "still open");
    CHECK(pspace_holds(second, BPL_ROOT, "still open"));
    CHECK_OK(bpl_pspace_close(second));
    close_fixture(db);
    return 0;
}
