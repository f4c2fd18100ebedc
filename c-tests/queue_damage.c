/* One read of a batch fails: the others are right, no buffer changes afterwards, and the next batch is right. */
#include "damage.h"
#include "queue_check.h"

static int damage_block(const char *names, uint32_t number) {
    unsigned char *bytes = pattern(SEED, FILE_BYTES);
    int found = damage(names, bytes + number * BLOCK, 64);
    free(bytes);
    return found;
}

int main(void) {
    close_fixture(stocked_fixture());
    CHECK_EQ(damage_block("[abc]/*.g[0-9]*", 10), 1);
    CHECK_EQ(damage_block("[abc]/segments.*", BATCH + 21), 1);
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
