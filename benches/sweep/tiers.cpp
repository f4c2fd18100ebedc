/* A store with five times more data than its hot tier holds. */
#include "sweep.h"

static void tiers(size_t count) {
    constexpr size_t BYTES = 2500;
    const char *cold_dirs[] = {"cold"};
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.cold_dirs = cold_dirs, options.cold_dir_count = 1;
    options.segment_bytes = 256 * KiB;
    options.capacity_bytes = std::max(16 * MiB, count * BYTES / 5);
    options.memory_bytes = 64 * MiB;
    Fixture f(options);
    bpl_slice object;
    bpl_tier_stats stats = BPL_TIER_STATS_INIT;
    ONCE("load", count, f.load(count, BYTES); f.settle());
    ONCE("close and open, in all", 1, f.reopen());
    bpl_view *view = f.view();
    EACH("get at random", count / 20, OK(bpl_view_get(view, f.space, 1 + scattered(i, count), &object)));
    EACH("get while scanning", count / 20, OK(bpl_view_set_scanning(view, 1)); OK(bpl_view_get(view, f.space, 1 + i, &object)));
    bpl_view_close(view);
    ONCE("pin, an object", count / 20, OK(bpl_partition_place(f.partition, f.space, 1, count / 20, BPL_PLACE_PINNED)));
    ONCE("place all cold", count, OK(bpl_partition_place(f.partition, f.space, 0, UINT32_MAX, BPL_PLACE_COLD)));
    f.settle();
    EACH("pin an empty range", count / 100, bpl_seid first = 2 * count + 256 * i; OK(bpl_partition_place(f.partition, f.space, first, first + 1, BPL_PLACE_PINNED)));
    REPEAT("stats", OK(bpl_store_tier_stats(f.store, &stats)));
    ONCE("overwrite", count, f.load(count, BYTES); f.settle());
}

static Area area{{"tiers", "objects of 2,500 B", 30000, 300000, tiers}};
