/* The file workloads: `count` pieces of `bytes` each, as one stream or as a file each. */
#include "files.h"

enum { STAMP_EVERY = 4096 };

static uint64_t count;
static size_t piece_bytes;
static unsigned char *piece, *buffer;
static bench_latencies latencies;

/* Marks each block with its place, so that no two are alike. */
static void stamp(uint64_t index) {
    for (size_t at = 0; at + 8 <= piece_bytes; at += STAMP_EVERY) {
        uint64_t place = index * piece_bytes + at;
        memcpy(piece + at, &place, 8);
    }
}

static void verify_piece(uint64_t offset, uint64_t index) {
    stamp(index);
    REQUIRE(file_read(offset, buffer, piece_bytes) == piece_bytes, "short read");
    REQUIRE(memcmp(buffer, piece, piece_bytes) == 0, "wrong bytes");
}

static void write_stream(void) {
    file_create("stream");
    for (uint64_t index = 0; index < count; index++) {
        stamp(index);
        uint64_t started_ns = bench_now_ns();
        file_append(piece, piece_bytes);
        bench_record(&latencies, started_ns);
    }
    file_publish();
}

/* Checks each piece's first mark. */
static void read_stream(void) {
    file_open("stream");
    for (uint64_t offset = 0; offset < count * piece_bytes; offset += piece_bytes) {
        uint64_t started_ns = bench_now_ns();
        REQUIRE(file_read(offset, buffer, piece_bytes) == piece_bytes, "short read");
        bench_record(&latencies, started_ns);
        REQUIRE(memcmp(buffer, &offset, 8) == 0, "wrong bytes");
    }
    file_close();
}

static void verify_stream(void) {
    file_open("stream");
    for (uint64_t index = 0; index < count; index++) verify_piece(index * piece_bytes, index);
    file_close();
}

static const char *name_of(uint64_t index) {
    static char name[32];
    snprintf(name, sizeof name, "file-%llu", (unsigned long long)index);
    return name;
}

static void publish_files(void) {
    for (uint64_t index = 0; index < count; index++) {
        stamp(index);
        uint64_t started_ns = bench_now_ns();
        file_create(name_of(index));
        file_append(piece, piece_bytes);
        file_publish();
        bench_record(&latencies, started_ns);
    }
}

static void verify_files(void) {
    for (uint64_t index = 0; index < count; index++) {
        file_open(name_of(index));
        verify_piece(0, index);
        file_close();
    }
}

int main(int argc, char **argv) {
    (void)argc;
    count = bench_parameter(argv, "count");
    piece_bytes = bench_parameter(argv, "bytes");
    REQUIRE(count > 0 && piece_bytes >= 8, "pieces are at least 8 bytes");
    piece = bench_random_bytes(bench_parameter(argv, "seed"), piece_bytes);
    buffer = bench_random_bytes(0, piece_bytes);
    int is_slow = bench_is(argv, "slow_write") || bench_is(argv, "slow_read");
    int is_read = bench_is(argv, "read") || bench_is(argv, "slow_read"), is_publish = bench_is(argv, "publish");
    REQUIRE(is_slow || is_read || is_publish || bench_is(argv, "write"), "unknown workload");

    files_open(is_slow);
    if (is_read) {
        write_stream();
        memset(&latencies, 0, sizeof latencies);
        files_close();
        files_open(is_slow);
    }
    bench_timer timer = bench_start();
    (is_read ? read_stream : is_publish ? publish_files : write_stream)();
    bench_stop(&timer);
    bench_report(timer, count, count * piece_bytes, &latencies);
    (is_publish ? verify_files : verify_stream)();
    files_close();
    return 0;
}
