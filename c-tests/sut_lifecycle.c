/* Segments are written, counted, ranked, checkpointed, found again, freed and given back. */
#include "check.h"

#include <sys/stat.h>

enum { SEGMENT = 16 << 10, COUNT = 400 };

static bpl_sut *open_sut(const char *first, const char *second, uint32_t flags) {
    const char *dirs[] = {first, second}, *cold[] = {"cold"};
    bpl_sut_options options = BPL_SUT_OPTIONS_INIT;
    options.segment_bytes = flags == BPL_CREATE ? SEGMENT : 0;
    options.cold_dirs = cold;
    options.cold_dir_count = 1;
    bpl_sut *sut;
    CHECK_OK(bpl_sut_open(dirs, 2, flags, &options, &sut));
    return sut;
}

static unsigned long long occupied_bytes(const char *path) {
    struct stat status;
    CHECK(stat(path, &status) == 0);
    return (unsigned long long)status.st_blocks * 512;
}

int main(void) {
    static bpl_segment_info taken[COUNT], found[COUNT + 1];
    static bpl_sut_change changes[COUNT];
    bpl_sut *sut = open_sut("a", "b", BPL_CREATE);
    for (int i = 0; i < COUNT; i++) {
        bpl_sut_request request = BPL_SUT_REQUEST_INIT;
        request.tier = i == COUNT - 1 ? BPL_SUT_COLD : BPL_SUT_HOT;
        request.stream = i % 256;
        CHECK_OK(bpl_sut_allocate(sut, &request, &taken[i]));
        CHECK_OK(bpl_sut_write(sut, taken[i].segment, 4096, &i, sizeof i, BPL_LAZY));
        changes[i].segment = taken[i].segment;
        changes[i].bytes = SEGMENT - i;
    }
    CHECK_OK(bpl_sut_adjust(sut, changes, COUNT));
    CHECK_OK(bpl_sut_checkpoint(sut, "first", 5));
    bpl_sut_close(sut);

    sut = open_sut("b", "a", BPL_READ_ONLY);
    bpl_slice record;
    size_t count;
    CHECK_OK(bpl_sut_root_record(sut, &record));
    CHECK(record.len == 5 && memcmp(record.data, "first", 5) == 0);
    CHECK_OK(bpl_sut_list(sut, 0, found, COUNT + 1, &count));
    CHECK_EQ(count, COUNT);
    for (int i = 0, stored; i < COUNT; i++) {
        taken[i].live_bytes = changes[i].bytes;
        taken[i].reserved = 0;
        CHECK(memcmp(&found[i], &taken[i], sizeof found[i]) == 0);
        CHECK_OK(bpl_sut_read(sut, found[i].segment, 4096, &stored, sizeof stored));
        CHECK_EQ(stored, i);
    }
    CHECK_ERROR(bpl_sut_checkpoint(sut, NULL, 0), BPL_INVALID, "only for reading");
    bpl_sut_close(sut);

    sut = open_sut("a", "b", 0);
    CHECK_OK(bpl_sut_reserve(sut, taken[COUNT - 2].segment));
    CHECK_OK(bpl_sut_victims(sut, BPL_SUT_HOT, BPL_SUT_EMPTIEST, found, 2, &count));
    CHECK(count == 2 && found[0].segment == taken[COUNT - 3].segment);
    for (int i = 0; i < COUNT; i++) changes[i].bytes *= -1;
    CHECK_OK(bpl_sut_adjust(sut, changes, COUNT));
    CHECK_OK(bpl_sut_checkpoint(sut, NULL, 0));
    unsigned long long before = occupied_bytes("a/segments.0");
    CHECK_OK(bpl_sut_trim(sut, BPL_SUT_HOT, 3));
    CHECK(occupied_bytes("a/segments.0") < before / 10);

    bpl_sut_stats stats = BPL_SUT_STATS_INIT;
    CHECK_OK(bpl_sut_get_stats(sut, BPL_SUT_HOT, &stats));
    CHECK(stats.segment_bytes == SEGMENT && stats.used_segments == 1 && stats.free_segments == 3);
    int stored;
    CHECK_OK(bpl_sut_read(sut, taken[COUNT - 2].segment, 4096, &stored, sizeof stored));
    CHECK_EQ(stored, COUNT - 2);
    bpl_sut_close(sut);
    return 0;
}
