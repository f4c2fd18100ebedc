#include "registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "image.h"

#define PARTITION_PREFIX "sqlite:"

/* Held while a store opens or closes, so that no thread finds one busy because of another thread. */
static pthread_mutex_t registry_mutex = PTHREAD_MUTEX_INITIALIZER;
static open_store *stores;

static void lock_registry(void) { pthread_mutex_lock(&registry_mutex); }
static void unlock_registry(void) { pthread_mutex_unlock(&registry_mutex); }

/* With synchronous=OFF, a program that exits with connections open still expects its commits. */
static void sync_at_exit(void) {
    lock_registry();
    for (open_store *store = stores; store; store = store->next)
        if (store->owner == getpid() && !store->is_read_only)
            io_code(bpl_store_sync(store->handle), SQLITE_IOERR_FSYNC);
    unlock_registry();
}

int registry_start(void) {
    int has_failed = pthread_atfork(lock_registry, unlock_registry, unlock_registry) || atexit(sync_at_exit);
    return has_failed ? SQLITE_NOMEM : SQLITE_OK;
}

static int open_code(bpl_status status) {
    if (status == BPL_OK) return SQLITE_OK;
    int code = status == BPL_BUSY ? SQLITE_BUSY : status == BPL_CORRUPT ? SQLITE_CORRUPT : SQLITE_CANTOPEN;
    return fail(code, "%s", bpl_last_error());
}

static void log_message(void *unused, uint32_t level, const char *text) {
    (void)unused;
    sqlite3_log(level == BPL_LOG_INFO ? SQLITE_NOTICE : SQLITE_WARNING, "bedplate: %s", text);
}

static void log_background_error(void *unused, bpl_status status, const char *text) {
    (void)unused;
    sqlite3_log(SQLITE_IOERR, "bedplate: %s: %s", bpl_status_name(status), text);
}

/* How many of the store's directories the address names, however it spells them. */
static size_t count_named_dirs(const open_store *store, const address *place) {
    size_t count = 0;
    for (size_t ours = 0; ours < store->dir_count; ours++)
        for (size_t named = 0; named < place->dir_count; named++) {
            struct stat dir;
            if (stat(place->dirs[named], &dir) == 0 && dir.st_dev == store->dirs[ours].st_dev &&
                dir.st_ino == store->dirs[ours].st_ino) {
                count++;
                break;
            }
        }
    return count;
}

static int add_store(const address *place, int may_create, open_store **out) {
    open_store *store = (open_store *)calloc(1, sizeof *store + place->dir_count * sizeof *store->dirs);
    if (!store) return SQLITE_NOMEM;
    bpl_store_options options = place->options;
    options.on_message = log_message;
    options.on_background_error = log_background_error;
    uint32_t flags = place->is_store_read_only ? BPL_READ_ONLY : may_create ? BPL_CREATE : 0;
    int code = open_code(bpl_store_open(place->dirs, place->dir_count, flags, &options, &store->handle));
    if (code != SQLITE_OK) {
        free(store);
        return code;
    }
    store->dirs = (struct stat *)(store + 1);
    for (size_t dir = 0; dir < place->dir_count; dir++)
        store->dir_count += stat(place->dirs[dir], &store->dirs[store->dir_count]) == 0;
    store->owner = getpid();
    store->is_read_only = place->is_store_read_only;
    store->memory_bytes = options.memory_bytes;
    pthread_mutex_init(&store->commit_mutex, NULL);
    store->next = stores;
    *out = stores = store;
    return SQLITE_OK;
}

static int find_store(const address *place, int may_create, open_store **out) {
    for (open_store *store = stores; store; store = store->next) {
        size_t named = store->owner == getpid() ? count_named_dirs(store, place) : 0;
        if (named == 0) continue;
        if (named != store->dir_count || named != place->dir_count)
            return fail(SQLITE_CANTOPEN, "the store in %s is open with another set of directories", place->dirs[0]);
        if (store->is_read_only && !place->is_store_read_only)
            return fail(SQLITE_BUSY, "the store in %s is open with store_read_only", place->dirs[0]);
        *out = store;
        return SQLITE_OK;
    }
    return add_store(place, may_create, out);
}

static int close_if_unused(open_store *store) {
    if (store->databases) return SQLITE_OK;
    open_store **link = &stores;
    while (*link != store) link = &(*link)->next;
    *link = store->next;
    int code = io_code(bpl_store_close(store->handle), SQLITE_IOERR_CLOSE);
    pthread_mutex_destroy(&store->commit_mutex);
    free(store);
    return code;
}

static int name_partition(const char *name, char out[256]) {
    if (snprintf(out, 256, PARTITION_PREFIX "%s", name) < 256) return SQLITE_OK;
    return fail(SQLITE_CANTOPEN, "a database's name has at most %zu bytes, not %zu", 256 - sizeof PARTITION_PREFIX,
                strlen(name));
}

static int find_database(open_store *store, const char *partition_name, int may_create, open_database **out) {
    for (*out = store->databases; *out; *out = (*out)->next)
        if (strcmp((*out)->partition_name, partition_name) == 0) return SQLITE_OK;
    open_database *database = (open_database *)calloc(1, sizeof *database);
    if (!database) return SQLITE_NOMEM;
    bpl_status status =
        bpl_partition_open(store->handle, partition_name, may_create ? BPL_CREATE : 0, &database->partition);
    if (status == BPL_OK) status = image_find_space(database->partition, may_create, &database->space);
    int code = open_code(status);
    if (code != SQLITE_OK) {
        bpl_partition_close(database->partition);
        free(database);
        return code;
    }
    strcpy(database->partition_name, partition_name);
    database->store = store;
    database->next = store->databases;
    *out = store->databases = database;
    return SQLITE_OK;
}

int registry_open(const address *place, int may_create, open_database **out) {
    char partition_name[256];
    open_store *store = NULL;
    int code = name_partition(place->name, partition_name);
    lock_registry();
    if (code == SQLITE_OK) code = find_store(place, may_create, &store);
    if (code == SQLITE_OK) code = find_database(store, partition_name, may_create, out);
    if (code == SQLITE_OK) (*out)->users++;
    if (store) close_if_unused(store);
    unlock_registry();
    return code;
}

int registry_close(open_database *database) {
    open_store *store = database->store;
    lock_registry();
    if (--database->users == 0) {
        open_database **link = &store->databases;
        while (*link != database) link = &(*link)->next;
        *link = database->next;
        bpl_partition_close(database->partition);
        free(database);
    }
    int code = close_if_unused(store);
    unlock_registry();
    return code;
}

int registry_drop(open_store *store, const char *name) {
    char partition_name[256];
    int code = name_partition(name, partition_name);
    if (code != SQLITE_OK) return code;
    bpl_status status = bpl_store_drop_partition(store->handle, partition_name);
    if (status == BPL_BUSY) return fail(SQLITE_BUSY, "a connection has the database %s open", name);
    return status == BPL_NOT_FOUND ? SQLITE_NOTFOUND : io_code(status, SQLITE_IOERR_DELETE);
}

typedef struct visitor {
    void (*visit)(void *context, const char *name);
    void *context;
} visitor;

static int visit_partition(void *context, const char *name) {
    const visitor *caller = (const visitor *)context;
    size_t prefix_len = strlen(PARTITION_PREFIX);
    if (strncmp(name, PARTITION_PREFIX, prefix_len) == 0) caller->visit(caller->context, name + prefix_len);
    return 0;
}

int registry_list(open_store *store, void (*visit)(void *context, const char *name), void *context) {
    visitor caller = {visit, context};
    return io_code(bpl_store_list_partitions(store->handle, visit_partition, &caller), SQLITE_IOERR_READ);
}
