/* Seids around 2^31 and at the end work. A count of 0, one Seid too many, and sizes from 2^31
 * to SIZE_MAX are refused. No size or offset is cut to 32 bits. */
#include "fixture.h"

#define LAST_SEID (UINT32_MAX - 1)

static int is_refusal(bpl_status status) { return status == BPL_INVALID || status == BPL_LIMIT; }

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_seid seid;
    bpl_txn *txn = begin(db);
    CHECK_STATUS(bpl_txn_allocate(txn, db.space, 0, &seid), BPL_INVALID);
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, LAST_SEID));
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, 5));
    CHECK_OK(bpl_txn_allocate(txn, db.space, 1, &seid));
    CHECK_EQ(seid, LAST_SEID);
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    commit_text(db, 0x7fffffff, "below", BPL_LAZY);
    commit_text(db, 0x80000000, "above", BPL_LAZY);
    commit_text(db, LAST_SEID, "last", BPL_LAZY);

    db = reopen(db);
    CHECK(holds(db, 0x7fffffff, "below") && holds(db, 0x80000000, "above") && holds(db, LAST_SEID, "last"));
    CHECK(holds(db, LAST_SEID - 1, NULL));
    txn = begin(db);
    CHECK(is_refusal(bpl_txn_put(txn, db.space, UINT32_MAX, "past", 4)));
    CHECK_STATUS(bpl_txn_allocate(txn, db.space, 1, &seid), BPL_LIMIT);
    bpl_txn_abort(txn);

    const size_t huge[] = {INT32_MAX, (size_t)1 << 31, UINT32_MAX, (size_t)1 << 32, ((size_t)1 << 32) + 1, SIZE_MAX};
    for (int at = 0; at < 6; at++) {
        /* Whichever way it is refused, the commit must agree. */
        txn = begin(db);
        bpl_status status = bpl_txn_put(txn, db.space, 2, "x", huge[at]);
        CHECK(is_refusal(status));
        CHECK_STATUS(bpl_txn_commit(txn, BPL_LAZY, NULL), status == BPL_LIMIT ? BPL_LIMIT : BPL_OK);

        char into[4];
        size_t got = 1;
        bpl_view *view = snapshot(db);
        status = bpl_view_read(view, db.space, LAST_SEID, huge[at], into, sizeof into, &got);
        CHECK(got == 0 && (status == BPL_OK || is_refusal(status)));
        bpl_view_close(view);
    }
    close_fixture(db);
    return 0;
}
