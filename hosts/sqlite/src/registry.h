/* The stores and databases that this process has open. Connections share them, and the last to leave
 * closes them. A database is the partition "sqlite:NAME". */
#ifndef BEDPLATE_SQLITE_REGISTRY_H
#define BEDPLATE_SQLITE_REGISTRY_H

#include <pthread.h>
#include <sys/stat.h>

#include "address.h"

typedef struct open_store {
    struct open_store *next;
    bpl_store *handle;
    pid_t owner;
    struct stat *dirs;
    size_t dir_count;
    int is_read_only;
    uint64_t memory_bytes;
    struct open_database *databases;
    pthread_mutex_t commit_mutex; /* guards `prepared` and the files in it */
    struct database_file *prepared;
} open_store;

typedef struct open_database {
    struct open_database *next;
    open_store *store;
    char partition_name[256];
    bpl_partition *partition;
    bpl_space space;
    size_t users;
    int has_writer;       /* atomic: SQLite's RESERVED lock, which can outlast a transaction */
    uint64_t last_commit; /* only the writer touches it */
} open_database;

/* Call once. It arranges for fork and exit. */
int registry_start(void);

int registry_open(const address *place, int may_create, open_database **out);
int registry_close(open_database *database);

/* Deletes a database that no connection has open. SQLITE_NOTFOUND if there is none. */
int registry_drop(open_store *store, const char *name);

/* Calls `visit` with each database's name, in byte order. */
int registry_list(open_store *store, void (*visit)(void *context, const char *name), void *context);

#endif
