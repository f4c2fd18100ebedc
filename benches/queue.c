/* Random reads from the disk, many in flight. Workloads: `file` and `objects`. */
#include "queue.h"

enum { NOISE_BYTES = 1 << 20, SAMPLE_EVERY = 7 };

static workload load;
static unsigned char *noise, *page_buffer;
static uint64_t random_state, issued, arrived, deadline_ns;
static int is_checking, is_over;
static bench_latencies latencies;
static struct { uint32_t page; uint64_t started_ns; } slots[MAX_DEPTH];

const unsigned char *page_bytes(uint32_t page) {
    memcpy(page_buffer, noise + page * 4099u % NOISE_BYTES, load.bytes);
    memcpy(page_buffer, &page, 4);
    memcpy(page_buffer + load.bytes - 4, &page, 4);
    return page_buffer;
}

int next_page(uint32_t slot, uint32_t *page) {
    slots[slot].started_ns = !is_checking && issued % SAMPLE_EVERY == 0 ? bench_now_ns() : 0;
    is_over |= is_checking ? issued == load.count : slots[slot].started_ns > deadline_ns;
    if (is_over) return 0;
    *page = slots[slot].page = is_checking ? (uint32_t)issued : bench_below(&random_state, load.count);
    issued++;
    return 1;
}

void page_arrived(uint32_t slot, const void *data, size_t len) {
    uint32_t page = slots[slot].page;
    REQUIRE(len == load.bytes, "a wrong length");
    REQUIRE(memcmp(data, &page, 4) == 0 && memcmp((const char *)data + len - 4, &page, 4) == 0, "a wrong page");
    REQUIRE(!is_checking || memcmp(data, page_bytes(page), len) == 0, "wrong bytes");
    if (slots[slot].started_ns) bench_record(&latencies, slots[slot].started_ns);
    arrived++;
}

/* Returns how many pages were read. */
static uint64_t read_for(uint64_t millis) {
    issued = arrived = 0;
    is_over = 0;
    deadline_ns = bench_now_ns() + millis * 1000000;
    pages_read(&load);
    REQUIRE(arrived == issued, "a read was lost");
    return arrived;
}

int main(int argc, char **argv) {
    (void)argc;
    load.in_one_file = bench_is(argv, "file");
    load.count = (uint32_t)bench_parameter(argv, "count");
    load.depth = (uint32_t)bench_parameter(argv, "depth");
    load.bytes = bench_parameter(argv, "bytes");
    load.memory_bytes = load.in_one_file ? 0 : load.bytes * load.count / bench_parameter(argv, "times_memory");
    REQUIRE(load.bytes >= 8 && load.depth >= 1 && load.depth <= MAX_DEPTH, "the size or depth is out of range");
    random_state = bench_parameter(argv, "seed");
    noise = bench_random_bytes(random_state, NOISE_BYTES + load.bytes);
    page_buffer = bench_random_bytes(0, load.bytes);
    pages_load(&load);

    read_for(bench_parameter(argv, "warm_millis"));
    memset(&latencies, 0, sizeof latencies);
    bench_timer timer = bench_start();
    uint64_t reads = read_for(bench_parameter(argv, "millis"));
    bench_stop(&timer);

    is_checking = 1;
    read_for(0);
    pages_close();
    bench_report(timer, reads, reads * load.bytes, &latencies);
    return 0;
}
