/* LMDB with integer keys, appends, and renewed read transactions. Its lazy mode (no sync, into a
 * writable map) is weaker than Bedplate's, as a power loss may damage the database. */
#include <lmdb.h>

#include "engine.h"

#define REQUIRE_LMDB(call)                             \
    do {                                               \
        int code = (call);                             \
        REQUIRE(code == 0 && #call, mdb_strerror(code)); \
    } while (0)

static MDB_env *env;
static MDB_dbi table;

struct session { MDB_txn *writer, *reader; MDB_cursor *appender; };

void engine_open(engine_use use, uint32_t count, size_t object_bytes) {
    MDB_txn *txn;
    REQUIRE_LMDB(mdb_env_create(&env));
    REQUIRE_LMDB(mdb_env_set_mapsize(env, 16 * MEMORY_BYTES + 4 * (size_t)count * object_bytes));
    /* A load is faster through write calls than through page faults. */
    unsigned lazy = use == FOR_LOAD ? MDB_NOSYNC : MDB_NOSYNC | MDB_WRITEMAP;
    REQUIRE_LMDB(mdb_env_open(env, ".", MDB_NOTLS | MDB_NOMEMINIT | (use == FOR_DURABLE_COMMITS ? 0 : lazy), 0600));
    REQUIRE_LMDB(mdb_txn_begin(env, NULL, 0, &txn));
    REQUIRE_LMDB(mdb_dbi_open(txn, NULL, MDB_INTEGERKEY, &table));
    REQUIRE_LMDB(mdb_txn_commit(txn));
}

void engine_sync(void) { REQUIRE_LMDB(mdb_env_sync(env, 1)); }
void engine_settle(void) {}
void engine_close(void) { mdb_env_close(env); }

session *session_open(void) { return (session *)calloc(1, sizeof(session)); }

void session_close(session *self) {
    mdb_txn_abort(self->reader);
    free(self);
}

void write_begin(session *self, uint32_t new_objects) {
    REQUIRE_LMDB(mdb_txn_begin(env, NULL, 0, &self->writer));
    if (new_objects) REQUIRE_LMDB(mdb_cursor_open(self->writer, table, &self->appender));
}

void write_insert(session *self, uint32_t id, const void *data, size_t len) {
    MDB_val key = {sizeof id, &id}, value = {len, (void *)data};
    REQUIRE_LMDB(mdb_cursor_put(self->appender, &key, &value, MDB_APPEND));
}

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    MDB_val key = {sizeof id, &id}, value = {len, (void *)data};
    REQUIRE_LMDB(mdb_put(self->writer, table, &key, &value, 0));
}

void write_commit(session *self) { REQUIRE_LMDB(mdb_txn_commit(self->writer)); }

void read_begin(session *self) {
    REQUIRE_LMDB(self->reader ? mdb_txn_renew(self->reader) : mdb_txn_begin(env, NULL, MDB_RDONLY, &self->reader));
}

const void *read_get(session *self, uint32_t id, size_t *len) {
    MDB_val key = {sizeof id, &id}, value;
    REQUIRE_LMDB(mdb_get(self->reader, table, &key, &value));
    *len = value.mv_size;
    return value.mv_data;
}

void read_end(session *self) { mdb_txn_reset(self->reader); }
