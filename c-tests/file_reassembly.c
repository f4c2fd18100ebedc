/* A file can be put together from the drives with plain reads, and the read plan says the same. */
#include "fixture.h"

enum { UNIT = 65536, SIZE = 7 * UNIT + 12345 };

/* BLAKE3 of "abc". Its first 8 bytes, little-endian, choose the first drive. */
static const char NAME[] = "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85.g1";
static const uint64_t ROTATION = 0x33514638acb33764;

static void check_plan(fixture db) {
    bpl_file *file = open_file(db, "abc");
    char name[BPL_FILE_NAME_BYTES];
    CHECK_OK(bpl_file_name(file, name));
    CHECK(strcmp(name, NAME) == 0);
    bpl_file_extent extents[8];
    size_t count;
    CHECK_OK(bpl_file_plan(file, 4 * UNIT + 10, UINT64_MAX, extents, 8, &count));
    CHECK_EQ(count, 4);
    CHECK(extents[0].drive == (ROTATION + 4) % 3 && extents[0].offset == UNIT + 10 && extents[0].len == UNIT - 10);
    CHECK(extents[3].drive == (ROTATION + 7) % 3 && extents[3].offset == 2 * UNIT && extents[3].len == 12345);
    CHECK_OK(bpl_file_plan(file, 0, SIZE, extents, 2, &count));
    CHECK_EQ(count, 2);
    bpl_file_close(file);
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "abc", 1, SIZE)));
    check_plan(db);
    close_fixture(db);

    FILE *constituents[3];
    for (int drive = 0; drive < 3; drive++) {
        char path[128];
        snprintf(path, sizeof path, "%s/%s", DRIVES[drive], NAME);
        CHECK((constituents[drive] = fopen(path, "rb")) != NULL);
    }
    unsigned char *expected = pattern(1, SIZE), *found = pattern(2, SIZE + UNIT);
    size_t size = 0, got = UNIT;
    for (uint64_t chunk = 0; got == UNIT; chunk++) size += got = fread(found + size, 1, UNIT, constituents[(ROTATION + chunk) % 3]);
    CHECK(size == SIZE && memcmp(found, expected, SIZE) == 0);
    for (int drive = 0; drive < 3; drive++) CHECK(fgetc(constituents[drive]) == EOF && fclose(constituents[drive]) == 0);
    free(expected);
    free(found);
    return 0;
}
