/* Readers share a store with each other and not with a writer, and change no byte of it, even
 * after a crash. */
#include "fixture.h"

int main(void) {
    /* It leaves a log to replay, and the start of a file that was never published. */
    pid_t child = fork();
    if (child == 0) {
        fixture db = open_fixture(BPL_CREATE);
        commit_text(db, 2, "kept", BPL_DURABLE);
        write_pattern(db, "unfinished", 1, 9 << 20);
        _exit(0);
    }
    CHECK_CHILD(child);
    SHELL("mkdir before && cp -r a b c before");

    bpl_store *store;
    bpl_partition *partition;
    bpl_txn *txn;
    fixture first = open_fixture(BPL_READ_ONLY), second = open_fixture(BPL_READ_ONLY);
    CHECK(holds(first, 2, "kept") && holds(second, 2, "kept"));
    CHECK_STATUS(bpl_store_open(DRIVES, 3, 0, NULL, &store), BPL_BUSY);
    CHECK_STATUS(bpl_txn_begin(first.partition, 0, &txn), BPL_INVALID);
    CHECK_STATUS(bpl_partition_open(first.store, "new", BPL_CREATE, &partition), BPL_INVALID);
    CHECK_OK(bpl_store_check(first.store, NULL, NULL));
    close_fixture(first);
    close_fixture(second);
    SHELL("for drive in a b c; do diff -r $drive before/$drive || exit; done");
    return 0;
}
