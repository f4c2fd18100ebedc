/* What every benchmark program uses. benches/run builds one program for each contestant of a suite
 * (benches/SUITE.toml; harness/suite.py describes that file), and runs it once for each measurement:
 *
 *     PROGRAM WORKLOAD name=value...       in an empty directory; `seed` is always among the names
 *
 * The program sets up, calls bench_start, works, calls bench_stop, checks its results, and calls
 * bench_report. That prints the row, `name=value` pairs on one line:
 *
 *     operations=1000000 bytes=200000000 wall_ns=41000000 cpu_ns=40000000 p99_ns=120 peak_rss_bytes=...
 *
 * Any pair from bench_note is shown beside the result. A failed check exits with a message. */
#ifndef BEDPLATE_BENCH_H
#define BEDPLATE_BENCH_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition, why)                                                         \
    do {                                                                                \
        if (__builtin_expect(!(condition), 0)) {                                        \
            fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #condition, why);    \
            _exit(1);                                                                   \
        }                                                                               \
    } while (0)
#define REQUIRE_SYSTEM(condition) REQUIRE(condition, strerror(errno))
#define REQUIRE_BEDPLATE(call) REQUIRE((call) == BPL_OK, bpl_last_error())

static inline int bench_is(char **argv, const char *workload) {
    return argv[1] && strcmp(argv[1], workload) == 0;
}

static inline uint64_t bench_parameter(char **argv, const char *name) {
    size_t len = strlen(name);
    while (*argv && !(strncmp(*argv, name, len) == 0 && (*argv)[len] == '=')) argv++;
    REQUIRE(*argv, name);
    return strtoull(*argv + len + 1, NULL, 10);
}

/* SplitMix64: any state is a good seed. */
static inline uint64_t bench_random(uint64_t *state) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return mixed ^ mixed >> 31;
}

static inline uint32_t bench_below(uint64_t *state, uint32_t bound) {
    return (uint32_t)((bench_random(state) >> 32) * bound >> 32);
}

/* Page-aligned bytes that do not compress. The caller frees them. */
static inline unsigned char *bench_random_bytes(uint64_t seed, size_t len) {
    void *bytes;
    REQUIRE(posix_memalign(&bytes, 4096, len + 8) == 0, "no memory");
    for (size_t word = 0; word * 8 < len; word++) ((uint64_t *)bytes)[word] = bench_random(&seed);
    return (unsigned char *)bytes;
}

static inline uint64_t bench_clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static inline uint64_t bench_now_ns(void) { return bench_clock_ns(CLOCK_MONOTONIC); }

/* Latencies, in 16 steps for each power of two. Zero it first, and keep one for each thread.
 * Reading the clock costs tens of ns, so time only one in BENCH_SAMPLE_EVERY of a fast operation. */
enum { BENCH_BUCKETS = 64 * 16, BENCH_SAMPLE_EVERY = 251 };
typedef struct bench_latencies { uint64_t counts[BENCH_BUCKETS]; } bench_latencies;

static inline void bench_record(bench_latencies *latencies, uint64_t started_ns) {
    uint64_t ns = bench_now_ns() - started_ns;
    int shift = 59 - __builtin_clzll(ns | 16);
    latencies->counts[shift * 16 + (ns >> shift)]++;
}

static inline void bench_merge(bench_latencies *into, const bench_latencies *from) {
    for (int bucket = 0; bucket < BENCH_BUCKETS; bucket++) into->counts[bucket] += from->counts[bucket];
}

/* The top of the bucket that holds this fraction of the latencies. */
static inline uint64_t bench_percentile_ns(const bench_latencies *latencies, double fraction) {
    uint64_t total = 0, seen = 0;
    for (int bucket = 0; bucket < BENCH_BUCKETS; bucket++) total += latencies->counts[bucket];
    int bucket = 0;
    while ((double)(seen += latencies->counts[bucket]) < fraction * (double)total) bucket++;
    int shift = bucket < 32 ? 0 : bucket / 16 - 1;
    return ((uint64_t)(bucket - shift * 16 + 1) << shift) - 1;
}

/* A size from /proc/self/status: "VmRSS" is what is resident now, and "VmHWM" its peak. */
static inline uint64_t bench_memory_bytes(const char *field) {
    char line[256] = "";
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE_SYSTEM(status);
    while (strncmp(line, field, strlen(field)) != 0) REQUIRE(fgets(line, sizeof line, status), field);
    fclose(status);
    return strtoull(line + strlen(field) + 1, NULL, 10) * 1024;
}

/* Elapsed time, and the CPU time of all threads. */
typedef struct bench_timer { uint64_t wall_ns, cpu_ns; } bench_timer;

static inline bench_timer bench_start(void) {
    bench_timer timer;
    timer.cpu_ns = bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    timer.wall_ns = bench_now_ns();
    return timer;
}

static inline void bench_stop(bench_timer *timer) {
    timer->wall_ns = bench_now_ns() - timer->wall_ns;
    timer->cpu_ns = bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - timer->cpu_ns;
}

static inline void bench_note(const char *name, double value) { printf("%s=%.17g ", name, value); }

/* `bytes` is the payload moved, or 0. `latencies` may be NULL. */
static inline void bench_report(bench_timer timer, uint64_t operations, uint64_t bytes,
                                const bench_latencies *latencies) {
    bench_note("operations", (double)operations);
    bench_note("bytes", (double)bytes);
    bench_note("wall_ns", (double)timer.wall_ns);
    bench_note("cpu_ns", (double)timer.cpu_ns);
    if (latencies) bench_note("p99_ns", (double)bench_percentile_ns(latencies, 0.99));
    bench_note("peak_rss_bytes", (double)bench_memory_bytes("VmHWM"));
    putchar('\n');
}

#endif
