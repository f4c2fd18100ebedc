/* Queued reads of any range of files and objects of awkward sizes, from the disk and from memory. */
#include "queue_check.h"

static const size_t SIZES[] = {0, 1, 4095, 32769, 65536, 65537, 1000003};
static const uint64_t OFFSETS[] = {0, 1, 4096, 65535, 999999, (uint64_t)1 << 32, UINT64_MAX};
static const size_t LENS[] = {0, 1, 4097, 200000};
enum { RANGES = 7 * 4, STRIDE = 50 * BLOCK };

static void check_ranges(fixture db, bpl_queue *queue, uint32_t number, bpl_file *file, size_t skew) {
    size_t size = SIZES[number];
    unsigned char *bytes = pattern(number, size), *memory = aligned_bytes(RANGES * STRIDE);
    bpl_view *view = snapshot(db);
    for (uint64_t tag = 0; tag < RANGES; tag++) {
        unsigned char *into = memory + tag * STRIDE + skew;
        uint64_t offset = OFFSETS[tag / 4];
        CHECK_OK(file ? bpl_queue_read_file(queue, file, offset, into, LENS[tag % 4], tag)
                      : bpl_queue_read_object(queue, view, db.space, 2 + number, offset, into, LENS[tag % 4], tag));
    }
    bpl_view_close(view);
    for (size_t left = RANGES; left > 0; left--) {
        CHECK_EQ(bpl_queue_pending(queue), left);
        bpl_completion done = next_completion(queue);
        uint64_t offset = OFFSETS[done.tag / 4], rest = offset < size ? size - offset : 0, len = LENS[done.tag % 4];
        unsigned char *into = memory + done.tag * STRIDE + skew;
        CHECK_DONE(done);
        CHECK_EQ(done.got, rest < len ? rest : len);
        CHECK(done.size == size && !done.file && !*done.message && into[done.got] == 0);
        CHECK(done.got == 0 || memcmp(into, bytes + offset, done.got) == 0);
    }
    free(memory);
    free(bytes);
}

int main(void) {
    char key[2] = "";
    fixture db = open_fixture(BPL_CREATE);
    for (uint32_t number = 0; number < 7; number++) {
        unsigned char *bytes = pattern(number, SIZES[number]);
        key[0] = (char)('a' + number);
        CHECK_OK(bpl_file_publish(write_pattern(db, key, number, SIZES[number])));
        bpl_txn *txn = begin(db);
        CHECK_OK(bpl_txn_put(txn, db.space, 2 + number, bytes, SIZES[number]));
        CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
        free(bytes);
    }
    db = reopen(db);

    bpl_queue *queue = open_queue(db, RANGES);
    bpl_view *view = snapshot(db);
    for (uint32_t number = 0; number < 7; number++) {
        key[0] = (char)('a' + number);
        CHECK_OK(bpl_queue_open_file(queue, view, key, 1, number));
        key[0] = 0;
        bpl_completion opened = next_completion(queue);
        CHECK(opened.file && opened.tag == number && opened.size == SIZES[number]);
        for (size_t skew = 0; skew < 6; skew += 3) {
            check_ranges(db, queue, number, opened.file, skew);
            check_ranges(db, queue, number, NULL, skew);
        }
        bpl_file_close(opened.file);
    }

    CHECK_OK(bpl_queue_open_file(queue, view, "absent", 6, 0));
    CHECK_OK(bpl_queue_read_object(queue, view, db.space, 50, 0, key, 1, 0));
    for (int left = 2; left > 0; left--) {
        bpl_completion done = next_completion(queue);
        CHECK(done.status == BPL_NOT_FOUND && !done.file && strstr(done.message, "there is no"));
    }
    bpl_view_close(view);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
