/* Reads that follow Zipf 0.99 over buckets, with a fifth of the data's size in hot capacity and a
 * fiftieth in memory. USE_ONE_TIER is the same store with only the slow drive, or with USE_FAST_DRIVE
 * only the fast one. */
#include <bedplate.h>
#include <math.h>

#include "bench.h"

enum { BUCKET = 64, AT_ONCE = 32, PER_COMMIT = 128 };

static bpl_store *store;
static bpl_partition *partition;
static bpl_space space;
static uint32_t count, buckets, *by_rank;
static size_t object_bytes;
static double *cumulative;
static uint64_t seed;
static unsigned char *contents;

static uint64_t hot_bytes(void) { return (uint64_t)count * object_bytes / 5; }
static uint64_t memory_bytes(void) { return (uint64_t)count * object_bytes / 50; }
/* Bucket 0 lacks the null Seid, so it is left out. */
static bpl_seid seid_of(uint32_t object) { return BUCKET + object; }
static const unsigned char *contents_of(uint32_t object) { return contents + object % 65521; }

static void open_store(const char *slow_drive) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    const char *drive = "fast";
    options.memory_bytes = memory_bytes();
#if !defined(USE_ONE_TIER)
    options.capacity_bytes = hot_bytes();
    options.cold_dirs = &slow_drive;
    options.cold_dir_count = 1;
#elif !defined(USE_FAST_DRIVE)
    drive = slow_drive;
#endif
    (void)slow_drive;
    REQUIRE_BEDPLATE(bpl_store_open(&drive, 1, BPL_CREATE, &options, &store));
    REQUIRE_BEDPLATE(bpl_partition_open(store, "bench", BPL_CREATE, &partition));
}

static void close_store(void) {
    bpl_partition_close(partition);
    REQUIRE_BEDPLATE(bpl_store_close(store));
}

static bpl_tier_stats tier_stats(void) {
    bpl_tier_stats stats = BPL_TIER_STATS_INIT;
    REQUIRE_BEDPLATE(bpl_store_tier_stats(store, &stats));
    return stats;
}

static void load(void) {
    for (uint32_t object = 0; object < count;) {
        bpl_txn *txn;
        REQUIRE_BEDPLATE(bpl_txn_begin(partition, BPL_WAIT, &txn));
        REQUIRE_BEDPLATE(bpl_txn_open_space(txn, "objects", BPL_CREATE, &space));
        REQUIRE_BEDPLATE(bpl_txn_reserve_before(txn, space, seid_of(count)));
        for (int put = 0; put < PER_COMMIT && object < count; put++, object++)
            REQUIRE_BEDPLATE(bpl_txn_put(txn, space, seid_of(object), contents_of(object), object_bytes));
        REQUIRE_BEDPLATE(bpl_txn_commit(txn, BPL_LAZY, NULL));
    }
    REQUIRE_BEDPLATE(bpl_store_sync(store));
}

/* Gives the ranks to buckets at random. */
static void shuffle(void) {
    for (uint32_t rank = 0; rank < buckets; rank++) {
        uint32_t other = bench_below(&seed, rank + 1);
        by_rank[rank] = by_rank[other];
        by_rank[other] = rank;
    }
}

static uint32_t draw(void) {
    double point = (double)(bench_random(&seed) >> 11) / 0x1p53 * cumulative[buckets - 1];
    uint32_t low = 0, high = buckets - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (cumulative[middle] < point) low = middle + 1;
        else high = middle;
    }
    return by_rank[low] * BUCKET + bench_below(&seed, BUCKET);
}

/* Plain LRU over objects, with all the hot capacity and all the memory for them, fed the same reads.
 * An object is held if its last use is no older than `oldest`. */
static struct { uint32_t *last_use, *user, now, oldest, held; uint64_t misses; } lru;

static void lru_use(uint32_t object) {
    if (lru.last_use[object] <= lru.oldest) lru.misses++, lru.held++;
    lru.user[lru.last_use[object] = ++lru.now] = object;
    while (lru.held > (hot_bytes() + memory_bytes()) / object_bytes) {
        lru.oldest++;
        lru.held -= lru.last_use[lru.user[lru.oldest]] == lru.oldest;
    }
}

/* The percentages of reads that reach the cold tier. */
typedef struct shares { double ours, lru; } shares;

/* Reads at random, or with `in_order` from the first object on, and checks every byte. */
static shares read_objects(uint64_t reads, int in_order, bench_latencies *latencies) {
    uint64_t cold_before = tier_stats().cold_reads, misses_before = lru.misses;
    bpl_view *view;
    REQUIRE_BEDPLATE(bpl_view_open(partition, &view));
    for (uint64_t done = 0; done < reads; done += AT_ONCE) {
        bpl_seid seids[AT_ONCE];
        bpl_slice objects[AT_ONCE];
        for (uint32_t at = 0; at < AT_ONCE; at++) {
            uint32_t object = in_order ? (uint32_t)done + at : draw();
            if (lru.user) lru_use(object);
            seids[at] = seid_of(object);
        }
        uint64_t started_ns = bench_now_ns();
        REQUIRE_BEDPLATE(bpl_view_get_many(view, space, seids, AT_ONCE, objects));
        if (latencies) bench_record(latencies, started_ns);
        for (uint32_t at = 0; at < AT_ONCE; at++) {
            REQUIRE(objects[at].len == object_bytes, "wrong length");
            REQUIRE(memcmp(objects[at].data, contents_of(seids[at] - BUCKET), object_bytes) == 0, "wrong bytes");
        }
        bpl_view_unpin_all(view);
    }
    bpl_view_close(view);
    shares result = {100.0 * (double)(tier_stats().cold_reads - cold_before) / (double)reads,
                     100.0 * (double)(lru.misses - misses_before) / (double)reads};
    return result;
}

static void note_shares(const char *when, shares measured) {
    printf("cold_percent%s=%g lru_percent%s=%g ", when, measured.ours, when, measured.lru);
}

static void measure_placement(uint64_t warming, uint64_t reads) {
    lru.last_use = (uint32_t *)calloc(count, sizeof(uint32_t));
    lru.user = (uint32_t *)calloc(2 * warming + 3 * reads + count + 8 * AT_ONCE, sizeof(uint32_t));
    REQUIRE(lru.last_use && lru.user, "no memory");
    open_store("slow");
    load();
    read_objects(warming, 0, NULL);
    uint64_t promoted_bytes = tier_stats().promoted_bytes;
    bench_timer timer = bench_start();
    note_shares("", read_objects(reads, 0, NULL));
    bench_stop(&timer);
    promoted_bytes = tier_stats().promoted_bytes - promoted_bytes;
    bench_note("promoted_percent", 100.0 * (double)promoted_bytes / (double)(reads * object_bytes));
    read_objects(count, 1, NULL);
    note_shares("_after_scan", read_objects(reads / 2, 0, NULL));
    shuffle();
    read_objects(warming, 0, NULL);
    note_shares("_after_shift", read_objects(reads, 0, NULL));
    uint64_t fitting = (hot_bytes() + memory_bytes()) / object_bytes / BUCKET;
    bench_note("best_fixed_percent", 100 * (1 - cumulative[fitting - 1] / cumulative[buckets - 1]));

    /* Every object gets a cold copy, so that what is promoted next has only shadows to go back to. */
    REQUIRE_BEDPLATE(bpl_partition_place(partition, space, 0, seid_of(count), BPL_PLACE_COLD));
    REQUIRE_BEDPLATE(bpl_partition_place(partition, space, 0, seid_of(count / 20), BPL_PLACE_PINNED));
    bpl_tier_stats before = tier_stats();
    REQUIRE_BEDPLATE(bpl_partition_place(partition, space, 0, seid_of(count / 20), BPL_PLACE_COLD));
    bench_note("shadowed_mib_demoted", (double)(tier_stats().demoted_bytes - before.demoted_bytes) / 0x1p20);
    bench_note("bytes_written_for_them", (double)(tier_stats().demotion_written_bytes - before.demotion_written_bytes));
    close_store();
    bench_report(timer, reads, 0, NULL);
}

static void measure_reads(uint64_t warming, uint64_t reads) {
    static bench_latencies latencies;
    /* The setting up goes round the rate limit, to the directory that holds the drive's bytes. */
    open_store("drive0.bytes");
    load();
#ifndef USE_ONE_TIER
    read_objects(warming, 0, NULL);
#endif
    (void)warming;
    close_store();
    open_store("drive0");
    read_objects(2 * memory_bytes() / object_bytes, 0, NULL);
    bench_timer timer = bench_start();
    bench_note("cold_percent", read_objects(reads, 0, &latencies).ours);
    bench_stop(&timer);
    close_store();
    bench_report(timer, reads, 0, &latencies);
}

static void measure_load(void) {
    open_store("drive0");
    bench_timer timer = bench_start();
    load();
    bench_stop(&timer);
    close_store();
    open_store("drive0.bytes");
    read_objects(count, 1, NULL);
    close_store();
    bench_report(timer, count, (uint64_t)count * object_bytes, NULL);
}

int main(int argc, char **argv) {
    (void)argc;
    seed = bench_parameter(argv, "seed");
    object_bytes = bench_parameter(argv, "bytes");
    buckets = (uint32_t)bench_parameter(argv, "count") / BUCKET;
    count = buckets * BUCKET;
    contents = bench_random_bytes(seed, object_bytes + 65536);
    by_rank = (uint32_t *)calloc(buckets, sizeof *by_rank);
    cumulative = (double *)calloc(buckets, sizeof *cumulative);
    REQUIRE(by_rank && cumulative, "no memory");
    for (uint32_t rank = 0; rank < buckets; rank++)
        cumulative[rank] = (rank ? cumulative[rank - 1] : 0) + pow(rank + 1, -0.99);
    shuffle();
    if (bench_is(argv, "load")) {
        measure_load();
    } else {
        uint64_t warming = bench_parameter(argv, "warming"), reads = bench_parameter(argv, "reads");
        (bench_is(argv, "placement") ? measure_placement : measure_reads)(warming, reads);
    }
    return 0;
}
