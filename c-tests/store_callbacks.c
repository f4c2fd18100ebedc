/* A store tells its host that it recovered, and lends a segment table that can only be read. */
#include "store_bounded.h"

static void on_message(void *context, uint32_t level, const char *text) {
    if (level == BPL_LOG_INFO && strstr(text, "recovered")) ++*(int *)context;
}

int main(void) {
    int recoveries = 0;
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.on_message = on_message;
    options.callback_context = &recoveries;
    pid_t child = fork();
    if (child == 0) {
        fixture db = open_with(&options);
        CHECK_OK(put_objects(db, 1, 100, 0));
        CHECK_OK(bpl_store_sync(db.store));
        _exit(0);
    }
    CHECK_CHILD(child);
    close_fixture(open_with(&options));
    CHECK_EQ(recoveries, 1);

    fixture db = open_with(&options);
    CHECK_EQ(recoveries, 1);
    bpl_sut *table;
    CHECK_OK(bpl_store_sut(db.store, &table));
    CHECK_ERROR(bpl_sut_checkpoint(table, "x", 1), BPL_INVALID, "only be read");
    bpl_partition_close(db.partition);
    CHECK_STATUS(bpl_store_close(db.store), BPL_BUSY);
    bpl_sut_close(table);
    CHECK_OK(bpl_store_close(db.store));
    return 0;
}
