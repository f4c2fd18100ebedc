/* What a queue refuses at submission leaves no completion, and the queue as it was. */
#include "queue_check.h"

int main(void) {
    const char *elsewhere = "other";
    char byte;
    size_t count;
    bpl_completion done;
    bpl_queue *queue;
    fixture db = stocked_fixture(), other = open_fixture_on(&elsewhere, 1, BPL_CREATE);
    CHECK_ERROR(bpl_queue_open(db.store, 0, &queue), BPL_INVALID, "depth");
    CHECK_ERROR(bpl_queue_open(db.store, BPL_QUEUE_MAX_DEPTH + 1, &queue), BPL_LIMIT, "depth");
    CHECK_ERROR(bpl_queue_flush(NULL), BPL_INVALID, "the queue is NULL");
    bpl_queue_close(NULL);

    bpl_file *file = open_file(db, "file");
    bpl_view *view = snapshot(db);
    queue = open_queue(other, 1);
    CHECK_ERROR(bpl_queue_read_file(queue, file, 0, &byte, 1, 0), BPL_INVALID, "another store");
    CHECK_ERROR(bpl_queue_read_object(queue, view, db.space, 2, 0, &byte, 1, 0), BPL_INVALID, "another store");
    CHECK_ERROR(bpl_queue_open_file(queue, view, "file", 4, 0), BPL_INVALID, "another store");
    bpl_partition_close(other.partition);
    CHECK_STATUS(bpl_store_close(other.store), BPL_BUSY);
    bpl_queue_close(queue);
    CHECK_OK(bpl_store_close(other.store));

    queue = open_queue(db, 1);
    CHECK_ERROR(bpl_queue_read_file(queue, NULL, 0, &byte, 1, 0), BPL_INVALID, "the file is NULL");
    CHECK_ERROR(bpl_queue_read_file(queue, file, 0, NULL, 1, 0), BPL_INVALID, "the buffer is NULL");
    CHECK_STATUS(bpl_queue_read_file(queue, file, 0, &byte, SIZE_MAX, 0), BPL_LIMIT);
    CHECK_ERROR(bpl_queue_wait_durable(queue, UINT64_MAX, 0), BPL_INVALID, "there is no commit");
    CHECK_STATUS(bpl_queue_cancel(queue, 0), BPL_NOT_FOUND);
    bpl_txn *txn = begin(db);
    CHECK_ERROR(bpl_queue_read_object(queue, bpl_txn_view(txn), db.space, 2, 0, &byte, 1, 0), BPL_INVALID, "transaction");
    bpl_txn_abort(txn);
    CHECK_OK(bpl_queue_collect(queue, &done, 1, 1, BPL_WAIT, &count));
    CHECK_EQ(count, 0);

    CHECK_OK(bpl_queue_read_file(queue, file, 0, &byte, 1, 5));
    CHECK_STATUS(bpl_queue_read_object(queue, view, db.space, 2, 0, &byte, 1, 6), BPL_BUSY);
    pid_t child = fork();
    if (child == 0) {
        CHECK_ERROR(bpl_queue_collect(queue, &done, 1, 1, BPL_WAIT, &count), BPL_INVALID, "fork");
        CHECK_ERROR(bpl_queue_wait_durable(queue, 0, 0), BPL_INVALID, "fork");
        bpl_queue_close(queue);
        _exit(0);
    }
    CHECK_CHILD(child);
    done = next_completion(queue);
    CHECK(done.tag == 5 && done.got == 1);

    bpl_partition *second;
    bpl_view *stranger;
    CHECK_OK(bpl_partition_open(db.store, "second", BPL_CREATE, &second));
    CHECK_OK(bpl_view_open(second, &stranger));
    CHECK_OK(bpl_queue_read_object(queue, stranger, db.space, 2, 0, &byte, 1, 0));
    CHECK_STATUS(next_completion(queue).status, BPL_INVALID);
    bpl_view_close(stranger);
    bpl_partition_close(second);

    bpl_queue_close(queue);
    bpl_view_close(view);
    bpl_file_close(file);
    close_fixture(db);
    return 0;
}
