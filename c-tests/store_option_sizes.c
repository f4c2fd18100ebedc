/* Options from an older or a newer header work, unless they ask for something unknown. */
#include "fixture.h"

static bpl_status open_and_close(const void *options) {
    bpl_store *store;
    bpl_status status = bpl_store_open(DRIVES, 3, BPL_CREATE, (const bpl_store_options *)options, &store);
    CHECK_OK(bpl_store_close(store));
    return status;
}

int main(void) {
    /* The bytes past its size would be refused if they were read. */
    uint64_t *older = (uint64_t *)malloc(sizeof(bpl_store_options));
    memset(older, 0xff, sizeof(bpl_store_options));
    older[0] = 16, older[1] = 256 << 20;
    CHECK_OK(open_and_close(older));
    older[0] = 0;
    CHECK_ERROR(open_and_close(older), BPL_INVALID, "BPL_STORE_OPTIONS_INIT");
    free(older);

    struct { bpl_store_options known; uint64_t unknown; } newer = {BPL_STORE_OPTIONS_INIT, 0};
    CHECK_OK(open_and_close(&newer));
    newer.known.size = sizeof newer;
    CHECK_OK(open_and_close(&newer));
    newer.unknown = 1;
    CHECK_ERROR(open_and_close(&newer), BPL_INVALID, "does not know");
    return 0;
}
