/* A database file, as SQLite's pager sees it.
 *
 *   no lock    nothing is held
 *   SHARED     a snapshot
 *   RESERVED   the database's one writer, with a transaction that begins when it is first needed
 *   EXCLUSIVE  the same: readers have their snapshots, so it never waits for them
 *
 * Only COMMIT_PHASETWO and the deletion of a super-journal commit. A sync does not, as a rollback
 * syncs too. Giving up the writer's lock forgets what is not committed. */
#ifndef BEDPLATE_SQLITE_DATABASE_H
#define BEDPLATE_SQLITE_DATABASE_H

#include "image.h"
#include "registry.h"

typedef struct database_file {
    sqlite3_file base;
    const char *path; /* the pager's own, so its address tells this file from any other */
    open_database *database;
    image bytes;
    int lock;
    uint64_t sequence;  /* the last commit that SQLite's cache reflects; 0 before the first lock */
    int is_cache_stale; /* someone else has committed since SQLite last asked */
    int must_sync;
    int is_rolling_back; /* a write failed, so the transaction is gone, and the rollback has nothing to undo */
    sqlite3 **connection;
    sqlite3 *prepared_by; /* atomic: the connection, while this is in the store's list */
    struct database_file *next_prepared;
} database_file;

int database_open(const char *path, sqlite3_file *file, int flags, int *out_flags);

/* The store of a file, or NULL if it is an ordinary one. */
open_store *database_store(sqlite3_file *file);

#endif
