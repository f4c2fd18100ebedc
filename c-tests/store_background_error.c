/* A lazy commit that the background cannot write is reported to the host, and is written once it can be. */
#include <signal.h>

#include "sandbox.h"
#include "store_bounded.h"

static void on_background_error(void *context, bpl_status status, const char *text) {
    bpl_status reported = strstr(text, "too large") ? status : BPL_OK;
    CHECK(write(*(int *)context, &reported, sizeof reported) == sizeof reported);
}

int main(void) {
    int reports[2];
    CHECK(pipe(reports) == 0);
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.on_background_error = on_background_error;
    options.callback_context = &reports[1];
    options.flush_interval_ms = 50;
    use_blocking_calls();
    fixture db = open_with(&options);

    /* Unlike a refused system call, this limit binds the threads that are running already. */
    struct rlimit usual, none;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    none = usual, none.rlim_cur = 0;
    CHECK(setrlimit(RLIMIT_FSIZE, &none) == 0);
    bpl_status committed = put_objects(db, 1, 2, 0), reported = BPL_OK;
    CHECK(committed != BPL_OK || read(reports[0], &reported, sizeof reported) == sizeof reported);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK_OK(committed);
    CHECK_EQ(reported, BPL_NO_SPACE);

    close_fixture(db);
    db = open_with(NULL);
    bpl_view *view = snapshot(db);
    check_objects(view, db, 1, 2, 1, 0);
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
