#include "journal.h"

#include <stdlib.h>
#include <string.h>

#include "commit.h"

#define MEMORY_BYTES ((sqlite3_int64)JOURNAL_BLOCK_BYTES * JOURNAL_BLOCKS)

/* Keeps blocks between transactions, which would otherwise fault their pages in again. */
static bpl_pool *pool;

int journal_start(void) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.budget_bytes = 2 * MEMORY_BYTES;
    return io_code(bpl_pool_open(&options, &pool), SQLITE_ERROR);
}

/* How much of the range lies in the block where it starts. */
static int part_in_block(sqlite3_int64 len, sqlite3_int64 offset) {
    sqlite3_int64 room = JOURNAL_BLOCK_BYTES - offset % JOURNAL_BLOCK_BYTES;
    return (int)(len < room ? len : room);
}

static unsigned char *byte_at(journal_file *file, sqlite3_int64 offset) {
    return file->blocks[offset / JOURNAL_BLOCK_BYTES] + offset % JOURNAL_BLOCK_BYTES;
}

static void close_overflow(journal_file *file) {
    if (!file->overflow) return;
    if (file->overflow->pMethods) file->overflow->pMethods->xClose(file->overflow);
    free(file->overflow);
    file->overflow = NULL;
}

static int open_overflow(journal_file *file) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE |
                SQLITE_OPEN_TEMP_JOURNAL;
    file->overflow = (sqlite3_file *)calloc(1, (size_t)file->native->szOsFile);
    if (!file->overflow) return SQLITE_IOERR_NOMEM;
    if (file->native->xOpen(file->native, NULL, file->overflow, flags, &flags) == SQLITE_OK) return SQLITE_OK;
    close_overflow(file);
    return fail(SQLITE_IOERR_WRITE, "no temporary file could be made for a large rollback journal");
}

static int on_read(sqlite3_file *base, void *into, int len, sqlite3_int64 offset) {
    journal_file *file = (journal_file *)base;
    unsigned char *next = (unsigned char *)into;
    int code = SQLITE_OK;
    if (offset + len > file->length) {
        memset(into, 0, (size_t)len);
        len = offset < file->length ? (int)(file->length - offset) : 0;
        code = SQLITE_IOERR_SHORT_READ;
    }
    for (int part; len > 0 && offset < MEMORY_BYTES; next += part, offset += part, len -= part) {
        part = part_in_block(len, offset);
        memcpy(next, byte_at(file, offset), (size_t)part);
    }
    int rest = len > 0 ? file->overflow->pMethods->xRead(file->overflow, next, len, offset - MEMORY_BYTES) : SQLITE_OK;
    return rest == SQLITE_OK ? code : rest;
}

/* Takes the blocks for a write, and zeroes any gap before it. */
static int make_room(journal_file *file, sqlite3_int64 offset, sqlite3_int64 end) {
    while (file->block_count < JOURNAL_BLOCKS && (sqlite3_int64)file->block_count * JOURNAL_BLOCK_BYTES < end) {
        file->blocks[file->block_count] = (unsigned char *)bpl_alloc(pool, JOURNAL_BLOCK_BYTES);
        if (!file->blocks[file->block_count]) return SQLITE_IOERR_NOMEM;
        file->block_count++;
    }
    for (sqlite3_int64 gap = file->length, part; gap < offset && gap < MEMORY_BYTES; gap += part) {
        part = part_in_block(offset - gap, gap);
        memset(byte_at(file, gap), 0, (size_t)part);
    }
    return end > MEMORY_BYTES && !file->overflow ? open_overflow(file) : SQLITE_OK;
}

static int on_write(sqlite3_file *base, const void *bytes, int len, sqlite3_int64 offset) {
    journal_file *file = (journal_file *)base;
    if (file->is_super) return super_journal_add((const char *)bytes);
    const unsigned char *next = (const unsigned char *)bytes;
    sqlite3_int64 end = offset + len;
    int code = make_room(file, offset, end);
    if (code != SQLITE_OK) return code;
    for (int part; len > 0 && offset < MEMORY_BYTES; next += part, offset += part, len -= part) {
        part = part_in_block(len, offset);
        memcpy(byte_at(file, offset), next, (size_t)part);
    }
    if (len > 0) code = file->overflow->pMethods->xWrite(file->overflow, next, len, offset - MEMORY_BYTES);
    if (code == SQLITE_OK && end > file->length) file->length = end;
    return code;
}

static int on_truncate(sqlite3_file *base, sqlite3_int64 length) {
    journal_file *file = (journal_file *)base;
    if (length < file->length) file->length = length;
    if (file->length > MEMORY_BYTES)
        return file->overflow->pMethods->xTruncate(file->overflow, file->length - MEMORY_BYTES);
    close_overflow(file);
    size_t needed = (size_t)((file->length + JOURNAL_BLOCK_BYTES - 1) / JOURNAL_BLOCK_BYTES);
    while (file->block_count > needed) bpl_free(file->blocks[--file->block_count]);
    return SQLITE_OK;
}

static int on_close(sqlite3_file *base) { return on_truncate(base, 0); }

static int on_file_size(sqlite3_file *base, sqlite3_int64 *length) {
    *length = ((journal_file *)base)->length;
    return SQLITE_OK;
}

static int on_sync_or_lock(sqlite3_file *base, int level) {
    (void)base, (void)level;
    return SQLITE_OK;
}

static int on_file_control(sqlite3_file *base, int operation, void *argument) {
    (void)base, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int on_device_question(sqlite3_file *base) {
    (void)base;
    return 0;
}

static const sqlite3_io_methods methods = {
    1, on_close, on_read, on_write, on_truncate, on_sync_or_lock, on_file_size, on_sync_or_lock, on_sync_or_lock, NULL,
    on_file_control, on_device_question, on_device_question, NULL, NULL, NULL, NULL, NULL, NULL};

void journal_open(sqlite3_vfs *native, const char *path, sqlite3_file *base, int flags) {
    journal_file *file = (journal_file *)base;
    memset(file, 0, offsetof(journal_file, blocks));
    base->pMethods = &methods;
    file->native = native;
    file->is_super = (flags & SQLITE_OPEN_SUPER_JOURNAL) != 0;
    if (file->is_super) super_journal_opened(path, (flags & SQLITE_OPEN_CREATE) != 0);
}
