/* Forked under load, a child has pools, gets errors from the store, and holds up nothing in the parent. */
#include <pthread.h>

#include "fixture.h"

static fixture db;
static int stopping;

static void *keep_committing(void *unused) {
    for (int round = 0; !__atomic_load_n(&stopping, __ATOMIC_RELAXED); round++)
        commit_text(db, 2, "busy", round % 16 ? BPL_LAZY : BPL_DURABLE);
    return unused;
}

static void act_as_child(bpl_pool *pool, bpl_view *inherited) {
    bpl_txn *txn;
    bpl_view *view;
    bpl_slice bytes;
    alarm(30);
    void *memory = bpl_alloc(pool, 10000);
    CHECK(memory);
    memset(memory, 1, 10000);
    bpl_free(memory);

    CHECK(bpl_txn_begin(db.partition, BPL_WAIT, &txn) != BPL_OK && strstr(bpl_last_error(), "fork"));
    CHECK(bpl_view_open(db.partition, &view) != BPL_OK);
    CHECK(bpl_view_get(inherited, db.space, 3, &bytes) != BPL_OK);
    CHECK(bpl_store_sync(db.store) != BPL_OK);
    bpl_view_close(inherited);
    bpl_partition_close(db.partition);
    bpl_status closed = bpl_store_close(db.store); /* it may say anything, but must return */
    (void)closed;
    _exit(0);
}

int main(void) {
    bpl_pool *pool;
    pthread_t load;
    CHECK_OK(bpl_pool_open(NULL, &pool));
    db = open_fixture(BPL_CREATE);
    commit_text(db, 3, "before", BPL_DURABLE);
    bpl_view *view = snapshot(db);

    /* AddressSanitizer's own malloc may deadlock in the child of a busy process. */
    stopping = UNDER_CHECKER;
    CHECK(pthread_create(&load, NULL, keep_committing, NULL) == 0);
    if (UNDER_CHECKER) pthread_join(load, NULL);
    for (int round = 0; round < 20; round++) {
        pid_t child = fork();
        /* Some leave every handle open, and run the handlers that exit does. */
        if (child == 0 && round % 4 == 0 && !UNDER_CHECKER) exit(0);
        if (child == 0) act_as_child(pool, view);
        CHECK_CHILD(child);
    }
    __atomic_store_n(&stopping, 1, __ATOMIC_RELAXED);
    if (!UNDER_CHECKER) pthread_join(load, NULL);
    CHECK(sees(view, db.space, 3, "before"));
    bpl_view_close(view);
    commit_text(db, 3, "after", BPL_DURABLE);

    /* This child sleeps until the pipe closes. */
    int wake[2];
    CHECK(pipe(wake) == 0);
    pid_t sleeper = fork();
    if (sleeper == 0) close(wake[1]), _exit((int)read(wake[0], wake, 1));
    db = reopen(db);
    CHECK(holds(db, 3, "after"));
    close(wake[1]);
    CHECK_CHILD(sleeper);
    close_fixture(db);
    bpl_pool_close(pool);
    return 0;
}
