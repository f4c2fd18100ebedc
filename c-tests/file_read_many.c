/* Each range of a batch has its own outcome, and no buffer changes once the call has returned. */
#include <malloc.h>

#include "fixture.h"

enum { RANGES = 32, LEN = 65536, SIZE = RANGES * LEN, CUT = 30 };

/* Takes the last byte from the constituent file that holds the end of range CUT. */
static void shorten(bpl_file *file) {
    char name[BPL_FILE_NAME_BYTES], path[128];
    bpl_file_extent extent;
    size_t count;
    CHECK_OK(bpl_file_name(file, name));
    CHECK_OK(bpl_file_plan(file, CUT * LEN, LEN, &extent, 1, &count));
    snprintf(path, sizeof path, "%s/%s", DRIVES[extent.drive], name);
    CHECK(truncate(path, (off_t)(extent.offset + extent.len - 1)) == 0);
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 1, SIZE)));
    CHECK_OK(bpl_file_publish(write_pattern(db, "small", 1, 100)));
    bpl_file *file = open_file(db, "file"), *small = open_file(db, "small");
    unsigned char *expected = pattern(1, SIZE), *zeros = (unsigned char *)calloc(1, SIZE);
    unsigned char *memory = (unsigned char *)memalign(4096, SIZE);
    bpl_file_range ranges[RANGES];
    for (size_t number = 0; number < RANGES; number++) {
        bpl_file_range range = {file, number * LEN, memory + number * LEN, LEN, 7, BPL_BUSY};
        ranges[number] = range;
    }

    shorten(file);
    CHECK_STATUS(bpl_file_read_many(ranges, RANGES), BPL_CORRUPT);
    for (size_t number = 0; number < RANGES; number++) {
        CHECK_EQ(ranges[number].status, number == CUT ? BPL_CORRUPT : BPL_OK);
        CHECK_EQ(ranges[number].got, number == CUT ? 0 : LEN);
        CHECK(number == CUT || memcmp(ranges[number].into, expected + number * LEN, LEN) == 0);
    }
    memset(memory, 0, SIZE);
    usleep(20000);
    CHECK(memcmp(memory, zeros, SIZE) == 0);
    CHECK_OK(bpl_file_read_many(ranges, CUT));
    CHECK(memcmp(memory, expected, CUT * LEN) == 0);

    ranges[0].file = small;
    ranges[1].file = NULL;
    ranges[2].offset = UINT64_MAX;
    CHECK_ERROR(bpl_file_read_many(ranges, 4), BPL_INVALID, "the file is NULL");
    CHECK(ranges[0].got == 100 && ranges[1].status == BPL_INVALID && ranges[3].got == LEN);
    CHECK(ranges[2].got == 0 && ranges[2].status == BPL_OK);
    CHECK_OK(bpl_file_read_many(NULL, 0));

    bpl_file_close(file);
    bpl_file_close(small);
    close_fixture(db);
    free(memory);
    free(zeros);
    free(expected);
    return 0;
}
