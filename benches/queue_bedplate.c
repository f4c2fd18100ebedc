/* Bedplate through a queue, or with USE_GET_MANY a batch at a time through a view. */
#include <bedplate.h>

#include "queue.h"

static bpl_store *store;
static bpl_partition *partition;
static bpl_view *view;
static bpl_file *file;
static bpl_space space;
static bpl_seid first_seid;

static void open_store(const workload *load) {
    const char *drive = "store";
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = load->memory_bytes;
    REQUIRE_BEDPLATE(bpl_store_open(&drive, 1, BPL_CREATE, &options, &store));
    REQUIRE_BEDPLATE(bpl_partition_open(store, "bench", BPL_CREATE, &partition));
}

static void write_file(const workload *load) {
    bpl_file_writer *writer;
    REQUIRE_BEDPLATE(bpl_file_create(partition, "pages", 5, NULL, &writer));
    for (uint32_t page = 0; page < load->count; page++) REQUIRE_BEDPLATE(bpl_file_append(writer, page_bytes(page), load->bytes));
    REQUIRE_BEDPLATE(bpl_file_publish(writer));
}

static void write_objects(const workload *load) {
    bpl_txn *txn;
    REQUIRE_BEDPLATE(bpl_txn_begin(partition, BPL_WAIT, &txn));
    REQUIRE_BEDPLATE(bpl_txn_open_space(txn, "pages", BPL_CREATE, &space));
    REQUIRE_BEDPLATE(bpl_txn_allocate(txn, space, load->count, &first_seid));
    for (uint32_t page = 0; page < load->count; page++)
        REQUIRE_BEDPLATE(bpl_txn_put(txn, space, first_seid + page, page_bytes(page), load->bytes));
    REQUIRE_BEDPLATE(bpl_txn_commit(txn, BPL_DURABLE, NULL));
}

void pages_load(const workload *load) {
    open_store(load);
    (load->in_one_file ? write_file : write_objects)(load);
    pages_close();
    open_store(load);
    REQUIRE_BEDPLATE(bpl_view_open(partition, &view));
    if (load->in_one_file) REQUIRE_BEDPLATE(bpl_file_open(view, "pages", 5, &file));
}

void pages_close(void) {
    bpl_file_close(file);
    bpl_view_close(view);
    bpl_partition_close(partition);
    REQUIRE_BEDPLATE(bpl_store_close(store));
}

#ifdef USE_GET_MANY

void pages_read(const workload *load) {
    bpl_seid seids[MAX_DEPTH];
    bpl_slice objects[MAX_DEPTH];
    for (uint32_t count; (count = next_batch(load, seids)) > 0; bpl_view_unpin_all(view)) {
        for (uint32_t slot = 0; slot < count; slot++) seids[slot] += first_seid;
        REQUIRE_BEDPLATE(bpl_view_get_many(view, space, seids, count, objects));
        for (uint32_t slot = 0; slot < count; slot++) page_arrived(slot, objects[slot].data, objects[slot].len);
    }
}

#else

static void submit(const workload *load, bpl_queue *queue, uint32_t slot, unsigned char *into) {
    uint32_t page;
    if (!next_page(slot, &page)) return;
    REQUIRE_BEDPLATE(file ? bpl_queue_read_file(queue, file, page * load->bytes, into, load->bytes, slot)
                          : bpl_queue_read_object(queue, view, space, first_seid + page, 0, into, load->bytes, slot));
}

void pages_read(const workload *load) {
    bpl_queue *queue;
    bpl_completion done[MAX_DEPTH];
    unsigned char *buffers = bench_random_bytes(0, load->depth * load->bytes);
    REQUIRE_BEDPLATE(bpl_queue_open(store, load->depth, &queue));
    for (uint32_t slot = 0; slot < load->depth; slot++) submit(load, queue, slot, buffers + slot * load->bytes);
    while (bpl_queue_pending(queue) > 0) {
        size_t count;
        REQUIRE_BEDPLATE(bpl_queue_collect(queue, done, load->depth, 1, BPL_WAIT, &count));
        for (size_t at = 0; at < count; at++) {
            uint32_t slot = (uint32_t)done[at].tag;
            REQUIRE(done[at].status == BPL_OK, done[at].message);
            page_arrived(slot, buffers + slot * load->bytes, done[at].got);
            submit(load, queue, slot, buffers + slot * load->bytes);
        }
    }
    bpl_queue_close(queue);
    free(buffers);
}

#endif
