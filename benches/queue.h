/* What queue.c asks of a contestant: to hold numbered pages of one size, and read them at random. */
#ifndef BEDPLATE_QUEUE_H
#define BEDPLATE_QUEUE_H

#include "bench.h"

enum { MAX_DEPTH = 1024 };

typedef struct workload {
    int in_one_file; /* or else each page is an object */
    uint32_t count, depth;
    size_t bytes, memory_bytes; /* 0 for the default */
} workload;

/* Stores every page, durably, and leaves none in memory. */
void pages_load(const workload *load);
/* Reads, with up to `depth` slots in flight, until next_page says to stop. */
void pages_read(const workload *load);
void pages_close(void);

/* From queue.c. A page's bytes are valid until the next call. */
const unsigned char *page_bytes(uint32_t page);
int next_page(uint32_t slot, uint32_t *page);
void page_arrived(uint32_t slot, const void *data, size_t len);

/* For those that read a batch at a time: fills slots from 0 on, and returns how many. */
static inline uint32_t next_batch(const workload *load, uint32_t *pages) {
    uint32_t count = 0;
    while (count < load->depth && next_page(count, &pages[count])) count++;
    return count;
}

#endif
