/* SQLite with a rowid table and prepared statements, in WAL mode. Writers share one connection under
 * a mutex, which beats the busy handler, and it locks the file once unless readers run beside it.
 * A load skips the WAL, so that its pages are written only once. */
#include <pthread.h>
#include <sqlite3.h>

#include "engine.h"

#define DATABASE "objects.db"

struct session {
    sqlite3 *db;
    sqlite3_stmt *begin, *commit, *insert, *update, *select;
};

static engine_use purpose;
static session shared;
static pthread_mutex_t writer_lock = PTHREAD_MUTEX_INITIALIZER;

static void execute(sqlite3 *db, const char *sql) {
    REQUIRE(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, sqlite3_errmsg(db));
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement;
    REQUIRE(sqlite3_prepare_v3(db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) == SQLITE_OK,
            sqlite3_errmsg(db));
    return statement;
}

static void run(sqlite3_stmt *statement) {
    REQUIRE(sqlite3_step(statement) == SQLITE_DONE, sqlite3_errmsg(sqlite3_db_handle(statement)));
    sqlite3_reset(statement);
}

static void connect_with(session *self, const char *set_up) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    REQUIRE(sqlite3_open_v2(DATABASE, &self->db, flags, NULL) == SQLITE_OK, sqlite3_errmsg(self->db));
    sqlite3_busy_timeout(self->db, 10000);
    execute(self->db, set_up);
    self->begin = prepare(self->db, "BEGIN");
    self->commit = prepare(self->db, "COMMIT");
    self->insert = prepare(self->db, "INSERT INTO objects VALUES (?1, ?2)");
    self->update = prepare(self->db, "UPDATE objects SET data = ?2 WHERE id = ?1");
    self->select = prepare(self->db, "SELECT data FROM objects WHERE id = ?1");
}

static void disconnect(session *self) {
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(self->db, NULL));) sqlite3_finalize(statement);
    sqlite3_close(self->db);
}

void engine_open(engine_use use, uint32_t count, size_t object_bytes) {
    (void)count;
    purpose = use;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    int large_pages = use == FOR_LOAD || (use == FOR_READS && object_bytes > 1000);
    /* A short WAL is soon overwritten in place, which syncs faster; a long one is checkpointed less often. */
    char *set_up = sqlite3_mprintf(
        "PRAGMA page_size = %d; PRAGMA locking_mode = %s; PRAGMA journal_mode = %s; PRAGMA synchronous = %s;"
        "PRAGMA wal_autocheckpoint = %d; PRAGMA cache_size = -%d; PRAGMA mmap_size = %d;"
        "CREATE TABLE objects (id INTEGER PRIMARY KEY, data BLOB)",
        large_pages ? 65536 : 4096, use == FOR_READERS_AND_WRITER ? "NORMAL" : "EXCLUSIVE",
        use == FOR_LOAD ? "MEMORY" : "WAL", use == FOR_DURABLE_COMMITS ? "FULL" : "OFF",
        use == FOR_DURABLE_COMMITS ? 1000 : 10000, use == FOR_LOAD ? 16384 : (int)(MEMORY_BYTES >> 10),
        use == FOR_READERS_AND_WRITER ? (int)MEMORY_BYTES : 0);
    connect_with(&shared, set_up);
    sqlite3_free(set_up);
}

/* With synchronous off, SQLite syncs nothing, so this does. */
void engine_sync(void) {
    execute(shared.db, "PRAGMA wal_checkpoint(FULL)");
    sqlite3_file *file;
    REQUIRE(sqlite3_file_control(shared.db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK, DATABASE);
    REQUIRE(file->pMethods->xSync(file, SQLITE_SYNC_NORMAL) == SQLITE_OK, DATABASE);
}

void engine_settle(void) {}
void engine_close(void) { disconnect(&shared); }

session *session_open(void) {
    if (purpose != FOR_READERS_AND_WRITER) return &shared;
    session *self = (session *)malloc(sizeof *self);
    connect_with(self, "PRAGMA mmap_size = 1073741824");
    return self;
}

void session_close(session *self) {
    if (self == &shared) return;
    disconnect(self);
    free(self);
}

/* A lone update is its own transaction. */
void write_begin(session *self, uint32_t new_objects) {
    (void)self;
    pthread_mutex_lock(&writer_lock);
    if (new_objects) run(shared.begin);
}

static void write_with(sqlite3_stmt *statement, uint32_t id, const void *data, size_t len) {
    sqlite3_bind_int64(statement, 1, id);
    sqlite3_bind_blob64(statement, 2, data, len, SQLITE_STATIC);
    run(statement);
}

void write_insert(session *self, uint32_t id, const void *data, size_t len) {
    (void)self;
    write_with(shared.insert, id, data, len);
}

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    (void)self;
    write_with(shared.update, id, data, len);
}

void write_commit(session *self) {
    (void)self;
    if (!sqlite3_get_autocommit(shared.db)) run(shared.commit);
    pthread_mutex_unlock(&writer_lock);
}

void read_begin(session *self) { run(self->begin); }

const void *read_get(session *self, uint32_t id, size_t *len) {
    sqlite3_reset(self->select);
    sqlite3_bind_int64(self->select, 1, id);
    REQUIRE(sqlite3_step(self->select) == SQLITE_ROW, sqlite3_errmsg(self->db));
    const void *object = sqlite3_column_blob(self->select, 0);
    *len = (size_t)sqlite3_column_bytes(self->select, 0);
    return object;
}

void read_end(session *self) {
    sqlite3_reset(self->select);
    run(self->commit);
}
