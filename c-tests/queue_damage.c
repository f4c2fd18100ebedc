/* One read of a batch fails: the others are right, no buffer changes afterwards, and the next batch is right. */
#include <fcntl.h>
#include <glob.h>

#include "queue_check.h"

/* Flips a byte of a block wherever it lies, in files whose names match. Returns how many it found. */
static int damage(const char *names, uint32_t number) {
    unsigned char *bytes = pattern(SEED, FILE_BYTES);
    int found = 0;
    glob_t paths;
    CHECK(glob(names, 0, NULL, &paths) == 0);
    for (size_t at = 0; at < paths.gl_pathc; at++) {
        int file = open(paths.gl_pathv[at], O_RDWR);
        size_t size = (size_t)lseek(file, 0, SEEK_END);
        char *content = (char *)malloc(size + 1);
        CHECK_EQ(pread(file, content, size, 0), size);
        char *block = (char *)memmem(content, size, bytes + number * BLOCK, 64);
        if (block) {
            *block ^= 1;
            CHECK(pwrite(file, block, 1, block - content) == 1 && fsync(file) == 0);
            found++;
        }
        free(content);
        close(file);
    }
    globfree(&paths);
    free(bytes);
    return found;
}

int main(void) {
    close_fixture(stocked_fixture());
    CHECK_EQ(damage("[abc]/*.g[0-9]*", 10), 1);
    CHECK_EQ(damage("[abc]/segments.*", BATCH + 21), 1);
    fixture db = open_fixture(0);
    bpl_queue *queue = open_queue(db, BATCH);
    const uint32_t failures[] = {1u << 10, 1u << 21, 0};
    unsigned char *into = aligned_bytes(FILE_BYTES), *then = aligned_bytes(FILE_BYTES);

    /* First with the checksums and descriptors still to load, then without. */
    for (int round = 0; round < 2; round++) {
        for (uint32_t first = 0; first < BLOCKS; first += BATCH) {
            submit_batch(db, queue, first, into + first * BLOCK);
            CHECK_EQ(collect_batch(queue, first, into + first * BLOCK, BPL_CORRUPT), failures[first / BATCH]);
            memcpy(then + first * BLOCK, into + first * BLOCK, BATCH * BLOCK);
        }
        CHECK(memcmp(into, then, FILE_BYTES) == 0);
        memset(into, 0, FILE_BYTES);
    }
    free(into);
    free(then);
    bpl_queue_close(queue);
    close_fixture(db);
    return 0;
}
