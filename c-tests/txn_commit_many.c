/* Transactions of several partitions commit together or not at all, and a lazy commit can be waited for. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE), other = db;
    CHECK_OK(bpl_partition_open(db.store, "other", BPL_CREATE, &other.partition));
    bpl_txn *txns[3] = {begin(db), begin(other), NULL};
    CHECK_OK(bpl_txn_open_space(txns[1], "objects", BPL_CREATE, &other.space));
    CHECK_OK(bpl_txn_put(txns[0], db.space, 1, "debit", 5));
    CHECK_OK(bpl_txn_put(txns[1], other.space, 1, "credit", 6));
    CHECK_STATUS(bpl_txn_put(txns[1], db.space, 1, "", 0), BPL_INVALID);
    uint64_t sequence;
    CHECK_OK(bpl_txn_commit_many(txns, 2, BPL_LAZY, &sequence));
    CHECK(holds(db, 1, "debit") && holds(other, 1, "credit"));

    bpl_slice bytes;
    bpl_view *view = snapshot(other);
    CHECK_EQ(bpl_view_sequence(view), sequence);
    CHECK_ERROR(bpl_view_get(view, db.space, 1, &bytes), BPL_INVALID, "other");
    bpl_view_close(view);
    CHECK_STATUS(bpl_store_wait_durable(db.store, sequence + 1), BPL_INVALID);
    CHECK_OK(bpl_store_wait_durable(db.store, sequence));
    CHECK_EQ(bpl_store_durable_sequence(db.store), sequence);

    /* One that is doomed, or listed twice, takes the others with it. */
    for (size_t count = 2; count <= 3; count++) {
        bpl_seid first;
        txns[0] = txns[2] = begin(db), txns[1] = begin(other);
        CHECK_OK(bpl_txn_put(txns[0], db.space, 1, "lost", 4));
        CHECK_STATUS(bpl_txn_allocate(txns[1], other.space, UINT32_MAX, &first), BPL_LIMIT);
        CHECK_STATUS(bpl_txn_commit_many(txns, count, BPL_DURABLE, NULL), count == 2 ? BPL_LIMIT : BPL_INVALID);
        CHECK(holds(db, 1, "debit"));
    }
    bpl_partition_close(other.partition);
    close_fixture(db);
    return 0;
}
