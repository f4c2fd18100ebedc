/* Options that cannot work are refused by name, before any directory is made. */
#include <unistd.h>

#include "tier_fixture.h"

#define CHECK_REFUSED(field, value, text)                                                   \
    do {                                                                                    \
        bpl_store *store;                                                                   \
        bpl_store_options options = tier_options();                                         \
        options.field = value;                                                              \
        CHECK_ERROR(bpl_store_open(DRIVES, 3, BPL_CREATE, &options, &store), BPL_INVALID, text); \
    } while (0)

int main(void) {
    CHECK_REFUSED(capacity_bytes, 0, "needs capacity_bytes");
    CHECK_REFUSED(cold_dirs, NULL, "cold_dirs");
    CHECK_REFUSED(cold_capacity_bytes, 4096, "cold_capacity_bytes");
    CHECK_REFUSED(bucket_seids, 48, "bucket_seids");
    CHECK_REFUSED(hot_percent, 100, "hot_percent");
    CHECK_REFUSED(write_through_bytes, 4096, "write_through_bytes");
    CHECK(access("a", F_OK) != 0 && access("x", F_OK) != 0);
    return 0;
}
