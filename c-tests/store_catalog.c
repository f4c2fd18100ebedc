/* Spaces and partitions are listed in order, and dropped with all that they hold. */
#include "fixture.h"

static char listed[4096];

static int note_partition(void *context, const char *name) {
    (void)context;
    strcat(strcat(listed, name), " ");
    return 0;
}

static int count_space(void *context, const char *name, bpl_space space) {
    (void)space;
    CHECK(strcmp(name, listed) > 0);
    strcpy(listed, name);
    return --*(int *)context == 0;
}

static int spaces_up_to(bpl_view *view, int most) {
    int left = most;
    listed[0] = 0;
    CHECK_OK(bpl_view_list_spaces(view, count_space, &left));
    return most - left;
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 5, "kept by the view", BPL_LAZY);
    bpl_txn *txn = begin(db);
    for (int number = 0; number < 200; number++) {
        char name[16];
        bpl_space space;
        snprintf(name, sizeof name, "space %d", number);
        CHECK_OK(bpl_txn_open_space(txn, name, BPL_CREATE, &space));
    }
    bpl_view *before = snapshot(db);
    CHECK_OK(bpl_txn_drop_space(txn, db.space));
    CHECK_STATUS(bpl_txn_put(txn, db.space, 5, "", 0), BPL_INVALID);
    CHECK(spaces_up_to(bpl_txn_view(txn), 1000) == 200 && spaces_up_to(bpl_txn_view(txn), 70) == 70);
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    CHECK(spaces_up_to(before, 1000) == 1 && sees(before, db.space, 5, "kept by the view") && holds(db, 5, NULL));

    bpl_partition *other;
    CHECK_OK(bpl_partition_open(db.store, "another", BPL_CREATE, &other));
    bpl_partition_close(db.partition);
    CHECK_ERROR(bpl_store_drop_partition(db.store, "main"), BPL_BUSY, "main");
    bpl_view_close(before);
    listed[0] = 0;
    CHECK_OK(bpl_store_list_partitions(db.store, note_partition, NULL));
    CHECK_OK(bpl_store_drop_partition(db.store, "main"));
    CHECK_STATUS(bpl_store_drop_partition(db.store, "main"), BPL_NOT_FOUND);
    CHECK_OK(bpl_store_list_partitions(db.store, note_partition, NULL));
    CHECK(strcmp(listed, "another main another ") == 0);
    bpl_partition_close(other);
    CHECK_OK(bpl_store_close(db.store));
    return 0;
}
