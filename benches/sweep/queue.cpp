/* The queue, kept full at each depth. */
#include "sweep.h"

static void depths(size_t depth) {
    constexpr size_t OBJECTS = 20000, BYTES = 3000, FILE_BYTES = OBJECTS * BYTES;
    Fixture f;
    unsigned char *into = payload(FILE_BYTES);
    f.load(OBJECTS, BYTES);
    bpl_txn *txn = f.begin();
    f.put_file(txn, "large", FILE_BYTES);
    commit(txn);
    f.reopen();
    bpl_view *view = f.view();
    bpl_file *file;
    bpl_queue *queue;
    int descriptor;
    OK(bpl_file_open(view, "large", 5, &file));
    REPEAT("open, close", OK(bpl_queue_open(f.store, depth, &queue)); OK(bpl_queue_eventfd(queue, &descriptor)); bpl_queue_close(queue));
    OK(bpl_queue_open(f.store, depth, &queue));

    bpl_completion done;
    size_t count;
    auto collect_down_to = [&](size_t pending) {
        while (bpl_queue_pending(queue) > pending) {
            OK(bpl_queue_collect(queue, &done, 1, 1, BPL_WAIT, &count));
            REQUIRE(done.status == BPL_OK || done.status == BPL_CANCELLED, done.message);
            bpl_file_close(done.file);
        }
    };
    auto next = [&](size_t i) { collect_down_to(i + 1 < OBJECTS ? depth - 1 : 0); };
    EACH("cold object", OBJECTS, OK(bpl_queue_read_object(queue, view, f.space, 1 + scattered(i, OBJECTS), 0, into + i * BYTES, BYTES, i)); next(i));
    EACH("object again", OBJECTS, OK(bpl_queue_read_object(queue, view, f.space, 1 + i, 0, into + i * BYTES, BYTES, i)); next(i));
    EACH("prefetch one", OBJECTS, bpl_seid seid = 1 + i; OK(bpl_queue_prefetch(queue, view, f.space, &seid, 1, i)); next(i));
    EACH("read a file", OBJECTS, OK(bpl_queue_read_file(queue, file, scattered(i, OBJECTS) * BYTES, into + i * BYTES, BYTES, i)); next(i));
    EACH("open a file", OBJECTS, OK(bpl_queue_open_file(queue, view, "large", 5, i)); next(i));
    uint64_t sequence;
    EACH("commit, wait_durable", OBJECTS, OK(bpl_txn_put(txn = f.begin(), f.space, 1, "x", 1)); OK(bpl_txn_commit(txn, BPL_LAZY, &sequence));
         OK(bpl_queue_wait_durable(queue, sequence, i)); next(i));
    for (size_t i = 0; i < depth; i++) OK(bpl_queue_read_file(queue, file, i * BYTES, into + i * BYTES, BYTES, i));
    EACH("cancel", depth, OK(bpl_queue_cancel(queue, depth - 1 - i)));
    collect_down_to(0);
    REPEAT("flush, poll", OK(bpl_queue_flush(queue)); OK(bpl_queue_collect(queue, &done, 1, 0, 0, &count)); CHECK(count + bpl_queue_pending(queue) == 0));
    bpl_queue_close(queue);
    bpl_file_close(file);
    bpl_view_close(view);
}

static Area area{
    {"queue_shallow", "requests at once", 13, 130, depths, true},
    {"queue_deep", "requests at once", 1638, 16384, depths, true},
};
