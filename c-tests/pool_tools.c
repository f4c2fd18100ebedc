/* AddressSanitizer and Valgrind report a touch of a returned buffer, and nothing in honest use.
 * The program runs itself: as it is if it was built with AddressSanitizer, and otherwise under Valgrind. */
#include "pool_check.h"

enum { REPORTED = 42, NO_TOOL = 43 };

static void *kept_for_ever;

static void use_honestly(uint64_t alignment, uint64_t checked) {
    const size_t sizes[] = {24, 600, 4096, MIB, 17 * MIB};
    bpl_pool *pool = open_pool(alignment, 0, checked);
    for (size_t index = 0; index < 2 * COUNT_OF(sizes); index++) {
        bpl_buffer *buffer;
        CHECK_OK(bpl_buffer_get(pool, sizes[index / 2], 0, &buffer));
        CHECK(is_filled(bpl_buffer_data(buffer), bpl_buffer_capacity(buffer) % MIB, 0));
        join_thread(start_thread(free_argument, bpl_realloc(pool, alloc_filled(pool, 100, 1), sizes[index / 2])));
        bpl_buffer_return(buffer);
    }
    close_pool(pool);
}

static int act(const char *what, size_t bytes) {
    bpl_pool *pool = open_pool(16, 0, strcmp(what, "overrun") == 0);
    volatile unsigned char *memory = alloc_filled(pool, bytes, 1);
    if (strcmp(what, "honest") == 0) {
        use_honestly(16, 0);
        use_honestly(16, 1);
        use_honestly(512, 0);
        /* The leak checker must find this through the pool's memory. */
        *(void **)(kept_for_ever = bpl_alloc(pool, 16)) = malloc(100);
    } else if (strcmp(what, "overrun") == 0) {
        memory[bytes] = 2;
    } else {
        bpl_free((void *)memory);
        memory[bytes - 1] = 2;
    }
    return 0;
}

static int run(const char *self, const char *what, const char *bytes) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        if (strcmp(what, "honest") != 0) CHECK(freopen("/dev/null", "w", stderr));
        setenv("ASAN_OPTIONS", "exitcode=42:symbolize=0", 1);
        if (UNDER_ASAN) execl(self, self, what, bytes, (char *)NULL);
        execlp("valgrind", "valgrind", "-q", "--error-exitcode=42", "--read-inline-info=no", self, what, bytes, (char *)NULL);
        _exit(NO_TOOL);
    }
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    if (WEXITSTATUS(status) == NO_TOOL) SKIP("valgrind is not installed");
    return WEXITSTATUS(status);
}

int main(int argc, char **argv) {
    if (argc == 3) return act(argv[1], strtoul(argv[2], NULL, 10));
#ifdef __cplusplus
    SKIP("Valgrind is slow, and the C build covers it");
#endif
    CHECK_EQ(run(argv[0], "honest", "100"), 0);
    CHECK_EQ(run(argv[0], "returned", "32"), REPORTED);
    CHECK_EQ(run(argv[0], "returned", "1048576"), REPORTED);
    CHECK_EQ(run(argv[0], "overrun", "100"), REPORTED);
    return 0;
}
