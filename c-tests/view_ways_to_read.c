/* Listing, batches, pins and ranges all see the same objects, one of which is larger than memory. */
#include "store_bounded.h"

enum { COUNT = 600, STEP = 7000001, HUGE_BYTES = 12 * MIB + 5 };

int main(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = 8 * MIB;
    fixture db = open_with(&options);
    unsigned char *huge = (unsigned char *)malloc(HUGE_BYTES), part[100000];
    for (size_t at = 0; at < HUGE_BYTES; at++) huge[at] = (unsigned char)(at % 251);

    bpl_txn *txn = begin(db);
    void *place;
    for (uint32_t number = 1; number <= COUNT; number++) {
        CHECK_OK(bpl_txn_put_in_place(txn, db.space, number * STEP, OBJECT_BYTES, &place));
        CHECK((uintptr_t)place % 8 == 0);
        memcpy(place, object(number * STEP, 0), OBJECT_BYTES);
    }
    CHECK_OK(bpl_txn_put(txn, db.space, 1, huge, HUGE_BYTES));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));

    bpl_view *view = snapshot(db);
    bpl_seid seids[COUNT + 1];
    bpl_slice got, many[COUNT + 1];
    size_t count;
    CHECK_OK(bpl_view_list(view, db.space, 2, seids, COUNT + 1, &count));
    CHECK_EQ(count, COUNT);
    seids[COUNT] = 2;
    CHECK_OK(bpl_view_get(view, db.space, STEP, &got));
    CHECK_OK(bpl_view_get_many(view, db.space, seids, COUNT + 1, many));

    /* These reads turn the cache over, and must leave what was lent in place. */
    for (size_t offset = 3; offset < HUGE_BYTES; offset += sizeof part) {
        CHECK_OK(bpl_view_read(view, db.space, 1, offset, part, sizeof part, &count));
        CHECK(count == (HUGE_BYTES - offset < sizeof part ? HUGE_BYTES - offset : sizeof part));
        CHECK(memcmp(part, huge + offset, count) == 0);
    }
    CHECK(many[COUNT].data == NULL && memcmp(got.data, object(STEP, 0), OBJECT_BYTES) == 0);
    for (uint32_t at = 0; at < COUNT; at++) CHECK(memcmp(many[at].data, object((at + 1) * STEP, 0), OBJECT_BYTES) == 0);
    bpl_view_unpin_all(view);

    CHECK_ERROR(bpl_view_get(view, db.space, 1, &got), BPL_NO_MEMORY, "memory_bytes");
    CHECK_OK(bpl_view_size(view, db.space, 1, &count));
    CHECK_EQ(count, HUGE_BYTES);
    CHECK_OK(bpl_view_read(view, db.space, 1, UINT64_MAX, part, sizeof part, &count));
    CHECK_EQ(count, 0);
    bpl_view_close(view);
    close_fixture(db);
    free(huge);
    return 0;
}
