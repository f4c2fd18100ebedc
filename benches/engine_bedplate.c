/* Bedplate with default options: its store, or with USE_PSPACE a PSpace in it. */
#include <bedplate.h>

#include "engine.h"

static bpl_store *store;
static bpl_partition *partition;
static uint32_t commit_flags;

static void open_objects(void);
static void close_objects(void);

static bpl_store_options options = BPL_STORE_OPTIONS_INIT;

void engine_limit(uint64_t memory_bytes, uint64_t capacity_bytes) {
    options.memory_bytes = memory_bytes;
    options.capacity_bytes = capacity_bytes;
}

void engine_open(engine_use use, uint32_t count, size_t object_bytes) {
    (void)count, (void)object_bytes;
    const char *drive = "store";
    commit_flags = use == FOR_DURABLE_COMMITS ? BPL_DURABLE : BPL_LAZY;
    REQUIRE_BEDPLATE(bpl_store_open(&drive, 1, BPL_CREATE, &options, &store));
    REQUIRE_BEDPLATE(bpl_partition_open(store, "bench", BPL_CREATE, &partition));
    open_objects();
}

void engine_sync(void) { REQUIRE_BEDPLATE(bpl_store_sync(store)); }
void engine_settle(void) {}

void engine_close(void) {
    close_objects();
    bpl_partition_close(partition);
    REQUIRE_BEDPLATE(bpl_store_close(store));
}

void write_insert(session *self, uint32_t id, const void *data, size_t len) { write_update(self, id, data, len); }

#ifdef USE_PSPACE

static bpl_pspace *pspace;
struct session { bpl_ptxn *txn; };

static void open_objects(void) { REQUIRE_BEDPLATE(bpl_pspace_open(partition, "objects", BPL_CREATE, NULL, &pspace)); }
static void close_objects(void) { REQUIRE_BEDPLATE(bpl_pspace_close(pspace)); }

void write_begin(session *self, uint32_t new_objects) {
    bpl_oid first;
    REQUIRE_BEDPLATE(bpl_ptxn_begin(pspace, BPL_WAIT, &self->txn));
    if (new_objects) REQUIRE_BEDPLATE(bpl_ptxn_allocate(self->txn, new_objects, &first));
}

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    REQUIRE_BEDPLATE(bpl_ptxn_put(self->txn, id, data, len));
}

void write_commit(session *self) { REQUIRE_BEDPLATE(bpl_ptxn_commit(self->txn, commit_flags)); }

void read_begin(session *self) { write_begin(self, 0); }
void read_end(session *self) { bpl_ptxn_abort(self->txn); }

const void *read_get(session *self, uint32_t id, size_t *len) {
    bpl_slice object;
    REQUIRE_BEDPLATE(bpl_ptxn_get(self->txn, id, &object));
    *len = object.len;
    return object.data;
}

#else

static bpl_space space;
struct session { bpl_txn *txn; bpl_view *view; };

static void open_objects(void) {
    bpl_txn *txn;
    REQUIRE_BEDPLATE(bpl_txn_begin(partition, BPL_WAIT, &txn));
    REQUIRE_BEDPLATE(bpl_txn_open_space(txn, "objects", BPL_CREATE, &space));
    REQUIRE_BEDPLATE(bpl_txn_commit(txn, BPL_DURABLE, NULL));
}

static void close_objects(void) {}

void write_begin(session *self, uint32_t new_objects) {
    bpl_seid first;
    REQUIRE_BEDPLATE(bpl_txn_begin(partition, BPL_WAIT, &self->txn));
    if (new_objects) REQUIRE_BEDPLATE(bpl_txn_allocate(self->txn, space, new_objects, &first));
}

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    REQUIRE_BEDPLATE(bpl_txn_put(self->txn, space, id, data, len));
}

void write_commit(session *self) { REQUIRE_BEDPLATE(bpl_txn_commit(self->txn, commit_flags, NULL)); }

void read_begin(session *self) { REQUIRE_BEDPLATE(bpl_view_open(partition, &self->view)); }
void read_end(session *self) { bpl_view_close(self->view); }

const void *read_get(session *self, uint32_t id, size_t *len) {
    bpl_slice object;
    REQUIRE_BEDPLATE(bpl_view_get(self->view, space, id, &object));
    *len = object.len;
    return object.data;
}

#endif

session *session_open(void) { return (session *)calloc(1, sizeof(session)); }
void session_close(session *self) { free(self); }
