/* Overwrites of data that is far larger than memory, on whichever engine this is linked with. */
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "engine.h"

enum { LOAD_BATCH = 100, MIB = 1 << 20 };

/* An object is its id, its version, and random bytes. */
static uint32_t count, *versions;
static size_t object_bytes;
static unsigned char *object;
static uint64_t random_state;

/* Zipf's law, sampled as in Gray et al., "Quickly generating billion-record synthetic databases". */
static double theta, zeta, eta;

static void prepare_zipf(void) {
    for (uint32_t rank = 1; rank <= count; rank++) zeta += pow(rank, -theta);
    eta = (1 - pow(2.0 / count, 1 - theta)) / (1 - (1 + pow(2, -theta)) / zeta);
}

static uint32_t choose(void) {
    if (theta == 0) return bench_below(&random_state, count);
    double uniform = (double)(bench_random(&random_state) >> 11) / 0x1p53;
    uint64_t rank = uniform * zeta < 1                    ? 0
                    : uniform * zeta < 1 + pow(2, -theta) ? 1
                                                          : (uint64_t)(count * pow(eta * uniform - eta + 1, 1 / (1 - theta)));
    return (uint32_t)(rank * 2654435761u % count); /* a prime, so popular objects are scattered */
}

static const void *stamped(uint32_t index) {
    uint32_t head[2] = {FIRST_ID + index, versions[index]};
    return memcpy(object, head, sizeof head);
}

static void load(session *writer) {
    for (uint32_t index = 0; index < count;) {
        uint32_t batch = count - index < LOAD_BATCH ? count - index : (uint32_t)LOAD_BATCH;
        write_begin(writer, batch);
        for (; batch > 0; batch--, index++) write_insert(writer, FIRST_ID + index, stamped(index), object_bytes);
        write_commit(writer);
    }
}

static uint64_t disk_bytes, peak_disk_bytes;

static int add_blocks(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)path, (void)walk;
    if (type == FTW_F) disk_bytes += (uint64_t)status->st_blocks * 512;
    return 0;
}

static void overwrite(session *writer, uint64_t operations, bench_latencies *latencies) {
    for (uint64_t done = 0; done < operations; done++) {
        uint32_t index = choose();
        versions[index]++;
        uint64_t started_ns = bench_now_ns();
        write_begin(writer, 0);
        write_update(writer, FIRST_ID + index, stamped(index), object_bytes);
        write_commit(writer);
        if (latencies) bench_record(latencies, started_ns);
        if (done % 4096 == 0) {
            disk_bytes = 0;
            nftw(".", add_blocks, 8, FTW_PHYS);
            if (disk_bytes > peak_disk_bytes) peak_disk_bytes = disk_bytes;
        }
    }
}

/* All that the process has sent to a disk, from any thread. */
static double written_bytes(void) {
    char line[128];
    double bytes = -1;
    FILE *io = fopen("/proc/self/io", "r");
    REQUIRE_SYSTEM(io);
    while (bytes < 0 && fgets(line, sizeof line, io)) sscanf(line, "write_bytes: %lf", &bytes);
    fclose(io);
    return bytes;
}

/* After a crash the versions are unknown, so each object's own is taken. */
static void verify(uint32_t stride, int knows_versions) {
    session *reader = session_open();
    read_begin(reader);
    for (uint32_t index = 0; index < count; index += stride) {
        size_t len;
        const unsigned char *found = (const unsigned char *)read_get(reader, FIRST_ID + index, &len);
        if (!knows_versions) memcpy(&versions[index], found + sizeof(uint32_t), sizeof(uint32_t));
        REQUIRE(len == object_bytes && memcmp(found, stamped(index), len) == 0, "wrong bytes");
    }
    read_end(reader);
    session_close(reader);
}

static session *reach_steady_state(uint64_t operations) {
    engine_open(FOR_LAZY_COMMITS, count, object_bytes);
    session *writer = session_open();
    load(writer);
    overwrite(writer, operations, NULL);
    engine_sync();
    return writer;
}

int main(int argc, char **argv) {
    (void)argc;
    static bench_latencies latencies;
    uint64_t live_bytes = bench_parameter(argv, "live_mib") * MIB, percent = bench_parameter(argv, "percent_live");
    object_bytes = bench_parameter(argv, "bytes");
    count = (uint32_t)(live_bytes / object_bytes);
    random_state = bench_parameter(argv, "seed");
    theta = (double)bench_parameter(argv, "zipf_percent") / 100;
    versions = (uint32_t *)calloc(count, sizeof *versions);
    object = bench_random_bytes(random_state, object_bytes);
    REQUIRE(versions && count > 2 && object_bytes >= 8, "objects are at least 8 bytes");
    if (theta > 0) prepare_zipf();
    engine_limit(live_bytes / 10, percent ? live_bytes * 100 / percent : 0);
    uint64_t warm_up = bench_parameter(argv, "warm_up_percent") * count / 100;
    uint64_t operations = bench_is(argv, "reopen") ? 1 : bench_parameter(argv, "operations");
    bench_timer timer;

    if (bench_is(argv, "reopen")) {
        pid_t child = fork();
        if (child == 0) {
            /* Each seed stops at another distance from the last checkpoint. */
            reach_steady_state(warm_up + bench_below(&random_state, (uint32_t)(64 * MIB / object_bytes)));
            raise(SIGKILL);
        }
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && WIFSIGNALED(status), "the writer failed");
        timer = bench_start();
        engine_open(FOR_LAZY_COMMITS, count, object_bytes);
        verify(count, 0);
        bench_stop(&timer);
        bench_report(timer, operations, 0, NULL);
    } else {
        session *writer = reach_steady_state(warm_up);
        if (bench_is(argv, "durable")) {
            session_close(writer);
            engine_close();
            engine_open(FOR_DURABLE_COMMITS, count, object_bytes);
            writer = session_open();
            overwrite(writer, count / 8, NULL); /* until the cache is full again */
        }
        double written_before = written_bytes();
        timer = bench_start();
        overwrite(writer, operations, &latencies);
        engine_sync();
        bench_stop(&timer);
        session_close(writer);
        bench_note("written/put", (written_bytes() - written_before) / (double)(operations * object_bytes));
        bench_note("peak_disk/live", (double)peak_disk_bytes / (double)live_bytes);
        bench_note("median_us", (double)bench_percentile_ns(&latencies, 0.5) / 1000);
        bench_note("p99.9_us", (double)bench_percentile_ns(&latencies, 0.999) / 1000);
        bench_report(timer, operations, operations * object_bytes, &latencies);
    }
    verify((uint32_t)bench_parameter(argv, "verify_stride"), !bench_is(argv, "reopen"));
    engine_close();
    return 0;
}
