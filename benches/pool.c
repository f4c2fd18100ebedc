/* Gets and returns of aligned memory. An operation is one of each. Sizes are uniform over the
 * multiples of the alignment from min_bytes to max_bytes.
 *
 *   local     each of `threads` keeps `in_flight` buffers and replaces the oldest
 *   handoff   one thread gets, and passes through a ring of `in_flight` to another, which returns
 *   resident  one thread keeps `in_flight` buffers, replaces one at random, and writes to every page
 *
 * With stamp=1 the getter writes a buffer's first byte, and whoever returns it checks that.
 * The 99th percentile is of single calls in the untimed warm-up, and includes reading the clock. */
#include "pool_allocators.h"

#include <pthread.h>

enum { SIZES = 1 << 16, MAX_THREADS = 256, PUBLISH_EVERY = 32 };

static uint32_t sizes[SIZES];
static size_t alignment, in_flight, stamp;
static uint64_t count;
static pthread_barrier_t warm;
static bench_timer timer;
static bench_latencies latencies[MAX_THREADS];

/* Compiles a loop once for each constant, so that no contestant tests them as it runs. */
#define SPECIALISED(loop, ...)                                                       \
    (alignment == 16 ? (stamp ? loop(__VA_ARGS__, 16, 1) : loop(__VA_ARGS__, 16, 0)) \
                     : (stamp ? loop(__VA_ARGS__, 4096, 1) : loop(__VA_ARGS__, 4096, 0)))
#define INLINE static inline __attribute__((always_inline))

INLINE buffer get(uint64_t turn, bench_latencies *calls, size_t aligned, int stamped) {
    uint64_t started_ns = calls ? bench_now_ns() : 0;
    buffer got = GET(sizes[turn % SIZES], aligned);
    if (calls) bench_record(calls, started_ns);
    REQUIRE(got.data && (uintptr_t)got.data % aligned == 0, "no aligned memory");
    if (stamped) got.data[0] = (unsigned char)turn;
    return got;
}

INLINE void put(buffer held, uint64_t turn, bench_latencies *calls, int stamped) {
    REQUIRE(!stamped || held.data[0] == (unsigned char)turn, "a buffer had two holders");
    uint64_t started_ns = calls ? bench_now_ns() : 0;
    PUT(held.handle);
    if (calls) bench_record(calls, started_ns);
}

static buffer *new_ring(void) {
    buffer *ring = (buffer *)malloc(in_flight * sizeof(buffer) + 256); /* with room against false sharing */
    REQUIRE(ring, "no memory");
    return ring;
}

/* The first thread starts the clock: one that only watched might find no free core in time. */
static void start_together(void *number) {
    pthread_barrier_wait(&warm);
    if (!number) timer = bench_start();
}

INLINE void replace_oldest(buffer *ring, uint64_t turns, bench_latencies *calls, size_t aligned, int stamped) {
    const size_t depth = in_flight;
    for (size_t turn = 0; turn < depth; turn++) ring[turn] = get(turn, calls, aligned, stamped);
    size_t slot = 0;
    for (uint64_t turn = 0; turn < turns; turn++) {
        put(ring[slot], turn, calls, stamped);
        ring[slot] = get(turn + depth, calls, aligned, stamped);
        if (++slot == depth) slot = 0;
    }
    for (size_t left = 0; left < depth; left++) put(ring[(slot + left) % depth], turns + left, calls, stamped);
}

static void *run_local(void *number) {
    buffer *ring = new_ring();
    SPECIALISED(replace_oldest, ring, count / 8, &latencies[(size_t)number]);
    start_together(number);
    SPECIALISED(replace_oldest, ring, count, NULL);
    free(ring);
    return NULL;
}

static struct { uint64_t turn; } __attribute__((aligned(128))) produced, consumed;
static buffer *shared_ring;

INLINE void produce(uint64_t turn, uint64_t end, bench_latencies *calls, size_t aligned, int stamped) {
    const size_t depth = in_flight;
    while (turn < end) {
        while (turn + PUBLISH_EVERY > __atomic_load_n(&consumed.turn, __ATOMIC_ACQUIRE) + depth) {}
        do shared_ring[turn & (depth - 1)] = get(turn, calls, aligned, stamped);
        while (++turn % PUBLISH_EVERY);
        __atomic_store_n(&produced.turn, turn, __ATOMIC_RELEASE);
    }
}

INLINE void consume(uint64_t turn, uint64_t end, bench_latencies *calls, size_t aligned, int stamped) {
    const size_t depth = in_flight;
    (void)aligned;
    while (turn < end) {
        while (turn == __atomic_load_n(&produced.turn, __ATOMIC_ACQUIRE)) {}
        do put(shared_ring[turn & (depth - 1)], turn, calls, stamped);
        while (++turn % PUBLISH_EVERY);
        __atomic_store_n(&consumed.turn, turn, __ATOMIC_RELEASE);
    }
}

static void *run_handoff(void *consumes) {
    uint64_t warm_turns = count / 8 / PUBLISH_EVERY * PUBLISH_EVERY, end = warm_turns + count;
    bench_latencies *calls = &latencies[(size_t)consumes];
    consumes ? SPECIALISED(consume, 0, warm_turns, calls) : SPECIALISED(produce, 0, warm_turns, calls);
    start_together(consumes);
    consumes ? SPECIALISED(consume, warm_turns, end, NULL) : SPECIALISED(produce, warm_turns, end, NULL);
    return NULL;
}

/* Times `body` on each of the threads, from when all are warm. Its argument is the thread's number. */
static bench_timer time_threads(void *(*body)(void *), size_t thread_count) {
    pthread_t threads[MAX_THREADS];
    REQUIRE(thread_count <= MAX_THREADS, "too many threads");
    pthread_barrier_init(&warm, NULL, (unsigned)thread_count);
    for (size_t number = 0; number < thread_count; number++)
        REQUIRE(pthread_create(&threads[number], NULL, body, (void *)number) == 0, "no thread");
    for (size_t number = 0; number < thread_count; number++) pthread_join(threads[number], NULL);
    bench_stop(&timer);
    for (size_t number = 1; number < thread_count; number++) bench_merge(latencies, &latencies[number]);
    return timer;
}

static void note_mib(const char *name, double bytes) { bench_note(name, bytes / (1 << 20)); }

/* Notes the most that was held and resident, and what is resident beyond half of it after a trim. */
static bench_timer run_resident(uint64_t seed) {
    buffer *ring = new_ring();
    uint32_t *lengths = (uint32_t *)bench_random_bytes(seed, in_flight * sizeof *lengths);
    memset(ring, 1, in_flight * sizeof *ring);
    double before = (double)bench_memory_bytes("VmRSS"), held = 0, peak = 0;
    timer = bench_start();
    for (uint64_t turn = 0; turn < in_flight + count; turn++) {
        size_t slot = turn < in_flight ? turn : bench_below(&seed, (uint32_t)in_flight);
        if (turn >= in_flight) {
            put(ring[slot], slot, NULL, 1);
            held -= lengths[slot];
        }
        ring[slot] = alignment == 16 ? get(turn, NULL, 16, 0) : get(turn, NULL, 4096, 0);
        held += lengths[slot] = sizes[turn % SIZES];
        for (size_t offset = 0; offset < lengths[slot]; offset += 4096) ring[slot].data[offset] = (unsigned char)slot;
        if (held > peak) peak = held;
    }
    bench_stop(&timer);
    note_mib("peak_held_mib", peak);
    note_mib("peak_resident_mib", (double)bench_memory_bytes("VmHWM") - before);
    for (size_t slot = 0; slot < in_flight; slot += 2) {
        put(ring[slot], slot, NULL, 1);
        held -= lengths[slot];
    }
    allocator_trim();
    note_mib("trimmed_excess_mib", (double)bench_memory_bytes("VmRSS") - before - held);
    return timer;
}

int main(int argc, char **argv) {
    (void)argc;
    uint64_t seed = bench_parameter(argv, "seed"), min_bytes = bench_parameter(argv, "min_bytes");
    alignment = bench_parameter(argv, "alignment");
    in_flight = bench_parameter(argv, "in_flight");
    count = bench_parameter(argv, "count");
    REQUIRE(alignment == 16 || alignment == 4096, "the loops are compiled for these");
    uint32_t choices = (uint32_t)((bench_parameter(argv, "max_bytes") - min_bytes) / alignment + 1);
    for (size_t index = 0; index < SIZES; index++)
        sizes[index] = (uint32_t)(min_bytes + bench_below(&seed, choices) * alignment);
    allocator_open(alignment);

    if (bench_is(argv, "resident")) {
        bench_report(run_resident(seed), in_flight + count, 0, NULL);
        return 0;
    }
    stamp = bench_parameter(argv, "stamp");
    if (bench_is(argv, "handoff")) {
        REQUIRE(in_flight >= PUBLISH_EVERY && !(in_flight & (in_flight - 1)), "the ring is a power of two, from 32");
        shared_ring = new_ring();
        bench_report(time_threads(run_handoff, 2), count, 0, latencies);
    } else {
        REQUIRE(bench_is(argv, "local"), "no such workload");
        size_t thread_count = bench_parameter(argv, "threads");
        bench_report(time_threads(run_local, thread_count), count * thread_count, 0, latencies);
    }
    return 0;
}
