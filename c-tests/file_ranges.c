/* Files of awkward sizes, appended in awkward pieces, read back at any offset, length and address. */
#include "fixture.h"

static void check_range(bpl_file *file, const unsigned char *bytes, size_t size, uint64_t offset, size_t len) {
    size_t got, expected = offset >= size ? 0 : size - offset < len ? size - offset : len;
    unsigned char *buffer = (unsigned char *)calloc(len + 4, 1);
    CHECK_OK(bpl_file_read(file, offset, buffer + 3, len, &got));
    CHECK_EQ(got, expected);
    CHECK(got == 0 || memcmp(buffer + 3, bytes + offset, got) == 0);
    CHECK(buffer[2] == 0 && buffer[3 + len] == 0);
    free(buffer);
}

int main(void) {
    const size_t sizes[] = {0, 1, 4095, 32768, 32769, 3 * 65536, 1000003};
    const uint64_t offsets[] = {0, 1, 4095, 65535, 999999, (uint64_t)1 << 31, (uint64_t)1 << 32};
    const size_t lens[] = {0, 1, 4097, 200000};
    fixture db = open_fixture(BPL_CREATE);

    for (int round = 0; round < 7; round++) {
        size_t size = sizes[round], got;
        unsigned char *bytes = pattern((uint32_t)round, size);
        bpl_file_writer *writer;
        CHECK_OK(bpl_file_create(db.partition, "file", 4, NULL, &writer));
        for (size_t at = 0, piece = 0; at < size; at += piece, piece = piece * 3 + 1)
            CHECK_OK(bpl_file_append(writer, bytes + at, piece < size - at ? piece : size - at));
        CHECK_OK(bpl_file_publish(writer));

        bpl_file *file = open_file(db, "file");
        for (int offset = 0; offset < 7; offset++)
            for (int len = 0; len < 4; len++) check_range(file, bytes, size, offsets[offset], lens[len]);
        bpl_status status = bpl_file_read(file, UINT64_MAX, bytes, 1, &got);
        CHECK(got == 0 && (status == BPL_OK || status == BPL_INVALID || status == BPL_LIMIT));
        CHECK(has_pattern(file, (uint32_t)round, size));
        free(bytes);
    }
    close_fixture(db);
    return 0;
}
