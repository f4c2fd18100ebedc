/* exit() with handles open and background work under way neither crashes nor hangs, and the store recovers. */
#include "fixture.h"

/* Still reachable at exit, so not leaks. */
static fixture child_db;
static bpl_pspace *volatile child_pspace;
static bpl_txn *volatile child_txn;

static void work_and_exit(void) {
    alarm(60);
    child_db = open_fixture(BPL_CREATE);
    child_pspace = open_pspace(child_db, BPL_CREATE);
    commit_transient(child_pspace, BPL_ROOT, "flushed first");
    commit_text(child_db, 2, "durable", BPL_DURABLE);

    unsigned char *bytes = pattern(1, 100000);
    for (int round = 0; round < 100; round++) {
        bpl_txn *txn = begin(child_db);
        CHECK_OK(bpl_txn_put(txn, child_db.space, 3, bytes, 100000));
        CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    }
    free(bytes);
    child_txn = begin(child_db);
    CHECK_OK(bpl_txn_put(child_txn, child_db.space, 4, "open", 4));
    exit(0);
}

int main(void) {
    pid_t child = fork();
    if (child == 0) work_and_exit();
    CHECK_CHILD(child);

    fixture db = open_fixture(0);
    bpl_pspace *pspace = open_pspace(db, 0);
    CHECK(holds(db, 2, "durable") && holds(db, 4, NULL) && pspace_holds(pspace, BPL_ROOT, "flushed first"));
    CHECK_OK(bpl_pspace_close(pspace));
    close_fixture(db);
    return 0;
}
