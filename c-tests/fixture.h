/* A store on three drives with one partition and one Space, and short ways to write and check it. */
#ifndef BEDPLATE_FIXTURE_H
#define BEDPLATE_FIXTURE_H

#include "check.h"

static const char *const DRIVES[] = {"a", "b", "c"};

typedef struct fixture {
    bpl_store *store;
    bpl_partition *partition;
    bpl_space space;
} fixture;

static inline bpl_txn *begin(fixture db) {
    bpl_txn *txn;
    CHECK_OK(bpl_txn_begin(db.partition, BPL_WAIT, &txn));
    return txn;
}

static inline bpl_view *snapshot(fixture db) {
    bpl_view *view;
    CHECK_OK(bpl_view_open(db.partition, &view));
    return view;
}

/* With BPL_CREATE, Seids below 100 are ready to be written. */
static inline fixture open_fixture_on(const char *const *drives, size_t count, uint32_t flags) {
    fixture db;
    CHECK_OK(bpl_store_open(drives, count, flags, NULL, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", flags & BPL_CREATE, &db.partition));
    if (flags & BPL_CREATE) {
        bpl_txn *txn = begin(db);
        CHECK_OK(bpl_txn_open_space(txn, "objects", BPL_CREATE, &db.space));
        CHECK_OK(bpl_txn_reserve_before(txn, db.space, 100));
        CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    }
    bpl_view *view = snapshot(db);
    CHECK_OK(bpl_view_find_space(view, "objects", &db.space));
    bpl_view_close(view);
    return db;
}

static inline fixture open_fixture(uint32_t flags) { return open_fixture_on(DRIVES, 3, flags); }

static inline void close_fixture(fixture db) {
    bpl_partition_close(db.partition);
    CHECK_OK(bpl_store_close(db.store));
}

static inline fixture reopen(fixture db) {
    close_fixture(db);
    return open_fixture(0);
}

static inline void commit_text(fixture db, bpl_seid seid, const char *text, uint32_t flags) {
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_put(txn, db.space, seid, text, strlen(text)));
    CHECK_OK(bpl_txn_commit(txn, flags, NULL));
}

static inline int is_text(bpl_slice bytes, const char *text) {
    return (uintptr_t)bytes.data % 8 == 0 && bytes.len == strlen(text) && memcmp(bytes.data, text, bytes.len) == 0;
}

/* Whether a get found exactly this text, or for NULL found nothing and zeroed its output. */
static inline int got_text(bpl_status status, const bpl_slice *bytes, const char *text) {
    if (status != BPL_NOT_FOUND) CHECK_OK(status);
    return text ? status == BPL_OK && is_text(*bytes, text) : status != BPL_OK && !bytes->data && !bytes->len;
}

static inline int sees(bpl_view *view, bpl_space space, bpl_seid seid, const char *text) {
    bpl_slice bytes = {"stale", 5};
    return got_text(bpl_view_get(view, space, seid, &bytes), &bytes, text);
}

static inline int holds(fixture db, bpl_seid seid, const char *text) {
    bpl_view *view = snapshot(db);
    int result = sees(view, db.space, seid, text);
    bpl_view_close(view);
    return result;
}

/* ---- PSpaces ---- */

static inline bpl_pspace *open_pspace(fixture db, uint32_t flags) {
    bpl_pspace *pspace;
    CHECK_OK(bpl_pspace_open(db.partition, "transient", flags, NULL, &pspace));
    return pspace;
}

static inline bpl_ptxn *begin_transient(bpl_pspace *pspace) {
    bpl_ptxn *txn;
    CHECK_OK(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
    return txn;
}

static inline void commit_transient(bpl_pspace *pspace, bpl_oid oid, const char *text) {
    bpl_ptxn *txn = begin_transient(pspace);
    CHECK_OK(bpl_ptxn_put(txn, oid, text, strlen(text)));
    CHECK_OK(bpl_ptxn_commit(txn, BPL_LAZY));
}

static inline int pspace_holds(bpl_pspace *pspace, bpl_oid oid, const char *text) {
    bpl_slice bytes = {"stale", 5};
    bpl_ptxn *txn = begin_transient(pspace);
    int result = got_text(bpl_ptxn_get(txn, oid, &bytes), &bytes, text);
    bpl_ptxn_abort(txn);
    return result;
}

/* ---- Files ---- */

/* Bytes that differ at every offset and for every seed. The caller frees them. */
static inline unsigned char *pattern(uint32_t seed, size_t len) {
    unsigned char *bytes = (unsigned char *)malloc(len + 1);
    CHECK(bytes);
    for (size_t at = 0; at < len; at++) bytes[at] = (unsigned char)((seed = seed * 1664525u + 1013904223u) >> 24);
    return bytes;
}

static inline bpl_file_writer *write_pattern(fixture db, const char *key, uint32_t seed, size_t len) {
    bpl_file_writer *writer;
    unsigned char *bytes = pattern(seed, len);
    CHECK_OK(bpl_file_create(db.partition, key, strlen(key), NULL, &writer));
    CHECK_OK(bpl_file_append(writer, bytes, len));
    free(bytes);
    return writer;
}

/* The file as of now, or NULL if there is none. */
static inline bpl_file *open_file(fixture db, const char *key) {
    bpl_file *file;
    bpl_view *view = snapshot(db);
    bpl_status status = bpl_file_open(view, key, strlen(key), &file);
    if (status != BPL_NOT_FOUND) CHECK_OK(status);
    bpl_view_close(view);
    return file;
}

/* Whether the file is exactly this pattern. Closes it. */
static inline int has_pattern(bpl_file *file, uint32_t seed, size_t len) {
    size_t got;
    unsigned char *expected = pattern(seed, len), *actual = pattern(~seed, len + 1);
    CHECK_OK(bpl_file_read(file, 0, actual, len + 1, &got));
    int result = bpl_file_size(file) == len && got == len && memcmp(actual, expected, len) == 0;
    free(expected);
    free(actual);
    bpl_file_close(file);
    return result;
}

#define SHELL(command) CHECK(system(command) == 0)

#endif
