/* Damages a store's files behind its back. */
#ifndef BEDPLATE_DAMAGE_H
#define BEDPLATE_DAMAGE_H

#include <fcntl.h>
#include <glob.h>

#include "check.h"

/* Flips a bit of some bytes wherever they lie, in files whose names match. Returns how many had them. */
static inline int damage(const char *names, const void *bytes, size_t len) {
    int found = 0;
    glob_t paths;
    CHECK(glob(names, 0, NULL, &paths) == 0);
    for (size_t at = 0; at < paths.gl_pathc; at++) {
        int file = open(paths.gl_pathv[at], O_RDWR);
        size_t size = (size_t)lseek(file, 0, SEEK_END);
        char *content = (char *)malloc(size + 1);
        CHECK_EQ(pread(file, content, size, 0), size);
        char *place = (char *)memmem(content, size, bytes, len);
        if (place) {
            *place ^= 1;
            CHECK(pwrite(file, place, 1, place - content) == 1 && fsync(file) == 0);
            found++;
        }
        free(content);
        close(file);
    }
    globfree(&paths);
    return found;
}

#endif
