#include "database.h"

#include <stdlib.h>
#include <string.h>

#include "commit.h"

enum { CACHE_CHECK_BYTES = 16 };

static int is_writer(const database_file *file) { return file->lock >= SQLITE_LOCK_RESERVED; }

/* Makes sure of a view. With no lock, as when the header is read at open, it is for one call. */
static int enter(database_file *file, int otherwise) {
    if (file->bytes.view) return SQLITE_OK;
    if (file->lock == SQLITE_LOCK_SHARED) return fail(otherwise, "an earlier failure lost this reader's snapshot");
    return io_code(is_writer(file) ? image_begin(&file->bytes) : image_snapshot(&file->bytes), otherwise);
}

static void leave(database_file *file) {
    if (file->lock == SQLITE_LOCK_NONE) image_end(&file->bytes);
}

static void forget_writes(database_file *file) {
    commit_withdraw(file);
    image_end(&file->bytes);
    file->must_sync = file->is_rolling_back = 0;
}

static int read_bytes(database_file *file, void *into, int len, sqlite3_int64 offset) {
    int was_paused = commit_pause(file), code = enter(file, SQLITE_IOERR_READ);
    if (code == SQLITE_OK)
        code = io_code(image_read(&file->bytes, into, (size_t)len, (uint64_t)offset), SQLITE_IOERR_READ);
    if (code == SQLITE_OK && (uint64_t)(offset + len) > file->bytes.root.length) code = SQLITE_IOERR_SHORT_READ;
    leave(file);
    commit_resume(file, was_paused);
    return code;
}

/* The pager reads just these bytes when it starts afresh, and keeps its cache if they are as it left them. */
static int answer_cache_check(database_file *file, unsigned char *into) {
    /* In exclusive locking mode, no unlock follows a transaction that the pager has abandoned. */
    if (is_writer(file)) forget_writes(file);
    int code = read_bytes(file, into, CACHE_CHECK_BYTES, CHANGE_COUNTER);
    /* And a writer in that mode does not count its commits, as it does not expect readers. */
    if (code == SQLITE_OK && file->is_cache_stale) {
        for (int at = 0; at < CACHE_CHECK_BYTES; at++) into[at] ^= 0xff;
        file->is_cache_stale = 0;
    }
    return code;
}

static int on_read(sqlite3_file *base, void *into, int len, sqlite3_int64 offset) {
    database_file *file = (database_file *)base;
    if (offset == CHANGE_COUNTER && len == CACHE_CHECK_BYTES && file->lock != SQLITE_LOCK_NONE)
        return answer_cache_check(file, (unsigned char *)into);
    return read_bytes(file, into, len, offset);
}

/* A WAL would be a second log, so the mark that asks for one is taken off: from the pager's own copy
 * too, or it would open a WAL at its next read. The mark comes from a pragma or from a backup. */
static void unmark_wal(unsigned char *header) {
    if (!is_plain_header(header)) return;
    if (header[WRITE_VERSION] == 2) header[WRITE_VERSION] = 1;
    if (header[READ_VERSION] == 2) header[READ_VERSION] = 1;
}

/* After a failed write SQLite rolls back. That must succeed even in a full store, so its writes are dropped. */
static int give_up_if_failed(database_file *file, int code) {
    if (code == SQLITE_OK) return code;
    forget_writes(file);
    file->is_rolling_back = 1;
    return code;
}

static int enter_to_write(database_file *file, int otherwise) {
    return is_writer(file) ? enter(file, otherwise) : fail(otherwise, "a write came without the writer's lock");
}

static int on_write(sqlite3_file *base, const void *bytes, int len, sqlite3_int64 offset) {
    database_file *file = (database_file *)base;
    if (file->is_rolling_back) return SQLITE_OK;
    commit_withdraw(file);
    if (offset == 0 && len >= HEADER_BYTES) unmark_wal((unsigned char *)bytes);
    int code = enter_to_write(file, SQLITE_IOERR_WRITE);
    if (code == SQLITE_OK)
        code = io_code(image_write(&file->bytes, bytes, (size_t)len, (uint64_t)offset), SQLITE_IOERR_WRITE);
    return give_up_if_failed(file, code);
}

static int on_truncate(sqlite3_file *base, sqlite3_int64 length) {
    database_file *file = (database_file *)base;
    if (file->is_rolling_back) return SQLITE_OK;
    commit_withdraw(file);
    int code = enter_to_write(file, SQLITE_IOERR_TRUNCATE);
    if (code == SQLITE_OK) code = io_code(image_truncate(&file->bytes, (uint64_t)length), SQLITE_IOERR_TRUNCATE);
    return give_up_if_failed(file, code);
}

static int on_sync(sqlite3_file *base, int flags) {
    database_file *file = (database_file *)base;
    int was_paused = commit_pause(file);
    (void)flags;
    file->must_sync = 1;
    commit_resume(file, was_paused);
    return SQLITE_OK;
}

static int on_file_size(sqlite3_file *base, sqlite3_int64 *length) {
    database_file *file = (database_file *)base;
    int was_paused = commit_pause(file);
    /* SQLite asks in the second phase, where nothing may fail for a file that has been committed. */
    int code = file->bytes.is_committed ? SQLITE_OK : enter(file, SQLITE_IOERR_FSTAT);
    *length = (sqlite3_int64)file->bytes.root.length;
    leave(file);
    commit_resume(file, was_paused);
    return code;
}

static int become_reader(database_file *file) {
    int code = io_code(image_snapshot(&file->bytes), SQLITE_IOERR_RDLOCK);
    if (code != SQLITE_OK) return code;
    uint64_t sequence = bpl_view_sequence(file->bytes.view);
    file->is_cache_stale |= file->sequence != 0 && file->sequence != sequence;
    file->sequence = sequence;
    return SQLITE_OK;
}

static void release_writer(database_file *file) { __atomic_store_n(&file->database->has_writer, 0, __ATOMIC_RELEASE); }

static int become_writer(database_file *file) {
    if (__atomic_exchange_n(&file->database->has_writer, 1, __ATOMIC_ACQUIRE)) return SQLITE_BUSY;
    if (file->sequence < file->database->last_commit) {
        release_writer(file);
        return SQLITE_BUSY_SNAPSHOT;
    }
    image_end(&file->bytes);
    return SQLITE_OK;
}

static int on_lock(sqlite3_file *base, int lock) {
    database_file *file = (database_file *)base;
    if (lock <= file->lock) return SQLITE_OK;
    int code = file->lock == SQLITE_LOCK_NONE ? become_reader(file) : SQLITE_OK;
    if (code == SQLITE_OK && lock >= SQLITE_LOCK_RESERVED && !is_writer(file)) code = become_writer(file);
    if (code == SQLITE_OK) file->lock = lock;
    return code;
}

static int on_unlock(sqlite3_file *base, int lock) {
    database_file *file = (database_file *)base;
    if (lock >= file->lock) return SQLITE_OK;
    forget_writes(file);
    /* Before the next writer can commit. A failure is for the next read to report: the commit stands. */
    if (lock == SQLITE_LOCK_SHARED) become_reader(file);
    if (is_writer(file)) release_writer(file);
    file->lock = lock;
    return SQLITE_OK;
}

static int on_check_reserved_lock(sqlite3_file *base, int *is_reserved) {
    *is_reserved = __atomic_load_n(&((database_file *)base)->database->has_writer, __ATOMIC_RELAXED);
    return SQLITE_OK;
}

static int on_file_control(sqlite3_file *base, int operation, void *argument) {
    database_file *file = (database_file *)base;
    switch (operation) {
    case SQLITE_FCNTL_SYNC:
        file->is_rolling_back = 0;
        return is_writer(file) ? commit_prepare(file, (const char *)argument) : SQLITE_OK;
    case SQLITE_FCNTL_COMMIT_PHASETWO:
        if (file->is_rolling_back) return fail(SQLITE_IOERR_WRITE, "a write of this transaction has failed");
        return commit_connection(file);
    case SQLITE_FCNTL_PDB:
        file->connection = (sqlite3 **)argument;
        return SQLITE_OK;
    case SQLITE_FCNTL_LOCKSTATE:
        *(int *)argument = file->lock;
        return SQLITE_OK;
    case SQLITE_FCNTL_VFSNAME:
        *(char **)argument = sqlite3_mprintf("bedplate");
        return SQLITE_OK;
    default:
        return SQLITE_NOTFOUND;
    }
}

static int on_close(sqlite3_file *base) {
    database_file *file = (database_file *)base;
    on_unlock(base, SQLITE_LOCK_NONE);
    read_ahead_close(&file->bytes.scans);
    return registry_close(file->database);
}

static int on_sector_size(sqlite3_file *base) {
    (void)base;
    return CHUNK_BYTES;
}

static int on_device_characteristics(sqlite3_file *base) {
    (void)base;
    return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

/* No WAL is ever opened. That these exist is what lets `PRAGMA journal_mode=WAL` answer "wal". */
static int on_shm_map(sqlite3_file *base, int region, int bytes, int may_extend, void volatile **out) {
    (void)base, (void)region, (void)bytes, (void)may_extend, (void)out;
    return SQLITE_IOERR_SHMMAP;
}

static int on_shm_lock(sqlite3_file *base, int first, int count, int flags) {
    (void)base, (void)first, (void)count, (void)flags;
    return SQLITE_IOERR_SHMLOCK;
}

static void on_shm_barrier(sqlite3_file *base) { (void)base; }

static int on_shm_unmap(sqlite3_file *base, int should_delete) {
    (void)base, (void)should_delete;
    return SQLITE_OK;
}

static const sqlite3_io_methods methods = {
    2, on_close, on_read, on_write, on_truncate, on_sync, on_file_size, on_lock, on_unlock, on_check_reserved_lock,
    on_file_control, on_sector_size, on_device_characteristics, on_shm_map, on_shm_lock, on_shm_barrier, on_shm_unmap,
    NULL, NULL};

int database_open(const char *path, sqlite3_file *base, int flags, int *out_flags) {
    database_file *file = (database_file *)base;
    address place;
    memset(file, 0, sizeof *file);
    if (sqlite3_uri_boolean(path, "nolock", 0))
        return fail(SQLITE_CANTOPEN, "nolock cannot be used: locks are what begin and end transactions");
    int code = address_parse(path, &place);
    if (code != SQLITE_OK) return code;
    if (place.is_store_read_only)
        flags = (flags & ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) | SQLITE_OPEN_READONLY;
    code = registry_open(&place, (flags & SQLITE_OPEN_CREATE) != 0, &file->database);
    free(place.dirs);
    if (code != SQLITE_OK) return code;
    const open_store *store = file->database->store;
    file->path = path;
    file->bytes.partition = file->database->partition;
    file->bytes.space = file->database->space;
    file->bytes.scans = read_ahead_new(store->handle, store->memory_bytes, file->bytes.partition, file->bytes.space);
    /* SQLite closes a file that has methods, even if the open fails. */
    base->pMethods = &methods;
    if (out_flags) *out_flags = flags;
    /* It never locks an immutable one, so that has one snapshot for life. */
    return sqlite3_uri_boolean(path, "immutable", 0) ? on_lock(base, SQLITE_LOCK_SHARED) : SQLITE_OK;
}

open_store *database_store(sqlite3_file *file) {
    return file && file->pMethods == &methods ? ((database_file *)file)->database->store : NULL;
}
