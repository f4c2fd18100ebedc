#include "commit.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* One call on one thread makes a super-journal, and commits or rolls back. After a rollback has
 * deleted it, it must still seem to exist, or the next database would skip its own rollback. */
static __thread struct {
    char path[MAX_PATH_BYTES + 1];
    database_file *member; /* NULL unless deleting it is to commit */
} super;

static int refuse_to_span(void) {
    return fail(SQLITE_PERM,
                "the commit would not be atomic: its databases, and the main one, are not all in one store");
}

int commit_pause(database_file *file) {
    if (!__atomic_load_n(&file->prepared_by, __ATOMIC_ACQUIRE)) return 0;
    pthread_mutex_lock(&file->database->store->commit_mutex);
    return 1;
}

void commit_resume(database_file *file, int was_paused) {
    if (was_paused) pthread_mutex_unlock(&file->database->store->commit_mutex);
}

static void unlist(database_file *file) {
    database_file **link = &file->database->store->prepared;
    while (*link && *link != file) link = &(*link)->next_prepared;
    if (*link) *link = file->next_prepared;
    __atomic_store_n(&file->prepared_by, (sqlite3 *)NULL, __ATOMIC_RELEASE);
}

void commit_withdraw(database_file *file) {
    int was_paused = commit_pause(file);
    if (was_paused) unlist(file);
    commit_resume(file, was_paused);
}

static sqlite3 *connection_of(const database_file *file) { return file->connection ? *file->connection : NULL; }

/* With no journal and exclusive locking, a prepared file hears nothing of a commit that failed in another
 * file, so only the connection knows. These calls take no b-tree's mutex, which could let go of ours. */
static int is_in_transaction(sqlite3 *db, const database_file *file) {
    const char *schema;
    for (int at = 0; (schema = sqlite3_db_name(db, at)); at++)
        if (sqlite3_db_filename(db, schema) == file->path) return sqlite3_txn_state(db, schema) == SQLITE_TXN_WRITE;
    return 0;
}

int commit_prepare(database_file *file, const char *super_journal) {
    open_store *store = file->database->store;
    if (super_journal) {
        if (!super_journal_exists(super_journal) || (super.member && super.member->database->store != store))
            return refuse_to_span();
        super.member = file;
    }
    if (!connection_of(file)) return SQLITE_OK;
    pthread_mutex_lock(&store->commit_mutex);
    unlist(file);
    file->next_prepared = store->prepared;
    store->prepared = file;
    __atomic_store_n(&file->prepared_by, connection_of(file), __ATOMIC_RELEASE);
    pthread_mutex_unlock(&store->commit_mutex);
    return SQLITE_OK;
}

static int commit_with_others(database_file *file, sqlite3 *db) {
    open_store *store = file->database->store;
    database_file *members[MAX_IMAGES_IN_COMMIT];
    image *images[MAX_IMAGES_IN_COMMIT];
    size_t count = 0;
    int must_sync = 0;
    uint64_t sequence = 0;

    pthread_mutex_lock(&store->commit_mutex);
    if (file->bytes.is_changed) members[count++] = file;
    for (database_file *other = store->prepared; other && count < MAX_IMAGES_IN_COMMIT; other = other->next_prepared)
        if (other != file && other->prepared_by == db && other->bytes.is_changed && is_in_transaction(db, other))
            members[count++] = other;
    for (size_t at = 0; at < count; at++) images[at] = &members[at]->bytes;
    bpl_status status = count > 0 ? image_commit(images, count, &sequence) : BPL_OK;
    for (size_t at = 0; at < count; at++) {
        if (status == BPL_OK) members[at]->sequence = members[at]->database->last_commit = sequence;
        must_sync |= members[at]->must_sync;
        members[at]->must_sync = 0;
        unlist(members[at]);
    }
    pthread_mutex_unlock(&store->commit_mutex);

    /* Outside the mutex, so that commits to different databases share a sync. */
    if (status != BPL_OK || !must_sync) return io_code(status, SQLITE_IOERR_WRITE);
    status = bpl_store_wait_durable(store->handle, sequence);
    if (status == BPL_OK) return SQLITE_OK;
    return fail(SQLITE_IOERR_FSYNC, "the commit may or may not survive: %s", bpl_last_error());
}

int commit_connection(database_file *file) { return commit_with_others(file, connection_of(file)); }

/* SQLite opens one again only to clear up after a rollback. */
void super_journal_opened(const char *path, int is_new) {
    if (is_new) snprintf(super.path, sizeof super.path, "%s", path);
    super.member = NULL;
}

/* SQLite lists a journal for a memory database too. That has any name, and a file has its full path. */
static int is_journal_of_ordinary_file(const char *journal_path) {
    char path[PATH_MAX];
    const char *suffix = strrchr(journal_path, '-');
    if (journal_path[0] != '/' || !suffix) return 0;
    snprintf(path, sizeof path, "%.*s", (int)(suffix - journal_path), journal_path);
    return access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

/* An ordinary file's journal would name a super-journal that it cannot find, and never be played back. */
int super_journal_add(const char *journal_path) {
    return is_journal_of_ordinary_file(journal_path) ? refuse_to_span() : SQLITE_OK;
}

int super_journal_exists(const char *path) { return strcmp(path, super.path) == 0; }

/* No b-tree is locked now, so a shared cache may name another thread's connection as its own. */
int super_journal_deleted(void) {
    database_file *member = super.member;
    super.member = NULL;
    return member ? commit_with_others(member, member->prepared_by) : SQLITE_OK;
}
