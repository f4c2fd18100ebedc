/* Queued reads reach objects and file tails in the cold tier, and only a deliberate open adds one. */
#include "queue_check.h"
#include "tier_fixture.h"

enum { HOT_BLOCKS = 16, LARGE_SEID = 200, LARGE_BYTES = 600 << 10 };

static uint32_t tier_at(fixture db, uint64_t offset) {
    bpl_file *file = open_file(db, "file");
    bpl_file_extent extent;
    size_t count;
    CHECK_OK(bpl_file_plan(file, offset, 1, &extent, 1, &count));
    bpl_file_close(file);
    return extent.tier;
}

int main(void) {
    close_fixture(stocked_fixture());
    bpl_store_options options = tier_options();
    options.capacity_bytes = 64 << 20;
    options.file_head_bytes = 1;
    options.file_prefix_bytes = HOT_BLOCKS * BLOCK;
    options.cold_stripe_bytes = 8 * BLOCK;
    bpl_store *store;
    CHECK_ERROR(bpl_store_open(DRIVES, 3, BPL_CREATE, &options, &store), BPL_WRONG_DRIVE, "BPL_ADD_COLD_TIER");
    CHECK_STATUS(bpl_store_open(DRIVES, 3, BPL_ADD_COLD_TIER | BPL_READ_ONLY, &options, &store), BPL_INVALID);
    CHECK(access(COLD_DRIVES[0], F_OK) != 0);
    CHECK_OK(bpl_store_open(DRIVES, 3, BPL_ADD_COLD_TIER, &options, &store));
    CHECK_OK(bpl_store_close(store));

    fixture db = open_fixture_with(&options);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", SEED, FILE_BYTES)));
    CHECK(tier_at(db, HOT_BLOCKS * BLOCK - 1) == 0 && tier_at(db, HOT_BLOCKS * BLOCK) == 1);
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_reserve_before(txn, db.space, LARGE_SEID + 1));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    CHECK_OK(commit_pattern(db, LARGE_SEID, LARGE_BYTES));
    CHECK(tier_stats(db).written_through_bytes >= LARGE_BYTES);
    CHECK_OK(bpl_partition_place(db.partition, db.space, 1, LARGE_SEID, BPL_PLACE_COLD));
    close_fixture(db);

    db = open_fixture_with(&options);
    bpl_queue *queue = open_queue(db, BATCH);
    read_all_batches(db, queue);
    CHECK_EQ(tier_stats(db).cold_reads, BLOCKS / 2);

    /* Neither is aligned. One runs from the prefix over both cold drives, and one over several chunks. */
    unsigned char *into = aligned_bytes(LARGE_BYTES), *expected = pattern(SEED, FILE_BYTES);
    bpl_file *file = open_file(db, "file");
    CHECK_OK(bpl_queue_read_file(queue, file, 1001, into + 1, LARGE_BYTES - 1, 0));
    bpl_file_close(file);
    bpl_completion done = next_completion(queue);
    CHECK_DONE(done);
    CHECK(done.got == FILE_BYTES - 1001 && memcmp(into + 1, expected + 1001, done.got) == 0);
    free(expected);

    expected = pattern(LARGE_SEID, LARGE_BYTES);
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_queue_read_object(queue, view, db.space, LARGE_SEID, 1001, into, LARGE_BYTES, 0));
    bpl_view_close(view);
    done = next_completion(queue);
    CHECK_DONE(done);
    CHECK(done.got == LARGE_BYTES - 1001 && memcmp(into, expected + 1001, done.got) == 0);
    CHECK(tier_stats(db).cold_reads > BLOCKS / 2);
    free(expected);
    free(into);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
