/* A PSpace hands out 2, 3, ..., keeps what was committed and not what was aborted, and never repeats an OID. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_pspace *pspace;
    bpl_oid oid;
    CHECK_STATUS(bpl_pspace_open(db.partition, "transient", 0, NULL, &pspace), BPL_NOT_FOUND);
    pspace = open_pspace(db, BPL_CREATE);

    bpl_ptxn *txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_allocate(txn, 3, &oid));
    CHECK_EQ(oid, 2);
    CHECK_OK(bpl_ptxn_put(txn, 2, "kept", 4));
    CHECK_OK(bpl_ptxn_put(txn, 3, "deleted", 7));
    CHECK_STATUS(bpl_ptxn_put(txn, 5, "unallocated", 11), BPL_INVALID);
    CHECK_OK(bpl_ptxn_commit(txn, BPL_DURABLE));
    txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_delete(txn, 3));
    CHECK_OK(bpl_ptxn_commit(txn, BPL_LAZY));
    txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_put(txn, 2, "aborted", 7));
    bpl_ptxn_abort(txn);
    CHECK(pspace_holds(pspace, 2, "kept") && pspace_holds(pspace, 3, NULL));
    CHECK_OK(bpl_pspace_close(pspace));

    db = reopen(db);
    pspace = open_pspace(db, 0);
    CHECK(pspace_holds(pspace, 2, "kept") && pspace_holds(pspace, 3, NULL));
    txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_allocate(txn, 1, &oid));
    CHECK(oid >= 5);
    bpl_ptxn_abort(txn);
    CHECK_OK(bpl_pspace_close(pspace));
    close_fixture(db);
    return 0;
}
