/* Spaces, bytes that are not UTF-8, a trailing slash, a link, lost+found and a later chdir all work. */
#include <sys/stat.h>

#include "fixture.h"

int main(void) {
    const char *drives[] = {"with space", "\xff\xfe", "slash/", "link"};
    CHECK(mkdir("real", 0700) == 0 && mkdir("real/lost+found", 0700) == 0 && symlink("real", "link") == 0);
    CHECK(mkdir("elsewhere", 0700) == 0);

    fixture db = open_fixture_on(drives, 4, BPL_CREATE);
    CHECK(chdir("elsewhere") == 0);
    commit_text(db, 2, "kept", BPL_DURABLE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 1, 1000000)));
    close_fixture(db);
    CHECK(chdir("..") == 0 && rmdir("elsewhere") == 0);

    db = open_fixture_on(drives, 4, 0);
    CHECK(holds(db, 2, "kept") && has_pattern(open_file(db, "file"), 1, 1000000));
    close_fixture(db);
    CHECK(rmdir("real/lost+found") == 0);
    return 0;
}
