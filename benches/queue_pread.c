/* One plain file with direct I/O, read a page at a time. */
#include <fcntl.h>

#include "queue.h"

static int file;

void pages_load(const workload *load) {
    FILE *stream = fopen("pages", "w");
    REQUIRE_SYSTEM(stream);
    for (uint32_t page = 0; page < load->count; page++) REQUIRE_SYSTEM(fwrite(page_bytes(page), load->bytes, 1, stream) == 1);
    REQUIRE_SYSTEM(fflush(stream) == 0 && fsync(fileno(stream)) == 0 && fclose(stream) == 0);
    REQUIRE_SYSTEM((file = open("pages", O_RDONLY | O_DIRECT)) >= 0);
    REQUIRE(posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0, "the page cache was not dropped");
}

void pages_read(const workload *load) {
    unsigned char *buffer = bench_random_bytes(0, load->bytes);
    for (uint32_t page; next_page(0, &page);) {
        ssize_t got = pread(file, buffer, load->bytes, (off_t)(page * load->bytes));
        REQUIRE_SYSTEM(got >= 0);
        page_arrived(0, buffer, (size_t)got);
    }
    free(buffer);
}

void pages_close(void) { close(file); }
