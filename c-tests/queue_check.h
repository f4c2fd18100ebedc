/* What the queue's tests share: a file and objects with known bytes, and batches of reads of them. */
#ifndef BEDPLATE_QUEUE_CHECK_H
#define BEDPLATE_QUEUE_CHECK_H

#include <malloc.h>
#include <pthread.h>

#include "fixture.h"

/* Object `number` is Seid 2 + number, and holds the same bytes as block `number` of the file. */
enum { BLOCK = 4096, BLOCKS = 96, FILE_BYTES = BLOCKS * BLOCK, BATCH = 32, SEED = 7 };

/* Returns the store reopened, so that nothing is cached. */
static inline fixture stocked_fixture(void) {
    fixture db = open_fixture(BPL_CREATE);
    unsigned char *bytes = pattern(SEED, FILE_BYTES);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", SEED, FILE_BYTES)));
    bpl_txn *txn = begin(db);
    for (uint32_t number = 0; number < BLOCKS; number++)
        CHECK_OK(bpl_txn_put(txn, db.space, 2 + number, bytes + number * BLOCK, BLOCK));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    free(bytes);
    return reopen(db);
}

static inline fixture open_fixture_with(const bpl_store_options *options) {
    fixture db;
    CHECK_OK(bpl_store_open(DRIVES, 3, 0, options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", 0, &db.partition));
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_view_find_space(view, "objects", &db.space));
    bpl_view_close(view);
    return db;
}

static inline bpl_queue *open_queue(fixture db, uint32_t depth) {
    bpl_queue *queue;
    CHECK_OK(bpl_queue_open(db.store, depth, &queue));
    return queue;
}

static inline unsigned char *aligned_bytes(size_t len) {
    void *bytes = memalign(BLOCK, len);
    CHECK(bytes);
    return (unsigned char *)memset(bytes, 0, len);
}

static inline bpl_completion next_completion(bpl_queue *queue) {
    bpl_completion done;
    size_t count;
    CHECK_OK(bpl_queue_collect(queue, &done, 1, 1, BPL_WAIT, &count));
    CHECK_EQ(count, 1);
    return done;
}

#define CHECK_DONE(done) \
    do { if ((done).status != BPL_OK) FAIL("request %d failed: %s", (int)(done).tag, (done).message); } while (0)

/* Reads BATCH blocks from `first` on into `into`: the even ones from the file, the odd ones as objects.
 * Each one's tag is its place in the batch. */
static inline void submit_batch(fixture db, bpl_queue *queue, uint32_t first, unsigned char *into) {
    bpl_file *file = open_file(db, "file");
    bpl_view *view = snapshot(db);
    for (uint32_t tag = 0; tag < BATCH; tag++, into += BLOCK) {
        uint32_t number = first + tag;
        CHECK_OK(number % 2 ? bpl_queue_read_object(queue, view, db.space, 2 + number, 0, into, BLOCK, tag)
                            : bpl_queue_read_file(queue, file, number * BLOCK, into, BLOCK, tag));
    }
    bpl_view_close(view);
    bpl_file_close(file);
}

/* Collects that batch. Each read completes once, with the right bytes or as `failure`. Returns the
 * tags that failed, as bits. */
static inline uint32_t collect_batch(bpl_queue *queue, uint32_t first, const unsigned char *into, bpl_status failure) {
    bpl_completion done[BATCH];
    size_t count;
    uint32_t seen = 0, failed = 0;
    unsigned char *bytes = pattern(SEED, (first + BATCH) * BLOCK);
    CHECK_OK(bpl_queue_collect(queue, done, BATCH, BATCH, BPL_WAIT, &count));
    CHECK_EQ(count, BATCH);
    for (size_t at = 0; at < count; at++) {
        uint64_t tag = done[at].tag;
        seen |= 1u << tag;
        if (failure != BPL_OK && done[at].status == failure) {
            CHECK(done[at].got == 0 && *done[at].message);
            failed |= 1u << tag;
            continue;
        }
        CHECK_DONE(done[at]);
        CHECK_EQ(done[at].got, BLOCK);
        CHECK(memcmp(into + tag * BLOCK, bytes + (first + tag) * BLOCK, BLOCK) == 0);
    }
    CHECK_EQ(seen, UINT32_MAX);
    free(bytes);
    return failed;
}

/* Reads every block once, into fresh memory. */
static inline void read_all_batches(fixture db, bpl_queue *queue) {
    for (uint32_t first = 0; first < BLOCKS; first += BATCH) {
        unsigned char *into = aligned_bytes(BATCH * BLOCK);
        submit_batch(db, queue, first, into);
        collect_batch(queue, first, into, BPL_OK);
        free(into);
    }
}

#endif
