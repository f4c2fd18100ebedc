/* A rollback journal. SQLite needs one to put its own cache right, but recovery never does, so it is
 * private to its connection and lives in memory. What does not fit goes to a nameless temporary file. */
#ifndef BEDPLATE_SQLITE_JOURNAL_H
#define BEDPLATE_SQLITE_JOURNAL_H

#include "errors.h"

enum { JOURNAL_BLOCK_BYTES = 256 << 10, JOURNAL_BLOCKS = 128 };

typedef struct journal_file {
    sqlite3_file base;
    sqlite3_vfs *native;
    int is_super;
    sqlite3_int64 length;
    sqlite3_file *overflow;
    size_t block_count;
    unsigned char *blocks[JOURNAL_BLOCKS];
} journal_file;

/* Call once. */
int journal_start(void);

void journal_open(sqlite3_vfs *native, const char *path, sqlite3_file *file, int flags);

#endif
