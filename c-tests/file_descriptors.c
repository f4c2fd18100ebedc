/* With `ulimit -n 64`: 5,000 files open on 4 drives, read singly and 500 in a call, and 18 writers at once. */
#include <sys/resource.h>

#include "fixture.h"

enum { FILES = 5000, BATCH = 500, KEYS = 25, SIZE = 200000, WRITERS = 18, LONG_SIZE = 1200000, PROBE = 16 };

static const char *key_of(int number) {
    static char key[16];
    snprintf(key, sizeof key, "%d", number);
    return key;
}

int main(void) {
    static const char *const drives[] = {"a", "b", "c", "d"};
    static bpl_file *files[FILES];
    static bpl_file_range ranges[FILES];
    static unsigned char probes[FILES][PROBE];
    struct rlimit limit = {64, 64};
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
    fixture db = open_fixture_on(drives, 4, BPL_CREATE);

    bpl_file_writer *writers[WRITERS];
    for (int number = 0; number < WRITERS; number++) writers[number] = write_pattern(db, key_of(number), number, LONG_SIZE);
    for (int number = 0; number < WRITERS; number++) CHECK_OK(bpl_file_publish(writers[number]));
    for (int number = WRITERS; number < KEYS; number++) CHECK_OK(bpl_file_publish(write_pattern(db, key_of(number), number, SIZE)));

    for (int number = 0; number < FILES; number++) {
        files[number] = open_file(db, key_of(number % KEYS));
        bpl_file_range range = {files[number], (uint64_t)number * 39, probes[number], PROBE, 0, 0};
        ranges[number] = range;
    }
    CHECK_OK(bpl_file_read_many(ranges + FILES - BATCH, BATCH));
    for (int key = 0; key < KEYS; key++) {
        unsigned char *bytes = pattern(key, SIZE);
        for (int number = FILES - BATCH + key; number < FILES; number += KEYS)
            CHECK(ranges[number].got == PROBE && memcmp(probes[number], bytes + number * 39, PROBE) == 0);
        free(bytes);
        CHECK(has_pattern(files[key], key, key < WRITERS ? LONG_SIZE : SIZE));
    }
    for (int number = KEYS; number < FILES; number++) bpl_file_close(files[number]);
    close_fixture(db);
    return 0;
}
