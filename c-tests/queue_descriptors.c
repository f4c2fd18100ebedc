/* Under a limit of 64 descriptors, one queue reads striped files that have 150 between them, all at once. */
#include <sys/resource.h>

#include "queue_check.h"

enum { FILES = 50, SIZE = 3 * 65536, HALF = SIZE / 2 };

int main(void) {
    struct rlimit limit = {64, 64};
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
    fixture db = open_fixture(BPL_CREATE);
    bpl_queue *queue = open_queue(db, 2 * FILES);
    unsigned char *into = aligned_bytes(FILES * SIZE);
    for (uint32_t number = 0; number < FILES; number++) {
        char key[16];
        snprintf(key, sizeof key, "%u", number);
        CHECK_OK(bpl_file_publish(write_pattern(db, key, number, SIZE)));
        bpl_file *file = open_file(db, key);
        for (uint64_t offset = 0; offset < SIZE; offset += HALF)
            CHECK_OK(bpl_queue_read_file(queue, file, offset, into + number * SIZE + offset, HALF, number));
        bpl_file_close(file);
    }
    while (bpl_queue_pending(queue) > 0) {
        bpl_completion done = next_completion(queue);
        CHECK_DONE(done);
    }
    for (uint32_t number = 0; number < FILES; number++) {
        unsigned char *bytes = pattern(number, SIZE);
        CHECK(memcmp(into + number * SIZE, bytes, SIZE) == 0);
        free(bytes);
    }
    free(into);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
