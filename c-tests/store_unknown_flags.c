/* A flag that a call does not take is BPL_INVALID. A commit so refused still ends its transaction. */
#include "fixture.h"

#define REFUSED(call) CHECK_ERROR(call, BPL_INVALID, "flag")

int main(void) {
    bpl_store *store;
    REFUSED(bpl_store_open(DRIVES, 3, BPL_CREATE | 0x40000000, NULL, &store));
    REFUSED(bpl_store_open(DRIVES, 3, BPL_CREATE | BPL_LAZY, NULL, &store));
    CHECK(access(DRIVES[0], F_OK) != 0);

    fixture db = open_fixture(BPL_CREATE);
    bpl_partition *partition;
    bpl_space space;
    bpl_pspace *pspace;
    REFUSED(bpl_partition_open(db.store, "main", BPL_LAZY, &partition));
    REFUSED(bpl_pspace_open(db.partition, "transient", BPL_CREATE | BPL_LAZY, NULL, &pspace));

    uint64_t sequence = 7;
    bpl_txn *txn = begin(db);
    REFUSED(bpl_txn_open_space(txn, "objects", BPL_BUFFER_UNINIT, &space));
    CHECK_OK(bpl_txn_put(txn, db.space, 2, "lost", 4));
    REFUSED(bpl_txn_commit(txn, BPL_CREATE, &sequence));
    CHECK(sequence == 0 && holds(db, 2, NULL));
    CHECK_OK(bpl_txn_begin(db.partition, 0, &txn));
    bpl_txn_abort(txn);

    pspace = open_pspace(db, BPL_CREATE);
    bpl_ptxn *transient = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_put(transient, BPL_ROOT, "lost", 4));
    REFUSED(bpl_ptxn_commit(transient, BPL_CREATE));
    CHECK(pspace_holds(pspace, BPL_ROOT, NULL));
    CHECK_OK(bpl_pspace_close(pspace));
    close_fixture(db);
    return 0;
}
