/* Plain files, published as most programs do it: write, fsync, rename, and fsync the directory. */
#include <fcntl.h>

#include "files.h"

static int directory, file;
static char final_name[256];

void files_open(int on_slow_drives) {
    REQUIRE(!on_slow_drives, "plain files have one drive");
    REQUIRE_SYSTEM((directory = open(".", O_RDONLY | O_DIRECTORY)) >= 0);
}

void files_close(void) { close(directory); }

void file_create(const char *name) {
    snprintf(final_name, sizeof final_name, "%s", name);
    REQUIRE_SYSTEM((file = openat(directory, "partial", O_WRONLY | O_CREAT | O_EXCL, 0600)) >= 0);
}

void file_append(const void *data, size_t len) { REQUIRE_SYSTEM(write(file, data, len) == (ssize_t)len); }

void file_publish(void) {
    REQUIRE_SYSTEM(fsync(file) == 0 && close(file) == 0);
    REQUIRE_SYSTEM(renameat(directory, "partial", directory, final_name) == 0);
    REQUIRE_SYSTEM(fsync(directory) == 0);
}

void file_open(const char *name) { REQUIRE_SYSTEM((file = openat(directory, name, O_RDONLY)) >= 0); }

size_t file_read(uint64_t offset, void *into, size_t len) {
    ssize_t got = pread(file, into, len, (off_t)offset);
    REQUIRE_SYSTEM(got >= 0);
    return (size_t)got;
}

void file_close(void) { close(file); }
