/* A path that holds no store, or cannot hold one, is named in the error, and nothing is made. */
#include "fixture.h"

static void check_refused(const char *path, uint32_t flags) {
    bpl_store *store;
    CHECK(bpl_store_open(&path, 1, flags, NULL, &store) != BPL_OK);
    if (store || !strstr(bpl_last_error(), path)) FAIL("\"%s\" does not name %s", bpl_last_error(), path);
}

int main(void) {
    bpl_store *store;
    SHELL("mkdir empty && echo text > plain-file");
    CHECK_ERROR(bpl_store_open(DRIVES, 1, 0, NULL, &store), BPL_NOT_FOUND, DRIVES[0]);
    CHECK_STATUS(bpl_store_open(DRIVES, 0, BPL_CREATE, NULL, &store), BPL_INVALID);
    check_refused("empty", 0);
    check_refused("empty", BPL_READ_ONLY);
    check_refused("plain-file", BPL_CREATE);
    check_refused("no-parent/drive", BPL_CREATE);
    check_refused("", BPL_CREATE);
    SHELL("test \"$(find . -mindepth 1 | sort | xargs)\" = './empty ./plain-file'");
    return 0;
}
