/* A cancelled request completes once, and nothing touches its memory after that or after a close. */
#include "queue_check.h"

static void check_untouched(unsigned char *into) {
    memset(into, 0, BATCH * BLOCK);
    usleep(20000);
    for (size_t at = 0; at < BATCH * BLOCK; at++) CHECK_EQ(into[at], 0);
}

static uint64_t uncached_bytes(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    return stats.memory_bytes - stats.cache_bytes;
}

/* Opens wait their turn on a thread, and their keys count against the ceiling meanwhile. */
static void cancel_a_deep_queue(fixture db) {
    enum { DEPTH = 2048, KEY_BYTES = 4096 };
    static char key[KEY_BYTES], has_ended[DEPTH];
    bpl_queue *queue = open_queue(db, DEPTH);
    bpl_view *view = snapshot(db);
    uint64_t before = uncached_bytes(db);
    for (uint64_t tag = 0; tag < DEPTH; tag++) CHECK_OK(bpl_queue_open_file(queue, view, key, KEY_BYTES, tag));
    bpl_view_close(view);
    CHECK(uncached_bytes(db) - before > DEPTH / 2 * KEY_BYTES);
    /* All but every eighth, in a scattered order. */
    for (uint64_t step = 0; step < DEPTH; step++)
        if (step % 8) CHECK_OK(bpl_queue_cancel(queue, step * 77 % DEPTH));
    for (int count = 0; count < DEPTH; count++) {
        bpl_completion done = next_completion(queue);
        CHECK_EQ(done.status, done.tag % 8 ? BPL_CANCELLED : BPL_NOT_FOUND);
        CHECK(!has_ended[done.tag]++);
    }
    CHECK(uncached_bytes(db) < before + DEPTH / 2 * KEY_BYTES);
    bpl_queue_close(queue);
}

int main(void) {
    close_fixture(stocked_fixture());
    /* So few descriptors allow one blocking call at a time, and the other cold reads wait their turn. */
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.descriptor_budget = 4;
    fixture db = open_fixture_with(&options);
    bpl_queue *queue = open_queue(db, BATCH);
    unsigned char *into = aligned_bytes(BATCH * BLOCK);

    for (int round = 0; round < 2; round++) {
        submit_batch(db, queue, 0, into);
        for (uint64_t tag = BATCH / 2; tag < BATCH; tag++) CHECK_OK(bpl_queue_cancel(queue, tag));
        uint32_t cancelled = collect_batch(queue, 0, into, BPL_CANCELLED);
        CHECK_EQ(cancelled & 0xffff, 0);
        CHECK(round > 0 || cancelled != 0);
        CHECK_STATUS(bpl_queue_cancel(queue, BATCH - 1), BPL_NOT_FOUND);
        check_untouched(into);
    }
    read_all_batches(db, queue);
    cancel_a_deep_queue(db);

    submit_batch(db, queue, BATCH, into);
    CHECK_OK(bpl_queue_flush(queue));
    bpl_queue_close(queue);
    check_untouched(into);
    free(into);
    close_fixture(db);
    return 0;
}
