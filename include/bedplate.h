/* Bedplate: the I/O memory allocator and the crash-safe storage under a database.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Caveats
 * - One process at a time writes to a store. After fork, pools work in the child and stores do not.
 * - Others see a commit before it is durable, and a crash may lose the latest BPL_LAZY commits.
 * - After BPL_IN_DOUBT or BPL_FAILED, close the store and open it again.
 * - NULL is caught where a call needs a pointer. A handle used after its end is not.
 * Handles
 * - Pools, stores, partitions, PSpaces and open files serve any number of threads at once.
 *   Transactions, views and file writers serve one thread at a time, and may move between threads.
 * - Commit, abort, publish, discard and close end their handle, whatever they return; only
 *   BPL_BUSY from a close leaves it open. Abort, discard, close, return and free accept NULL.
 * - What came from a partition keeps it alive, so those handles close in any order. The store closes last.
 * Errors
 * - A call that can fail returns bpl_status and zeroes its outputs when it fails. bpl_last_error says why.
 * - A write that fails with anything but NOT_FOUND, EXISTS or INVALID dooms its transaction or file writer:
 *   commit or publish then returns that error. Any failed commit did not happen, unless it is BPL_IN_DOUBT.
 * - The library prints nothing and installs no signal handler.
 * Arguments
 * - Options may be NULL. Start from the struct's _INIT macro, which sets `size`; any other field left
 *   zero means its default. A shorter struct from an older header works.
 * - Unknown non-zero trailing bytes, and a flag that the call does not take, are BPL_INVALID.
 * - Bytes passed in are copied before the call returns. Bytes handed out are aligned to at least 8.
 * - Names are 1 to 255 bytes; file keys are 1 to 4,096 bytes of any value.
 */

#ifndef BEDPLATE_H
#define BEDPLATE_H

/* Generated from src/capi by `cargo header`. */

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define BPL_CHECKED __attribute__((warn_unused_result))
#else
#define BPL_CHECKED
#endif

/* Sets `size` and zeroes the other fields, with no warning in either language. */
#ifdef __cplusplus
#define BPL_SIZED_INIT(type) ([] { type sized = type(); sized.size = sizeof sized; return sized; }())
#else
#define BPL_SIZED_INIT(type) { .size = sizeof(type) }
#endif

/**
 * Commit: on stable storage when the call returns.
 */
#define BPL_DURABLE 0

/**
 * Open: make it if it is not there.
 */
#define BPL_CREATE 1

/**
 * Store open: shares the store with other readers, not with a writer.
 */
#define BPL_READ_ONLY 2

/**
 * Commit: durable within the flush interval.
 */
#define BPL_LAZY 4

/**
 * Buffer get: skip the zeroing.
 */
#define BPL_BUFFER_UNINIT 8

/**
 * As `timeout_ms`: no limit. A begin that runs out of time is `BPL_BUSY`.
 */
#define BPL_WAIT UINT32_MAX

/**
 * This header's major version. The SONAME changes with it.
 */
#define BPL_VERSION_MAJOR 0

/**
 * This header's minor version.
 */
#define BPL_VERSION_MINOR 1

/**
 * This header's patch level.
 */
#define BPL_VERSION_PATCH 0

/**
 * This header's version as one number that grows with each release.
 */
#define BPL_VERSION_NUMBER (((BPL_VERSION_MAJOR * 1000000) + (BPL_VERSION_MINOR * 1000)) + BPL_VERSION_PATCH)

/**
 * What a call that can fail returns: `BPL_OK`, or the kind of failure.
 */
typedef int32_t bpl_status;

/**
 * Bytes that the library lends. The call that returns them says for how long.
 */
typedef struct bpl_slice {
    /**
     * The first byte.
     */
    const void *data;
    /**
     * How many there are.
     */
    size_t len;
} bpl_slice;

/**
 * Success.
 */
#define BPL_OK 0

/**
 * There is no such thing.
 */
#define BPL_NOT_FOUND 1

/**
 * There is such a thing already.
 */
#define BPL_EXISTS 2

/**
 * An argument is wrong. Nothing changed.
 */
#define BPL_INVALID 3

/**
 * Someone else holds it, or a wait ran out of time.
 */
#define BPL_BUSY 4

/**
 * It does not fit in memory, or under the memory ceiling.
 */
#define BPL_NO_MEMORY 5

/**
 * It does not fit on the drives, or under the capacity.
 */
#define BPL_NO_SPACE 6

/**
 * It is past a documented limit.
 */
#define BPL_LIMIT 7

/**
 * The system reported an I/O error.
 */
#define BPL_IO 8

/**
 * Stored bytes are damaged, stale or misplaced.
 */
#define BPL_CORRUPT 9

/**
 * A drive is missing, foreign, duplicated or stale.
 */
#define BPL_WRONG_DRIVE 10

/**
 * The commit may or may not survive: reopen the store and look.
 */
#define BPL_IN_DOUBT 11

/**
 * An earlier failure stopped writes: reopen the store.
 */
#define BPL_FAILED 12

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The name of a status, such as "BPL_BUSY", or "unknown status". Never NULL; never to be freed.
 */
const char *bpl_status_name(bpl_status status);

/**
 * What this thread last failed to do, on which path or object, and why; "" if it never failed.
 * Valid until this thread next fails or exits. Never NULL; never to be freed.
 */
const char *bpl_last_error(void);

/**
 * The loaded library's version, as "major.minor.patch". Never to be freed.
 */
const char *bpl_version(void);

/**
 * The loaded library's `BPL_VERSION_NUMBER`.
 */
uint32_t bpl_version_number(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BEDPLATE_H */
