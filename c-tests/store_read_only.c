/* Readers share a store with each other and not with a writer, and change no byte of it. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "kept", BPL_DURABLE);
    close_fixture(db);
    SHELL("mkdir before && cp -r a b c before");

    bpl_store *store;
    bpl_partition *partition;
    bpl_txn *txn;
    fixture first = open_fixture(BPL_READ_ONLY), second = open_fixture(BPL_READ_ONLY);
    CHECK(holds(first, 2, "kept") && holds(second, 2, "kept"));
    CHECK_STATUS(bpl_store_open(DRIVES, 3, 0, NULL, &store), BPL_BUSY);
    CHECK_STATUS(bpl_txn_begin(first.partition, 0, &txn), BPL_INVALID);
    CHECK_STATUS(bpl_partition_open(first.store, "new", BPL_CREATE, &partition), BPL_INVALID);
    close_fixture(first);
    close_fixture(second);
    SHELL("for drive in a b c; do diff -r $drive before/$drive || exit; done");
    return 0;
}
