/* A write that is merely refused leaves its transaction alive. One past a limit dooms it. */
#include <sys/mman.h>

#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_space space, unknown = {0x7fffffff};
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, 2, "kept", 4));
    CHECK_STATUS(bpl_txn_put(txn, db.space, 0, "null", 4), BPL_INVALID);
    CHECK_STATUS(bpl_txn_put(txn, db.space, 100, "unallocated", 11), BPL_INVALID);
    CHECK_STATUS(bpl_txn_put(txn, unknown, BPL_ROOT, "no Space", 8), BPL_INVALID);
    CHECK_STATUS(bpl_txn_open_space(txn, "absent", 0, &space), BPL_NOT_FOUND);
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));

    size_t too_long = ((size_t)1 << 30) + 1;
    void *zeros = mmap(NULL, too_long, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(zeros != MAP_FAILED);
    txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, 2, "lost", 4));
    CHECK_STATUS(bpl_txn_put(txn, db.space, 3, zeros, too_long), BPL_LIMIT);
    CHECK_STATUS(bpl_txn_commit(txn, BPL_DURABLE, NULL), BPL_LIMIT);

    CHECK(holds(db, 2, "kept") && holds(db, 3, NULL));
    commit_text(db, 3, "next", BPL_DURABLE);
    close_fixture(db);
    return 0;
}
