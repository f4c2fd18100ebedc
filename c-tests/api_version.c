/* The header and the library agree on the version, and every status has its name. */
#include "check.h"

int main(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", BPL_VERSION_MAJOR, BPL_VERSION_MINOR, BPL_VERSION_PATCH);
    CHECK(strcmp(bpl_version(), version) == 0);
    CHECK_EQ(bpl_version_number(), BPL_VERSION_NUMBER);

    CHECK(strcmp(bpl_status_name(BPL_OK), "BPL_OK") == 0);
    CHECK(strcmp(bpl_status_name(BPL_WRONG_DRIVE), "BPL_WRONG_DRIVE") == 0);
    CHECK(strcmp(bpl_status_name(-1), "unknown status") == 0);
    CHECK(strcmp(bpl_last_error(), "") == 0);
    return 0;
}
