/* A view sees what a PSpace had flushed, and a store transaction can neither write it nor delay it. */
#include "fixture.h"

static int append_name(void *names, const char *name) {
    strcat((char *)names, name);
    return 0;
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_txn *writer = begin(db);
    bpl_pspace *pspace = open_pspace(db, BPL_CREATE);
    commit_transient(pspace, BPL_ROOT, "flushed");
    CHECK_OK(bpl_pspace_sync(pspace));
    bpl_view *view = snapshot(db);
    commit_transient(pspace, BPL_ROOT, "later");
    CHECK_OK(bpl_pspace_flush(pspace));

    bpl_space space;
    CHECK_STATUS(bpl_view_find_pspace(view, "transient", 1, &space), BPL_NOT_FOUND);
    CHECK_OK(bpl_view_find_pspace(view, "transient", 0, &space));
    CHECK(sees(view, space, BPL_ROOT, "flushed"));
    CHECK_ERROR(bpl_txn_put(writer, space, BPL_ROOT, "", 0), BPL_INVALID, "PSpace");
    bpl_txn_abort(writer);

    char names[32] = "";
    CHECK_OK(bpl_partition_list_pspaces(db.partition, append_name, names));
    CHECK(strcmp(names, "transient") == 0);
    CHECK_STATUS(bpl_partition_drop_pspace(db.partition, "transient"), BPL_BUSY);
    CHECK_OK(bpl_pspace_close(pspace));
    CHECK_OK(bpl_partition_drop_pspace(db.partition, "transient"));
    CHECK_STATUS(bpl_pspace_open(db.partition, "transient", 0, NULL, &pspace), BPL_NOT_FOUND);
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
