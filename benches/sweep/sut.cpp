/* The segment table, with many segments. */
#include "sweep.h"

static void segments(size_t count) {
    const char *dirs[] = {"segments"};
    bpl_sut_options options = BPL_SUT_OPTIONS_INIT;
    options.segment_bytes = 16 * KiB;
    bpl_sut *sut;
    OK(bpl_sut_open(dirs, 1, BPL_CREATE, &options, &sut));
    std::vector<bpl_segment_info> all(count), listed(count);
    auto any = [&](size_t i) { return all[scattered(i, count)].segment; };
    auto live_bytes = [](size_t i) { return int32_t(1 + scattered(i, 16000)); };
    unsigned char *data = payload(5000);
    bpl_sut_stats stats = BPL_SUT_STATS_INIT;
    bpl_sut_change change;
    bpl_slice record;
    size_t got;
    EACH("allocate", count, OK(bpl_sut_allocate(sut, nullptr, &all[i])));
    REPEAT("write", OK(bpl_sut_write(sut, any(i), 4096, data, 5000, BPL_LAZY)));
    REPEAT("write, sync", OK(bpl_sut_write(sut, any(i), 4096, data, 5000, BPL_LAZY)); OK(bpl_sut_sync(sut)));
    REPEAT("read, checksum", OK(bpl_sut_read(sut, any(i % 8), 4100, data + 8192, 3000)); (void)bpl_sut_checksum(any(i), 4100, 1, data, 3000));
    EACH("adjust, release", count, change = {any(i), live_bytes(i)}; OK(bpl_sut_adjust(sut, &change, 1)); OK(bpl_sut_release(sut, any(i))));
    OK(bpl_sut_checkpoint(sut, "root", 4));
    REPEAT("reserve, info, release", OK(bpl_sut_reserve(sut, any(i))); OK(bpl_sut_info(sut, any(i), &listed[0])); OK(bpl_sut_release(sut, any(i))));
    REPEAT_UNITS("list", count, OK(bpl_sut_list(sut, 0, listed.data(), count, &got)); CHECK(got == count));
    REPEAT("ten victims", OK(bpl_sut_victims(sut, BPL_SUT_HOT, i % 2, listed.data(), 10, &got)); CHECK(got == 10));
    REPEAT("stats", OK(bpl_sut_get_stats(sut, BPL_SUT_HOT, &stats)));
    REPEAT("checkpoint", OK(bpl_sut_checkpoint(sut, &i, sizeof i)));
    REPEAT("close, open", bpl_sut_close(sut); OK(bpl_sut_open(dirs, 1, 0, &options, &sut)); OK(bpl_sut_root_record(sut, &record)));
    EACH("adopt, release", count, OK(bpl_sut_adopt(sut, all[i].segment, 0, all[i].incarnation)); OK(bpl_sut_release(sut, all[i].segment)));
    ONCE("free a tenth, checkpoint", count / 10, for (size_t i = 0; i < count / 10; i++) {
        change = {any(i), -live_bytes(i)};
        OK(bpl_sut_adjust(sut, &change, 1));
    } OK(bpl_sut_checkpoint(sut, "root", 4)));
    ONCE("zero_ahead", count / 100, OK(bpl_sut_zero_ahead(sut, count / 100)));
    ONCE("trim", count / 10, OK(bpl_sut_trim(sut, BPL_SUT_HOT, 0)));
    bpl_sut_close(sut);
    Fixture f;
    REPEAT("borrow a store's", OK(bpl_store_sut(f.store, &sut)); bpl_sut_close(sut));
}

static Area area{{"sut", "segments of 16 KiB", 10000, 100000, segments}};
