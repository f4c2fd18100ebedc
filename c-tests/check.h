/* What every C test uses. A test starts in an empty scratch directory of its own, so it names its
 * drives by relative path and cleans up nothing. A failed check prints its place and exits. */
#ifndef BEDPLATE_CHECK_H
#define BEDPLATE_CHECK_H

#include <bedplate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_ASAN __has_feature(address_sanitizer)
#else
#define UNDER_ASAN 0
#endif

/* A checker is slow, has memory of its own, and switches the pools' caches off. */
#ifdef UNDER_VALGRIND
#define UNDER_CHECKER 1
#include <pthread.h>
#include <valgrind/valgrind.h>

/* What the parent's other threads held is lost to a child, and that is no leak. */
static void skip_leak_check(void) { VALGRIND_CLO_CHANGE("--leak-check=no"); }
__attribute__((constructor)) static void excuse_children(void) { pthread_atfork(NULL, NULL, skip_leak_check); }
#else
#define UNDER_CHECKER UNDER_ASAN
#endif

#define FAIL(...)                                       \
    do {                                                \
        fprintf(stderr, "%s:%d: ", __FILE__, __LINE__); \
        fprintf(stderr, __VA_ARGS__);                   \
        fputc('\n', stderr);                            \
        _exit(1);                                       \
    } while (0)

#define SKIP(why)                              \
    do {                                       \
        fprintf(stderr, "skipped: %s\n", why); \
        exit(77);                              \
    } while (0)

#define CHECK(condition)                                   \
    do {                                                   \
        if (!(condition)) FAIL("%s is false", #condition); \
    } while (0)

#define CHECK_EQ(actual, expected)                                                 \
    do {                                                                           \
        unsigned long long got_ = (actual), wanted_ = (expected);                  \
        if (got_ != wanted_) FAIL("%s is %llu, not %llu", #actual, got_, wanted_); \
    } while (0)

#define CHECK_STATUS(call, expected)                                                                     \
    do {                                                                                                 \
        bpl_status status_ = (call);                                                                     \
        if (status_ != (expected))                                                                       \
            FAIL("%s gave %s, not %s: %s", #call, bpl_status_name(status_), bpl_status_name(expected),   \
                 status_ ? bpl_last_error() : "");                                                       \
    } while (0)

#define CHECK_OK(call) CHECK_STATUS(call, BPL_OK)

/* The call fails with this status, and its message contains `words`. */
#define CHECK_ERROR(call, expected, words)                                                               \
    do {                                                                                                 \
        CHECK_STATUS(call, expected);                                                                    \
        if (!strstr(bpl_last_error(), words)) FAIL("\"%s\" does not say \"%s\"", bpl_last_error(), words); \
    } while (0)

/* Waits for a child, which must exit with 0. */
#define CHECK_CHILD(pid)                                                                                 \
    do {                                                                                                 \
        int wait_status_ = 0;                                                                            \
        CHECK(waitpid(pid, &wait_status_, 0) > 0);                                                       \
        if (wait_status_ != 0) FAIL("the child ended with wait status %#x", (unsigned)wait_status_);     \
    } while (0)

#endif
