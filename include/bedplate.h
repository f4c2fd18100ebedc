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
 *   Transactions, views, file writers and queues serve one thread at a time, and may move between threads.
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

/* Spares the shortest calls the jump through the procedure linkage table. */
#if defined(__GNUC__) && __GNUC__ >= 6 && !defined(__clang__)
#define BPL_DIRECT __attribute__((noplt))
#else
#define BPL_DIRECT
#endif

/* A buffer's handle is its first byte's address, so an optimising compiler need make no call. */
#if defined(__GNUC__)
struct bpl_buffer;
#ifdef __cplusplus
extern "C" {
#endif
extern __inline __attribute__((__gnu_inline__)) void *bpl_buffer_data(struct bpl_buffer *buffer) { return buffer; }
#ifdef __cplusplus
}
#endif
#endif

/* Sets `size` and zeroes the other fields, with no warning in either language. */
#ifdef __cplusplus
#define BPL_SIZED_INIT(type) ([] { type sized = type(); sized.size = sizeof sized; return sized; }())
#else
#define BPL_SIZED_INIT(type) { .size = sizeof(type) }
#endif

/**
 * Room for the name of a constituent file, with its terminator.
 */
#define BPL_FILE_NAME_BYTES 96

/**
 * A file's `placement`: a prefix on the hot drives, and the rest on the cold ones.
 */
#define BPL_PLACE_SPLIT 0

/**
 * A file's `placement`: as much on the hot drives as files have room for there.
 */
#define BPL_PLACE_HOT 1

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
 * Store or table open: if it has no cold tier, `cold_dirs` become one, for good.
 */
#define BPL_ADD_COLD_TIER 16

/**
 * As `timeout_ms`: no limit. A begin that runs out of time is `BPL_BUSY`.
 */
#define BPL_WAIT UINT32_MAX

/**
 * The greatest depth of a queue.
 */
#define BPL_QUEUE_MAX_DEPTH 16384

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
 * A message's level: the store is working as it should.
 */
#define BPL_LOG_INFO 0

/**
 * A message's level: the store works, but slower or with less to spare than it could.
 */
#define BPL_LOG_WARNING 1

/**
 * A placement: wherever their heat puts them. It ends a pin.
 */
#define BPL_PLACE_BY_HEAT 0

/**
 * A placement: in the hot tier, with whatever is put in the range later, however large. It lasts
 * until the range is placed otherwise, and gives way only to a write that has no other room.
 */
#define BPL_PLACE_PINNED 1

/**
 * A placement: in the cold tier now, with no heat and no pin. They may warm again.
 * As a file's `placement`: all on the cold drives.
 */
#define BPL_PLACE_COLD 2

/**
 * Reserved in each new Space for the host's first object, so its frontier starts at 2.
 */
#define BPL_ROOT 1

/**
 * Writes start at a multiple of this, and fill whole blocks of it.
 */
#define BPL_SUT_BLOCK_BYTES 4096

/**
 * The longest root record.
 */
#define BPL_SUT_MAX_ROOT_RECORD_BYTES 4096

/**
 * As `tier`: the drives in `dirs`.
 */
#define BPL_SUT_HOT 0

/**
 * As `tier`: the drives in `cold_dirs`.
 */
#define BPL_SUT_COLD 1

/**
 * As `policy`: by dead bytes over live bytes, times the square root of age. The least copying in all.
 */
#define BPL_SUT_COST_BENEFIT 0

/**
 * As `policy`: by fewest live bytes. The most space soonest.
 */
#define BPL_SUT_EMPTIEST 1

/**
 * A buffer that the host holds.
 */
typedef struct bpl_buffer bpl_buffer;

/**
 * What each thread has in a pool by itself, as a handle: for fibers and tasks that move between
 * threads. It serves one thread at a time.
 */
typedef struct bpl_cache bpl_cache;

/**
 * One generation of a file, which stays whole until it is closed. Serves any number of threads at
 * once, and holds no descriptor of its own.
 */
typedef struct bpl_file bpl_file;

/**
 * A file that is being written, and that nobody can see yet. It holds no lock. Serves one thread at
 * a time, and may move between threads.
 *
 * An append or finish that fails with anything but `BPL_INVALID` dooms it and frees its room: later
 * calls, and publishing, return that error.
 */
typedef struct bpl_file_writer bpl_file_writer;

/**
 * A named part of a store, with one writer at a time and snapshots of its own. Serves any number of
 * threads at once.
 */
typedef struct bpl_partition bpl_partition;

/**
 * A source of aligned memory for any number of threads. It works in a forked child.
 */
typedef struct bpl_pool bpl_pool;

/**
 * Objects whose transactions run in memory, and are written to the log later. Serves any number of
 * threads at once.
 */
typedef struct bpl_pspace bpl_pspace;

/**
 * A PSpace's one transaction. It lives in memory, and may hold a quarter of `memory_bytes`. Serves
 * one thread at a time, and may move between threads.
 *
 * A write that fails with anything but `BPL_NOT_FOUND` or `BPL_INVALID` dooms it: later writes and
 * the commit return that error.
 */
typedef struct bpl_ptxn bpl_ptxn;

/**
 * Requests that run while the host does other things, and complete in any order. Serves one thread
 * at a time, and may move between threads, even away from one that then exits.
 *
 * A submission never waits for a drive. If it returns `BPL_OK`, exactly one completion follows, with
 * the `tag` that it was given; otherwise none does. It is `BPL_BUSY` while the queue is full, and
 * `BPL_INVALID` for another store's file or view. That file or view may be closed straight after.
 */
typedef struct bpl_queue bpl_queue;

/**
 * A store: objects and files on a set of drives. Serves any number of threads at once.
 */
typedef struct bpl_store bpl_store;

/**
 * A segment utilisation table: crash-safe allocation of segments, for a host with its own log format.
 * It serves any number of threads at once.
 *
 * Allocate a segment, write to it, report its live bytes with `bpl_sut_adjust`, and release it. A
 * checkpoint makes the table and a record of yours durable in one step. A segment becomes free only
 * after a checkpoint at which it had neither live bytes nor a reservation.
 *
 * The library checksums its table and your root record, but NOT the bytes in your segments. Store a
 * `bpl_sut_checksum` with them, and check it when you read them: a segment may hold an earlier
 * use's bytes, a torn write, or damage.
 *
 * Calls that change anything on the drives are `BPL_INVALID` on a read-only handle, and
 * `BPL_FAILED` once a sync has failed. A handle lent by a store changes nothing at all.
 */
typedef struct bpl_sut bpl_sut;

/**
 * A partition's one writer. It may be larger than memory. Serves one thread at a time, and may
 * move between threads.
 *
 * A write that fails with anything but `BPL_NOT_FOUND`, `BPL_EXISTS` or `BPL_INVALID` dooms it:
 * later writes and the commit return that error.
 */
typedef struct bpl_txn bpl_txn;

/**
 * A partition as of one moment. It never changes, never waits for a transaction, and never makes
 * one wait. Serves one thread at a time, and may move between threads.
 */
typedef struct bpl_view bpl_view;

/**
 * What a call that can fail returns: `BPL_OK`, or the kind of failure.
 */
typedef int32_t bpl_status;

/**
 * What the catalog knows of a file.
 */
typedef struct bpl_file_info {
    /**
     * Its length.
     */
    uint64_t bytes;
    /**
     * The number in the names of its constituent files, or 0 if it is small and lives in the log.
     */
    uint64_t generation;
} bpl_file_info;

/**
 * One of many reads.
 */
typedef struct bpl_file_range {
    /**
     * The file to read.
     */
    struct bpl_file *file;
    /**
     * Where to start.
     */
    uint64_t offset;
    /**
     * Where the bytes go. No two ranges of a call may share memory.
     */
    void *into;
    /**
     * How many to read.
     */
    size_t len;
    /**
     * Set by the call: how many were read.
     */
    size_t got;
    /**
     * Set by the call: this read's outcome.
     */
    bpl_status status;
} bpl_file_range;

/**
 * Bytes of a file that lie together on one drive.
 */
typedef struct bpl_file_extent {
    /**
     * 0 for `dirs`, and 1 for `cold_dirs`.
     */
    uint32_t tier;
    /**
     * The drive's place among the directories that were given when its tier was made, from 0.
     */
    uint32_t drive;
    /**
     * Where the bytes start in that drive's constituent file.
     */
    uint64_t offset;
    /**
     * How many there are.
     */
    uint64_t len;
} bpl_file_extent;

/**
 * Hints for one file. Start from `BPL_FILE_OPTIONS_INIT`.
 */
typedef struct bpl_file_options {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The size that the file is expected to reach, so that its room is reserved in few pieces. It
     * may be wrong.
     */
    uint64_t expected_bytes;
    /**
     * `BPL_PLACE_SPLIT`, `BPL_PLACE_HOT` or `BPL_PLACE_COLD`. It has no effect without a cold tier.
     */
    uint64_t placement;
} bpl_file_options;
#define BPL_FILE_OPTIONS_INIT BPL_SIZED_INIT(bpl_file_options)

/**
 * How a pool behaves.
 */
typedef struct bpl_pool_options {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * Of every buffer: a power of two, 16 to 65536. Default 4096. At 16 the pool is a general allocator.
     */
    uint64_t alignment;
    /**
     * The most idle memory that the pool keeps, its threads' caches included. Default 1 GiB; 1 caches
     * nothing. It does not bound what the host holds.
     */
    uint64_t budget_bytes;
    /**
     * The most memory that the pool takes, held and idle together. Default none. A get that would pass
     * it first takes back all that is idle, and then fails with `BPL_NO_MEMORY`.
     */
    uint64_t limit_bytes;
    /**
     * 1 to catch writes past a buffer's end and returns of a pointer into its middle. Gets and returns
     * are slower, and a buffer's usable size is exactly what was asked for.
     */
    uint64_t checked;
} bpl_pool_options;
#define BPL_POOL_OPTIONS_INIT BPL_SIZED_INIT(bpl_pool_options)

/**
 * Where a pool's memory is. The figures are exact while no other thread is using the pool.
 */
typedef struct bpl_pool_stats {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The capacity of the buffers that the host holds.
     */
    uint64_t held_bytes;
    /**
     * All that the budget bounds: the sum of the next three.
     */
    uint64_t idle_bytes;
    /**
     * Idle in the caches of threads, and in explicit ones.
     */
    uint64_t cached_bytes;
    /**
     * Idle in the depot, which all threads share.
     */
    uint64_t depot_bytes;
    /**
     * Idle pages, ready for any size.
     */
    uint64_t spare_bytes;
    /**
     * Unused parts of 64 KiB slabs that also have buffers out. Only at an alignment below 4096.
     */
    uint64_t fragment_bytes;
    /**
     * How much of the budget is spoken for: at least `idle_bytes`.
     */
    uint64_t leased_bytes;
    /**
     * Threads and explicit caches that have a part of the budget.
     */
    uint64_t cache_count;
    /**
     * Returns that were refused, of a buffer that was idle or of a pointer that starts none.
     */
    uint64_t bad_return_count;
    /**
     * Returns that a checked pool found written past their end.
     */
    uint64_t overrun_count;
    /**
     * Returns, anywhere in the process, of memory that no pool has.
     */
    uint64_t foreign_return_count;
} bpl_pool_stats;
#define BPL_POOL_STATS_INIT BPL_SIZED_INIT(bpl_pool_stats)

/**
 * Start from `BPL_PSPACE_OPTIONS_INIT`. A field left zero means its default.
 */
typedef struct bpl_pspace_options {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The memory of unflushed commits that starts a flush. At twice this, commits wait for one.
     * By default a thirty-second of the store's `memory_bytes`, and at most an eighth.
     */
    uint64_t dirty_bytes;
    /**
     * A lazy commit is durable within this time. By default, and at most, the store's interval.
     */
    uint64_t flush_interval_ms;
} bpl_pspace_options;
#define BPL_PSPACE_OPTIONS_INIT BPL_SIZED_INIT(bpl_pspace_options)

/**
 * A numbered set of objects in a partition. Its id is stable once committed, so a host may store it.
 */
typedef struct bpl_space {
    /**
     * Never 0, and never used again after the Space is dropped.
     */
    uint32_t id;
} bpl_space;

/**
 * An object in a PSpace: the index of a Space in its working set, times 2^32, plus a Seid. 0 is
 * null. A new PSpace has `BPL_ROOT`, and hands out 2, 3 and so on.
 */
typedef uint64_t bpl_oid;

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
 * The name of a site, or of a Space of a working set, everywhere.
 */
typedef struct bpl_uuid {
    /**
     * In the order in which a UUID is written.
     */
    uint8_t bytes[16];
} bpl_uuid;

/**
 * An object's number in its Space. 0 is null, and the last is 2^32 - 2.
 */
typedef uint32_t bpl_seid;

/**
 * One Space of a working set.
 */
typedef struct bpl_space_info {
    /**
     * Its name at every site.
     */
    struct bpl_uuid uuid;
    /**
     * The first Seid that is not known here to have been handed out.
     */
    bpl_seid next_seid;
    /**
     * 1 if this site is the one that allocates in it, or else 0.
     */
    uint32_t is_local;
} bpl_space_info;

/**
 * A request that has ended. Its memory is the host's again.
 */
typedef struct bpl_completion {
    /**
     * What it was submitted with.
     */
    uint64_t tag;
    /**
     * What the blocking call would have returned, or `BPL_CANCELLED`. After a failure `got` and
     * `size` are 0, and a read's memory is undefined.
     */
    bpl_status status;
    /**
     * How many bytes were read: fewer than asked only at the end of the file or object.
     */
    size_t got;
    /**
     * The size of the whole file or object.
     */
    uint64_t size;
    /**
     * What `bpl_queue_open_file` opened, which the host must close. Otherwise NULL.
     */
    struct bpl_file *file;
    /**
     * Why it failed, or "". Valid until the queue's next collect or its end.
     */
    const char *message;
} bpl_completion;

/**
 * Start from `BPL_STORE_OPTIONS_INIT`. A field left zero means its default.
 */
typedef struct bpl_store_options {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The ceiling on all the store's memory: 8 MiB or more. Default 1 GiB, taken only as needed.
     */
    uint64_t memory_bytes;
    /**
     * The ceiling on what it occupies in `dirs`, all together: 32 segments or more. Default none.
     */
    uint64_t capacity_bytes;
    /**
     * The stripe unit of new files in `dirs`: a multiple of 4 KiB. Default 64 KiB.
     */
    uint64_t stripe_bytes;
    /**
     * One directory for each drive of the cold tier. To write, it needs `capacity_bytes`. Every open of a store
     * that has one must give it. A store that has none gains one only with `BPL_ADD_COLD_TIER`.
     */
    const char *const *cold_dirs;
    /**
     * How many `cold_dirs` there are.
     */
    size_t cold_dir_count;
    /**
     * The ceiling on what it occupies in `cold_dirs`, all together: 32 segments or more. Default none.
     */
    uint64_t cold_capacity_bytes;
    /**
     * With a cold tier: a larger object goes straight to it. 64 KiB or more. Default 512 KiB.
     */
    uint64_t write_through_bytes;
    /**
     * How much is gathered before it is promoted. Default 2 MiB. A 32nd of `memory_bytes` at most is used.
     */
    uint64_t promotion_bytes;
    /**
     * The Seids that share their heat and are demoted together: a power of two up to 256. Default 64.
     */
    uint64_t bucket_seids;
    /**
     * Demotion starts when live objects fill this much of the hot capacity that files leave:
     * 10 to 95. Default 85.
     */
    uint32_t hot_percent;
    /**
     * If not zero, objects are also promoted, demoted and written through at random. For tests.
     */
    uint32_t stress_tiers;
    /**
     * The unit of allocation and cleaning in a new store: a power of two from 32 KiB to 16 MiB.
     * Default 1 MiB, or down to 256 KiB for a hot tier of under 512 MiB.
     */
    uint64_t segment_bytes;
    /**
     * The most files to keep open. Default a quarter of `RLIMIT_NOFILE`.
     */
    uint64_t descriptor_budget;
    /**
     * A lazy commit is durable within this time. Default 1,000.
     */
    uint32_t flush_interval_ms;
    /**
     * If not zero, the store starts no thread, and the host calls `bpl_store_maintain`.
     */
    uint32_t no_threads;
    /**
     * Receives lines for the host's log. The text is valid during the call. Both callbacks may be
     * called from any thread, several at once, and must not call Bedplate.
     */
    void (*on_message)(void *context, uint32_t level, const char *text);
    /**
     * Receives each failure in work that no call was waiting for.
     */
    void (*on_background_error)(void *context, bpl_status status, const char *text);
    /**
     * Passed to both callbacks.
     */
    void *callback_context;
    /**
     * A file of up to this size lives in the log, and not in files of its own: 1 MiB at most.
     * Default 32 KiB.
     */
    uint64_t small_file_bytes;
    /**
     * The stripe unit of new files in `cold_dirs`: a multiple of 4 KiB. Default 1 MiB.
     */
    uint64_t cold_stripe_bytes;
    /**
     * With a cold tier: the most of a new file's start that goes to `dirs`. Default 32 MiB; 1 for none.
     */
    uint64_t file_prefix_bytes;
    /**
     * With a cold tier: how much of a file's start stays in memory once read. Default 256 KiB; 1 for none.
     */
    uint64_t file_head_bytes;
} bpl_store_options;
#define BPL_STORE_OPTIONS_INIT BPL_SIZED_INIT(bpl_store_options)

/**
 * Start from `BPL_STATS_INIT`. Sizes are as of now, and counts are since the store was opened.
 */
typedef struct bpl_stats {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * 1 with io_uring, 0 with blocking calls.
     */
    uint32_t uses_io_uring;
    /**
     * The drives of both tiers.
     */
    uint32_t drives;
    /**
     * Those of them that are used with O_DIRECT.
     */
    uint32_t direct_drives;
    /**
     * 1 if a failure has stopped writes.
     */
    uint32_t has_failed;
    /**
     * Why io_uring or O_DIRECT is not in use. Empty where both are.
     */
    char fallback_reason[256];
    /**
     * The last commit.
     */
    uint64_t sequence;
    /**
     * The last commit that is durable.
     */
    uint64_t durable_sequence;
    /**
     * Objects with their headers, the versions that views pin, and the index, in both tiers.
     */
    uint64_t live_bytes;
    /**
     * The segments that hold them, garbage included.
     */
    uint64_t used_bytes;
    /**
     * All that counts against `capacity_bytes`: used and free segments, the table and files.
     */
    uint64_t disk_bytes;
    /**
     * All that counts against `memory_bytes`.
     */
    uint64_t memory_bytes;
    /**
     * The cache's part of that.
     */
    uint64_t cache_bytes;
    /**
     * The index's part of that.
     */
    uint64_t index_bytes;
    /**
     * Commits that changed something. A flush of PSpaces is one.
     */
    uint64_t commits;
    /**
     * The bytes of the objects that they put.
     */
    uint64_t put_bytes;
    /**
     * Written to the log.
     */
    uint64_t log_written_bytes;
    /**
     * Written by the cleaner.
     */
    uint64_t cleaner_written_bytes;
    /**
     * Index pages written by checkpoints.
     */
    uint64_t index_written_bytes;
    /**
     * Written to the segment table and the root block.
     */
    uint64_t table_written_bytes;
    /**
     * Syncs of the log.
     */
    uint64_t syncs;
    /**
     * Checkpoints completed.
     */
    uint64_t checkpoints;
    /**
     * Segments that the cleaner emptied.
     */
    uint64_t cleaned_segments;
    /**
     * How much the cleaner has to gain before it can rest.
     */
    uint64_t cleaner_debt_bytes;
    /**
     * Reads answered by the cache.
     */
    uint64_t cache_hits;
    /**
     * Objects and parts of large ones read from disk, those read ahead too.
     */
    uint64_t cache_misses;
    /**
     * Index pages read from disk.
     */
    uint64_t index_page_reads;
    /**
     * The sequence number of the oldest open view.
     */
    uint64_t oldest_view_sequence;
    /**
     * For how long that snapshot has been held, rounded up. Zero if no view is open.
     */
    uint64_t oldest_view_age_ms;
    /**
     * Old versions that are kept only for views and unfinished transactions.
     */
    uint64_t pinned_bytes;
    /**
     * What striped files take in `dirs`: those being written, and those not yet removed, too.
     */
    uint64_t file_bytes;
    /**
     * The same in `cold_dirs`.
     */
    uint64_t cold_file_bytes;
} bpl_stats;
#define BPL_STATS_INIT BPL_SIZED_INIT(bpl_stats)

/**
 * Start from `BPL_TIER_STATS_INIT`. Sizes are as of now, and counts are since the store was opened.
 */
typedef struct bpl_tier_stats {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * Objects with their headers, the versions that views pin, and the index.
     */
    uint64_t hot_live_bytes;
    /**
     * The segments that hold them, garbage included.
     */
    uint64_t hot_used_bytes;
    /**
     * All that counts against `capacity_bytes`.
     */
    uint64_t hot_disk_bytes;
    /**
     * Objects, and chunks of large ones, that were read from the hot tier.
     */
    uint64_t hot_reads;
    /**
     * The buckets that are known to have something in the hot tier.
     */
    uint64_t hot_buckets;
    /**
     * As `hot_live_bytes`. An object that was promoted counts in both.
     */
    uint64_t cold_live_bytes;
    /**
     * The segments that hold them, garbage included.
     */
    uint64_t cold_used_bytes;
    /**
     * All that counts against `cold_capacity_bytes`.
     */
    uint64_t cold_disk_bytes;
    /**
     * Objects, and chunks of large ones, that were read from the cold tier.
     */
    uint64_t cold_reads;
    /**
     * The cold tier's part of `cleaned_segments`.
     */
    uint64_t cold_cleaned_segments;
    /**
     * Copied to the hot tier.
     */
    uint64_t promoted_bytes;
    /**
     * Taken out of the hot tier.
     */
    uint64_t demoted_bytes;
    /**
     * Written to the cold tier to demote what had no copy there.
     */
    uint64_t demotion_written_bytes;
    /**
     * Put straight in the cold tier.
     */
    uint64_t written_through_bytes;
    /**
     * Hot copies that could not be read, and gave way to their cold ones.
     */
    uint64_t shadow_rescues;
} bpl_tier_stats;
#define BPL_TIER_STATS_INIT BPL_SIZED_INIT(bpl_tier_stats)

/**
 * Options of `bpl_sut_open`. A field left zero means its default.
 */
typedef struct bpl_sut_options {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * A power of two from 16 KiB to 1 GiB; default 1 MiB. Only creation uses it.
     */
    uint64_t segment_bytes;
    /**
     * The ceiling on the table's memory; default 32 MiB, taken only as needed.
     */
    uint64_t memory_bytes;
    /**
     * The ceiling on what segments and the table occupy in `dirs`, all together; default none.
     */
    uint64_t capacity_bytes;
    /**
     * One directory for each drive of the cold tier, if there is one.
     */
    const char *const *cold_dirs;
    /**
     * How many there are.
     */
    size_t cold_dir_count;
    /**
     * As `capacity_bytes`, for `cold_dirs`.
     */
    uint64_t cold_capacity_bytes;
} bpl_sut_options;
#define BPL_SUT_OPTIONS_INIT BPL_SIZED_INIT(bpl_sut_options)

/**
 * A segment's number. The top bit is set in the cold tier.
 */
typedef uint32_t bpl_segment;

/**
 * What `bpl_sut_allocate` is to take.
 */
typedef struct bpl_sut_request {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * Default `BPL_SUT_HOT`.
     */
    uint32_t tier;
    /**
     * A label of yours, 0 to 255, which the table keeps.
     */
    uint32_t stream;
    /**
     * Fail unless this many preallocated free segments remain: a reserve for your cleaner.
     */
    uint32_t keep_free;
    /**
     * If not 0, prefer a segment that has been written before, where small syncs are faster.
     */
    uint32_t prefer_written;
} bpl_sut_request;
#define BPL_SUT_REQUEST_INIT BPL_SIZED_INIT(bpl_sut_request)

/**
 * What the table says about a segment.
 */
typedef struct bpl_segment_info {
    /**
     * Which segment it is.
     */
    bpl_segment segment;
    /**
     * The sum of its adjustments.
     */
    uint32_t live_bytes;
    /**
     * The stream that it was allocated for.
     */
    uint32_t stream;
    /**
     * 1 if anything has it reserved, or else 0.
     */
    uint32_t reserved;
    /**
     * How many segments had been allocated before it.
     */
    uint64_t born;
    /**
     * A number that no other allocation ever shares, even after a crash.
     */
    uint64_t incarnation;
} bpl_segment_info;

/**
 * A change to a segment's live bytes.
 */
typedef struct bpl_sut_change {
    /**
     * The segment to change.
     */
    bpl_segment segment;
    /**
     * What to add. Negative for bytes that have died.
     */
    int32_t bytes;
} bpl_sut_change;

/**
 * One tier's totals, and the table's own.
 */
typedef struct bpl_sut_stats {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The size of every segment.
     */
    uint64_t segment_bytes;
    /**
     * Segments that have live bytes, are reserved, or wait for a checkpoint to free them.
     */
    uint64_t used_segments;
    /**
     * Segments that are preallocated and free.
     */
    uint64_t free_segments;
    /**
     * Those, and as many more as fit under the capacity. The file system may have less room.
     */
    uint64_t available_segments;
    /**
     * The sum of all segments' live bytes.
     */
    uint64_t live_bytes;
    /**
     * Segments allocated so far, in both tiers. A segment's age is this less its `born`.
     */
    uint64_t clock;
    /**
     * What the table has written of itself since opening, in both tiers.
     */
    uint64_t table_written_bytes;
    /**
     * The table's memory, for both tiers.
     */
    uint64_t resident_bytes;
} bpl_sut_stats;
#define BPL_SUT_STATS_INIT BPL_SIZED_INIT(bpl_sut_stats)

/**
 * One thing that cannot be read. It is valid during the callback. What does not apply, or is not
 * known, is empty or 0: damage to the index or the log has only a `message`.
 */
typedef struct bpl_damage {
    /**
     * A whole line for people: what it is, what is wrong, and the drive and offset.
     */
    const char *message;
    /**
     * The partition's name.
     */
    struct bpl_slice partition;
    /**
     * The Space's name. A PSpace's Spaces have none.
     */
    struct bpl_slice space_name;
    /**
     * The file's key.
     */
    struct bpl_slice key;
    /**
     * The Space.
     */
    struct bpl_space space;
    /**
     * The object's Seid.
     */
    uint32_t seid;
} bpl_damage;

/**
 * Hears how long work is going. Start from `BPL_OBSERVER_INIT`. Both callbacks may be NULL. They are
 * called on the caller's thread, and must not call Bedplate.
 */
typedef struct bpl_observer {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * `total_bytes` is an estimate. Returning other than 0 stops the work with `BPL_CANCELLED`.
     */
    int (*on_progress)(void *context, uint64_t done_bytes, uint64_t total_bytes);
    /**
     * Receives each thing that a check or a salvage cannot read.
     */
    void (*on_damage)(void *context, const struct bpl_damage *damage);
    /**
     * Passed to both callbacks.
     */
    void *context;
} bpl_observer;
#define BPL_OBSERVER_INIT BPL_SIZED_INIT(bpl_observer)

/**
 * What was verified or copied. Start from `BPL_TOTALS_INIT`.
 */
typedef struct bpl_totals {
    /**
     * The size of this struct.
     */
    size_t size;
    /**
     * The last commit of the source that is included. 0 for an import.
     */
    uint64_t sequence;
    /**
     * Sound objects.
     */
    uint64_t objects;
    /**
     * Sound files, counted by key.
     */
    uint64_t files;
    /**
     * The bytes of both.
     */
    uint64_t bytes;
    /**
     * How many things were reported as damaged.
     */
    uint64_t damaged;
} bpl_totals;
#define BPL_TOTALS_INIT BPL_SIZED_INIT(bpl_totals)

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

/**
 * A queued request was stopped before it started.
 */
#define BPL_CANCELLED 13

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Deletes a file. Deleting nothing is `BPL_OK`, and a full store takes it. Its room comes back once
 * the commit is durable and no view or open file has it.
 */
BPL_CHECKED
bpl_status bpl_txn_delete_file(struct bpl_txn *txn, const void *key, size_t key_len);

/**
 * Gives a file another key, replacing any file that has it. No data moves. `BPL_NOT_FOUND` if
 * there is no file at `from`.
 */
BPL_CHECKED
bpl_status bpl_txn_rename_file(struct bpl_txn *txn,
                               const void *from,
                               size_t from_len,
                               const void *to,
                               size_t to_len);

/**
 * Gives a file one more key, like a hard link, replacing any file that has it. Its room comes back
 * once its last key has gone. Only a file that lives in the log is copied. `BPL_NOT_FOUND` if there
 * is no file at `from`.
 */
BPL_CHECKED
bpl_status bpl_txn_link_file(struct bpl_txn *txn,
                             const void *from,
                             size_t from_len,
                             const void *to,
                             size_t to_len);

/**
 * Describes a file from the catalog alone, or gives `BPL_NOT_FOUND`.
 */
BPL_CHECKED
bpl_status bpl_view_stat_file(struct bpl_view *view,
                              const void *key,
                              size_t key_len,
                              struct bpl_file_info *out);

/**
 * Calls `visit` with each file whose key starts with `prefix`, in byte order, until it returns
 * other than 0. If `from_len` is not 0, keys below `from` are passed over. The key and `info` are
 * valid during the call. `visit` may use the view, or its transaction, but not end it; the listing
 * may or may not show what it changes.
 */
BPL_CHECKED
bpl_status bpl_view_list_files(struct bpl_view *view,
                               const void *prefix,
                               size_t prefix_len,
                               const void *from,
                               size_t from_len,
                               int (*visit)(void *context,
                                            const void *key,
                                            size_t key_len,
                                            const struct bpl_file_info *info),
                               void *context);

/**
 * Opens the file that has this key in the view, or gives `BPL_NOT_FOUND`. The file outlives the
 * view, and keeps nothing else of its snapshot.
 */
BPL_CHECKED
bpl_status bpl_file_open(struct bpl_view *view, const void *key, size_t key_len, struct bpl_file **out);

/**
 * The file's length in bytes.
 */
uint64_t bpl_file_size(const struct bpl_file *file);

/**
 * Reads at any offset, length or address. `*got` is less than `len` only at the end of the file.
 * After a failure `into` is undefined: `BPL_CORRUPT` names the drive and offset of a damaged block.
 *
 * Every block is verified. Where `into` and `offset` are both multiples of 4 KiB, the drives fill
 * `into` directly. Reads that follow one another are read ahead.
 */
BPL_CHECKED
bpl_status bpl_file_read(struct bpl_file *file, uint64_t offset, void *into, size_t len, size_t *got);

/**
 * Does `count` reads at once, each as `bpl_file_read` would, of any files of one store. Each range
 * gets its own status, and the call returns the first that is not `BPL_OK`. Nothing is read ahead.
 */
BPL_CHECKED
bpl_status bpl_file_read_many(struct bpl_file_range *ranges, size_t count);

/**
 * The read plan: where a range of the file lies, one extent for each stripe chunk, in the file's
 * order. It fills up to `capacity` extents and sets `*count` to how many; if that is `capacity`,
 * ask again from where they end. A file that lives in the log has none.
 */
BPL_CHECKED
bpl_status bpl_file_plan(struct bpl_file *file,
                         uint64_t offset,
                         uint64_t len,
                         struct bpl_file_extent *extents,
                         size_t capacity,
                         size_t *count);

/**
 * Writes the name that the file has in each of its drives' directories, terminated, to `name`, which
 * has room for `BPL_FILE_NAME_BYTES`. `BPL_NOT_FOUND` for a file that lives in the log.
 */
BPL_CHECKED
bpl_status bpl_file_name(struct bpl_file *file, char *name);

/**
 * Ends the handle, which no other thread may still be using. Accepts NULL.
 */
void bpl_file_close(struct bpl_file *file);

/**
 * Starts a file whose key is 1 to 4,096 bytes of any value. Any number may be written at once, with
 * one key too. `options` may be NULL. `BPL_INVALID` in a read-only store.
 */
BPL_CHECKED
bpl_status bpl_file_create(struct bpl_partition *partition,
                           const void *key,
                           size_t key_len,
                           const struct bpl_file_options *options,
                           struct bpl_file_writer **out);

/**
 * Adds bytes of any length and address at the end. They are copied, and written while the caller
 * goes on, so a later call may report their failure. `BPL_INVALID` once the file is finished.
 */
BPL_CHECKED
bpl_status bpl_file_append(struct bpl_file_writer *writer, const void *data, size_t len);

/**
 * Optional: ends the file and syncs its data now, so that a transaction does not wait for that.
 */
BPL_CHECKED
bpl_status bpl_file_finish(struct bpl_file_writer *writer);

/**
 * Finishes the file and replaces its key's generation, with the transaction's other writes. It
 * always ends the writer, and never the transaction, whose abort discards the file. Another
 * partition's writer is `BPL_INVALID`.
 */
BPL_CHECKED
bpl_status bpl_txn_publish_file(struct bpl_txn *txn, struct bpl_file_writer *writer);

/**
 * Finishes the file, waits to be its partition's writer, and publishes it in a durable commit. It
 * always ends the writer. A thread with a transaction open there uses `bpl_txn_publish_file`.
 */
BPL_CHECKED
bpl_status bpl_file_publish(struct bpl_file_writer *writer);

/**
 * Ends the writer and removes what it wrote. Accepts NULL.
 */
void bpl_file_discard(struct bpl_file_writer *writer);

/**
 * Opens a pool, which takes memory only as it is asked for. `BPL_INVALID` for a bad option.
 */
BPL_CHECKED
bpl_status bpl_pool_open(const struct bpl_pool_options *options, struct bpl_pool **out);

/**
 * Gives all idle memory back to the system, from every thread's cache too. Others may be using the pool.
 */
void bpl_pool_trim(struct bpl_pool *pool);

/**
 * Fills `out`, whose `size` must be set. It visits every cache, and costs gets and returns nothing.
 */
BPL_CHECKED
bpl_status bpl_pool_get_stats(struct bpl_pool *pool, struct bpl_pool_stats *out);

/**
 * Ends the handle, and gives idle memory back to the system. No other call on this handle may be
 * running, but returns may be. Memory that is still out stays valid, and may be given back later.
 */
void bpl_pool_close(struct bpl_pool *pool);

/**
 * Opens an explicit cache. It keeps the pool working until it is closed, even past `bpl_pool_close`.
 */
BPL_CHECKED
bpl_status bpl_cache_open(struct bpl_pool *pool, struct bpl_cache **out);

/**
 * Ends the handle, and passes its idle memory to the pool. Memory that is still out stays valid.
 */
void bpl_cache_close(struct bpl_cache *cache);

/**
 * A buffer of at least `bytes`, which may be 0, at the pool's alignment. It is zeroed to its capacity
 * unless `flags` is `BPL_BUFFER_UNINIT`. `BPL_NO_MEMORY` if the system or the pool's limit refuses it;
 * `BPL_LIMIT` from 2^48 bytes.
 */
BPL_DIRECT
BPL_CHECKED
bpl_status bpl_buffer_get(struct bpl_pool *pool,
                          size_t bytes,
                          uint32_t flags,
                          struct bpl_buffer **out);

/**
 * The buffer's first byte, valid until the buffer is returned. NULL for NULL.
 */
void *bpl_buffer_data(struct bpl_buffer *buffer);

/**
 * How many bytes of the buffer may be used: at least what was asked for. 0 for NULL.
 */
size_t bpl_buffer_capacity(const struct bpl_buffer *buffer);

/**
 * Gives a buffer back, as `bpl_free` does.
 */
BPL_DIRECT
void bpl_buffer_return(struct bpl_buffer *buffer);

/**
 * At least `bytes`, which may be 0, at the pool's alignment and not zeroed. NULL on failure, with the
 * reason in `bpl_last_error`. Not for use in a signal handler, like `malloc`.
 */
BPL_DIRECT
void *bpl_alloc(struct bpl_pool *pool, size_t bytes);

/**
 * Makes `memory` hold `bytes`, keeping as much of its contents as fits. If it moves, the old pointer is
 * given back and the new one is `pool`'s. With NULL for `memory` this is `bpl_alloc`, and 0 is a size
 * like any other. On failure it returns NULL, and `memory` is as it was.
 */
void *bpl_realloc(struct bpl_pool *pool, void *memory, size_t bytes);

/**
 * How many bytes of `memory`, which the caller holds, may be used. 0 for NULL, or if it is no pool's.
 */
size_t bpl_usable_size(const void *memory);

/**
 * Gives memory back to its pool, from any thread, even after the pool has closed.
 *
 * A second return of memory that is still idle, or a pointer that is no pool's, changes nothing: it is
 * counted in `bpl_pool_stats` and named in `bpl_last_error`. Two returns that race, or a return of
 * memory that has been handed out again, cannot be caught.
 */
BPL_DIRECT
void bpl_free(void *memory);

/**
 * Fills `out` with `count` pointers as from `bpl_alloc`. It gets all of them, or fails as
 * `bpl_buffer_get` does and gets none.
 */
BPL_CHECKED
bpl_status bpl_alloc_batch(struct bpl_pool *pool, size_t bytes, size_t count, void **out);

/**
 * Gives back `count` pointers as `bpl_free` does. They may be of any sizes and pools, or NULL.
 */
void bpl_free_batch(void *const *memories, size_t count);

/**
 * As `bpl_alloc`, from an explicit cache in place of the thread's.
 */
BPL_DIRECT
void *bpl_cache_alloc(struct bpl_cache *cache, size_t bytes);

/**
 * As `bpl_free`, and takes any pool's memory. What came from `cache` goes back to it with no atomic
 * operation. With NULL for `cache` this is `bpl_free`.
 */
BPL_DIRECT
void bpl_cache_free(struct bpl_cache *cache, void *memory);

/**
 * Opens the PSpace with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there, by
 * a lazy commit. Opening one twice shares it, with the first opener's `options`, which may be NULL.
 * No PSpace call waits for the partition's writer.
 */
BPL_CHECKED
bpl_status bpl_pspace_open(struct bpl_partition *partition,
                           const char *name,
                           uint32_t flags,
                           const struct bpl_pspace_options *options,
                           struct bpl_pspace **out);

/**
 * Writes every commit so far to the log, where new views see it, and does not wait for it to be
 * durable. It never waits for an open transaction.
 */
BPL_CHECKED
bpl_status bpl_pspace_flush(struct bpl_pspace *pspace);

/**
 * Makes every commit so far durable. It never waits for an open transaction.
 */
BPL_CHECKED
bpl_status bpl_pspace_sync(struct bpl_pspace *pspace);

/**
 * Syncs, and ends the handle, whatever it returns. The exception is `BPL_BUSY`, while a transaction
 * that began on this handle is open, which leaves it open. Accepts NULL.
 */
BPL_CHECKED
bpl_status bpl_pspace_close(struct bpl_pspace *pspace);

/**
 * Deletes a PSpace and all its objects, in one durable commit. It takes time for each object.
 * `BPL_NOT_FOUND` if there is none, and `BPL_BUSY` while it is open.
 */
BPL_CHECKED
bpl_status bpl_partition_drop_pspace(struct bpl_partition *partition, const char *name);

/**
 * Calls `visit` with the name of each of the partition's PSpaces, in byte order, until it returns
 * other than 0. The name is valid during the call, and `visit` may call Bedplate.
 */
BPL_CHECKED
bpl_status bpl_partition_list_pspaces(struct bpl_partition *partition,
                                      int (*visit)(void *context, const char *name),
                                      void *context);

/**
 * Finds the Space at `index` of a PSpace's working set. Through it the view reads what had been
 * flushed, with the low 32 bits of each OID as the Seid. The PSpace need not be open.
 * `BPL_NOT_FOUND` if the view has no such PSpace or Space.
 */
BPL_CHECKED
bpl_status bpl_view_find_pspace(struct bpl_view *view,
                                const char *name,
                                uint32_t index,
                                struct bpl_space *out);

/**
 * Starts the PSpace's one transaction, even to read, waiting up to `timeout_ms` for the last to
 * end, or for ever with `BPL_WAIT`. `BPL_BUSY` if the time runs out. In a read-only store it can
 * only read.
 */
BPL_CHECKED
bpl_status bpl_ptxn_begin(struct bpl_pspace *pspace, uint32_t timeout_ms, struct bpl_ptxn **out);

/**
 * Hands out `count` consecutive OIDs, with no I/O, and gives the first. When this site's Space has
 * too few Seids left, they come from a new one. Those of a transaction that aborted or was lost may
 * be handed out again; no others ever are.
 */
BPL_CHECKED
bpl_status bpl_ptxn_allocate(struct bpl_ptxn *txn, uint32_t count, bpl_oid *first);

/**
 * Writes an object at an OID that has been handed out; any other is `BPL_INVALID`. `BPL_LIMIT` if
 * the transaction would hold over a quarter of `memory_bytes`.
 */
BPL_CHECKED
bpl_status bpl_ptxn_put(struct bpl_ptxn *txn, bpl_oid oid, const void *data, size_t len);

/**
 * Overwrites `len` bytes of an object from `offset`. `BPL_NOT_FOUND` where there is no object, and
 * `BPL_INVALID` for bytes past its end. The first update after a flush copies the object, and later
 * small ones take time only for their own bytes.
 */
BPL_CHECKED
bpl_status bpl_ptxn_update(struct bpl_ptxn *txn, bpl_oid oid, uint64_t offset, const void *data, size_t len);

/**
 * Lends an object's bytes, aligned to 8, as the transaction has left it. They are valid and
 * unchanged until its next get or its end, even if the object is then written or flushed.
 *
 * `BPL_NOT_FOUND` where there is no object (an empty one is an object), `BPL_CORRUPT` for damage,
 * and `BPL_NO_MEMORY` where it cannot fit under the ceiling, so that only `bpl_ptxn_read` will do.
 */
BPL_CHECKED
bpl_status bpl_ptxn_get(struct bpl_ptxn *txn, bpl_oid oid, struct bpl_slice *out);

/**
 * Copies up to `len` bytes of an object from `offset`. `got`, which may be NULL, is less than `len`
 * only at the object's end.
 */
BPL_CHECKED
bpl_status bpl_ptxn_read(struct bpl_ptxn *txn,
                         bpl_oid oid,
                         uint64_t offset,
                         void *into,
                         size_t len,
                         size_t *got);

/**
 * Deletes an object. Deleting nothing is `BPL_OK`, and the OID is not handed out again.
 */
BPL_CHECKED
bpl_status bpl_ptxn_delete(struct bpl_ptxn *txn, bpl_oid oid);

/**
 * Commits, and ends the transaction whatever it returns. With `BPL_LAZY` it does no I/O, unless it
 * must set more disk aside or flushes have fallen behind. With `BPL_DURABLE` it also syncs.
 * `BPL_NO_SPACE` comes from here, never from the later flush, and the commit has then not happened.
 */
BPL_CHECKED
bpl_status bpl_ptxn_commit(struct bpl_ptxn *txn, uint32_t flags);

/**
 * Ends the transaction, and undoes its writes and allocations. Accepts NULL.
 */
void bpl_ptxn_abort(struct bpl_ptxn *txn);

/**
 * The identity under which this store's PSpaces allocate. It is drawn when it is first needed, so a
 * read-only store that never had one gives `BPL_INVALID`.
 */
BPL_CHECKED
bpl_status bpl_store_site(struct bpl_store *store, struct bpl_uuid *out);

/**
 * Durably gives the store a new site identity. Call it on a store that was copied or restored from
 * a backup, before it allocates. Every object stays, all Spaces so far become another site's, and
 * each PSpace next allocates in a new one. `out` may be NULL. `BPL_BUSY` while a PSpace is open.
 */
BPL_CHECKED
bpl_status bpl_store_take_new_site(struct bpl_store *store, struct bpl_uuid *out);

/**
 * Call this before `oid` goes to another site. It syncs unless the OID's allocation is durable
 * already, so no crash can hand it out again. `space`, which may be NULL, gets its Space's UUID.
 * `BPL_INVALID` unless a committed transaction allocated it. It never waits for an open one.
 */
BPL_CHECKED
bpl_status bpl_pspace_export(struct bpl_pspace *pspace, bpl_oid oid, struct bpl_uuid *space);

/**
 * How many Spaces the working set has: from 1 to 65,536. Committed indexes never change.
 */
uint32_t bpl_ptxn_space_count(struct bpl_ptxn *txn);

/**
 * Describes the Space at `index` of the working set. `BPL_INVALID` if there is none.
 */
BPL_CHECKED
bpl_status bpl_ptxn_space(struct bpl_ptxn *txn, uint32_t index, struct bpl_space_info *out);

/**
 * Makes the table that `bpl_oid_translate` uses. `uuids` are a sender's `count` Spaces in its order,
 * and `table` gets the index of each here. A Space that is new is added as another site's, so the
 * table outlasts the transaction only if that commits.
 */
BPL_CHECKED
bpl_status bpl_ptxn_map_spaces(struct bpl_ptxn *txn,
                               const struct bpl_uuid *uuids,
                               size_t count,
                               uint32_t *table);

/**
 * Turns a sender's OID into this site's, by a table of `count` indexes from `bpl_ptxn_map_spaces`.
 * Null stays null. `BPL_INVALID` if the OID's Space is not in the table.
 */
BPL_CHECKED
bpl_status bpl_oid_translate(const uint32_t *table, size_t count, bpl_oid oid, bpl_oid *out);

/**
 * Records that another site handed out `count` OIDs from `first`, which is translated already, so
 * that they can be written here. It advances that Space's frontier, and never moves it back.
 * `BPL_INVALID` for OIDs in this site's own Space that it never handed out.
 */
BPL_CHECKED
bpl_status bpl_ptxn_apply_creation(struct bpl_ptxn *txn, bpl_oid first, uint32_t count);

/**
 * As `bpl_ptxn_allocate`, in the Space at `index` only. `BPL_INVALID` if that is another site's, and
 * `BPL_LIMIT` if it has too few Seids left.
 */
BPL_CHECKED
bpl_status bpl_ptxn_allocate_in(struct bpl_ptxn *txn, uint32_t index, uint32_t count, bpl_oid *first);

/**
 * Makes a queue that holds up to `depth` requests, from submission until they are collected. It
 * keeps the store open, and counts against its memory ceiling.
 *
 * Work that must block runs on threads of the queue's own, which start when first needed, in a store
 * with `no_threads` too.
 */
BPL_CHECKED
bpl_status bpl_queue_open(struct bpl_store *store, uint32_t depth, struct bpl_queue **out);

/**
 * Submits a `bpl_file_read`. The host must leave `into` alone until it has collected the completion
 * or closed the queue.
 */
BPL_CHECKED
bpl_status bpl_queue_read_file(struct bpl_queue *queue,
                               struct bpl_file *file,
                               uint64_t offset,
                               void *into,
                               size_t len,
                               uint64_t tag);

/**
 * Submits a `bpl_view_read`, as of the view's snapshot. The host must leave `into` alone until it has
 * collected the completion or closed the queue. A transaction's view is `BPL_INVALID`.
 */
BPL_CHECKED
bpl_status bpl_queue_read_object(struct bpl_queue *queue,
                                 struct bpl_view *view,
                                 struct bpl_space space,
                                 bpl_seid seid,
                                 uint64_t offset,
                                 void *into,
                                 size_t len,
                                 uint64_t tag);

/**
 * Submits a `bpl_view_prefetch`, so that a scan can work on one window while the next is read. The
 * Seids are copied, which is `BPL_NO_MEMORY` if the ceiling has no room for them. A transaction's
 * view is `BPL_INVALID`.
 */
BPL_CHECKED
bpl_status bpl_queue_prefetch(struct bpl_queue *queue,
                              struct bpl_view *view,
                              struct bpl_space space,
                              const bpl_seid *seids,
                              size_t count,
                              uint64_t tag);

/**
 * Submits a `bpl_file_open`, whose completion carries the file. The key is copied, which is
 * `BPL_NO_MEMORY` if the ceiling has no room for it. A transaction's view is `BPL_INVALID`.
 */
BPL_CHECKED
bpl_status bpl_queue_open_file(struct bpl_queue *queue,
                               struct bpl_view *view,
                               const void *key,
                               size_t key_len,
                               uint64_t tag);

/**
 * Submits a `bpl_store_wait_durable`: it starts a sync if one is needed, and waits share theirs.
 * `BPL_INVALID` for a commit that has not been made.
 */
BPL_CHECKED
bpl_status bpl_queue_wait_durable(struct bpl_queue *queue, uint64_t sequence, uint64_t tag);

/**
 * Gives the drives what has been submitted, without waiting. Requests may be held back to share a
 * system call until this or `bpl_queue_collect`, so call one of them before sleeping on the eventfd.
 */
BPL_CHECKED
bpl_status bpl_queue_flush(struct bpl_queue *queue);

/**
 * Flushes, fills up to `capacity` completions, and sets `*count` to how many. It waits until it has
 * `least` (or all that are pending, if that is fewer), for up to `timeout_ms`, which may be
 * `BPL_WAIT`. With a `least` of 0 it polls.
 *
 * It returns `BPL_OK` however the requests ended, and also when time runs out.
 */
BPL_CHECKED
bpl_status bpl_queue_collect(struct bpl_queue *queue,
                             struct bpl_completion *completions,
                             size_t capacity,
                             size_t least,
                             uint32_t timeout_ms,
                             size_t *count);

/**
 * How many requests have been submitted and not yet collected.
 */
size_t bpl_queue_pending(const struct bpl_queue *queue);

/**
 * A descriptor for `epoll` or `poll`. After a flush it is readable whenever `bpl_queue_collect` has
 * work to do, which may yield no completion. The queue owns it: do not read or close it.
 */
BPL_CHECKED
bpl_status bpl_queue_eventfd(struct bpl_queue *queue, int *out);

/**
 * Stops the requests with this tag that have not started, which complete as `BPL_CANCELLED`. The
 * others complete as they would have. Either way each is still to be collected, and its memory is in
 * use until then. `BPL_NOT_FOUND` if no such request is pending.
 */
BPL_CHECKED
bpl_status bpl_queue_cancel(struct bpl_queue *queue, uint64_t tag);

/**
 * Ends the queue: drops the requests that have not started, waits for the rest, and discards their
 * completions. On return all their memory is the host's again. Accepts NULL.
 */
void bpl_queue_close(struct bpl_queue *queue);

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

/**
 * Opens the store in `dirs`: one directory for each drive, in any order. A store that was not
 * closed is recovered. `options` may be NULL.
 *
 * `BPL_CREATE` makes a store where none of the directories has one, and makes a missing directory,
 * though not its parents. `BPL_READ_ONLY` writes nothing, and shares the store with other readers.
 * `BPL_ADD_COLD_TIER` gives a store that has no cold tier the one in `cold_dirs`, which every later
 * open then needs. Without it, such an open is `BPL_WRONG_DRIVE`.
 *
 * `BPL_NOT_FOUND` where there is no store, `BPL_BUSY` while it is open elsewhere, `BPL_WRONG_DRIVE`
 * for a drive that is missing, foreign, duplicated or stale, and `BPL_CORRUPT` for damage to its
 * root or to the log since its last checkpoint.
 */
BPL_CHECKED
bpl_status bpl_store_open(const char *const *dirs,
                          size_t dir_count,
                          uint32_t flags,
                          const struct bpl_store_options *options,
                          struct bpl_store **out);

/**
 * Makes every commit so far durable, PSpaces' too. It never waits for an open transaction.
 */
BPL_CHECKED
bpl_status bpl_store_sync(struct bpl_store *store);

/**
 * The sequence number of the last commit that is durable. Those before it are too.
 */
uint64_t bpl_store_durable_sequence(struct bpl_store *store);

/**
 * Returns once the commit numbered `sequence` is durable, sharing a sync with whoever else is
 * waiting. `BPL_INVALID` for a commit that has not been made.
 */
BPL_CHECKED
bpl_status bpl_store_wait_durable(struct bpl_store *store, uint64_t sequence);

/**
 * Syncs, takes a checkpoint, and ends the store, whatever it returns. The exception is `BPL_BUSY`,
 * while a handle that came from it is open, which leaves it open. Accepts NULL.
 */
BPL_CHECKED
bpl_status bpl_store_close(struct bpl_store *store);

/**
 * Opens the partition with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there,
 * by a lazy commit. Opening one twice shares it.
 */
BPL_CHECKED
bpl_status bpl_partition_open(struct bpl_store *store,
                              const char *name,
                              uint32_t flags,
                              struct bpl_partition **out);

/**
 * Ends the handle. What came from it keeps the partition open. Accepts NULL.
 */
void bpl_partition_close(struct bpl_partition *partition);

/**
 * Calls `visit` with each partition's name, in byte order, until it returns other than 0. The name
 * is valid during the call, and `visit` may call Bedplate.
 */
BPL_CHECKED
bpl_status bpl_store_list_partitions(struct bpl_store *store,
                                     int (*visit)(void *context, const char *name),
                                     void *context);

/**
 * Deletes a partition with all its Spaces, PSpaces and files, in one durable commit. It takes time
 * for each object. `BPL_BUSY` while the partition, or anything that came from it, is open.
 */
BPL_CHECKED
bpl_status bpl_store_drop_partition(struct bpl_store *store, const char *name);

/**
 * Fills `out`, whose `size` must be set.
 */
BPL_CHECKED
bpl_status bpl_store_stats(struct bpl_store *store, struct bpl_stats *out);

/**
 * Places the objects from `first` up to but not including `end`, widened to whole buckets, and
 * returns when they have moved. It waits for no transaction. Without a cold tier it does nothing.
 *
 * It is a hint, and no commit: a close keeps it, and a crash may forget it. After `BPL_NO_SPACE`
 * part of the range may have moved, and none of it is pinned.
 */
BPL_CHECKED
bpl_status bpl_partition_place(struct bpl_partition *partition,
                               struct bpl_space space,
                               bpl_seid first,
                               bpl_seid end,
                               uint32_t placement);

/**
 * While `scanning` is not zero, what the view reads from disk gains no heat and is not promoted.
 */
BPL_CHECKED
bpl_status bpl_view_set_scanning(struct bpl_view *view, uint32_t scanning);

/**
 * Fills `out`, whose `size` must be set.
 */
BPL_CHECKED
bpl_status bpl_store_tier_stats(struct bpl_store *store, struct bpl_tier_stats *out);

/**
 * Becomes the partition's writer, waiting up to `timeout_ms` for the last to end, or for ever with
 * `BPL_WAIT`. `BPL_BUSY` if the time runs out, and `BPL_INVALID` in a read-only store.
 */
BPL_CHECKED
bpl_status bpl_txn_begin(struct bpl_partition *partition, uint32_t timeout_ms, struct bpl_txn **out);

/**
 * Finds the Space with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there.
 */
BPL_CHECKED
bpl_status bpl_txn_open_space(struct bpl_txn *txn, const char *name, uint32_t flags, struct bpl_space *out);

/**
 * Deletes a Space, its name and all its objects. It takes time for each object.
 */
BPL_CHECKED
bpl_status bpl_txn_drop_space(struct bpl_txn *txn, struct bpl_space space);

/**
 * Hands out `count` consecutive Seids. Those from a transaction that aborted or was lost may be
 * handed out again; no others ever are. `BPL_LIMIT` if the Space has too few left.
 */
BPL_CHECKED
bpl_status bpl_txn_allocate(struct bpl_txn *txn, struct bpl_space space, uint32_t count, bpl_seid *first);

/**
 * Counts every Seid below `frontier` as handed out. A frontier never moves back.
 */
BPL_CHECKED
bpl_status bpl_txn_reserve_before(struct bpl_txn *txn, struct bpl_space space, bpl_seid frontier);

/**
 * Writes an object of 0 bytes to 1 GiB, copying `data`. Any Seid below the frontier may be written,
 * a deleted one too. Others, and a PSpace's, are `BPL_INVALID`. A transaction that has outgrown
 * memory can meet `BPL_NO_SPACE` here.
 */
BPL_CHECKED
bpl_status bpl_txn_put(struct bpl_txn *txn,
                       struct bpl_space space,
                       bpl_seid seid,
                       const void *data,
                       size_t len);

/**
 * As `bpl_txn_put`, but lends `len` zeroed bytes, aligned to 8, for the host to fill. They become
 * the object at the next call on the transaction or its view, and must not be touched after that.
 * `BPL_NO_MEMORY` if they cannot fit under the ceiling.
 */
BPL_CHECKED
bpl_status bpl_txn_put_in_place(struct bpl_txn *txn,
                                struct bpl_space space,
                                bpl_seid seid,
                                size_t len,
                                void **out);

/**
 * Deletes an object. Deleting nothing is `BPL_OK`, and the Seid stays handed out. A transaction
 * that only deletes may use the reserve of a full store.
 */
BPL_CHECKED
bpl_status bpl_txn_delete(struct bpl_txn *txn, struct bpl_space space, bpl_seid seid);

/**
 * Deletes the objects from `first` up to but not including `end`. `deleted`, which may be NULL, is
 * set to how many there were. It takes time for each object, and none for unused Seids.
 */
BPL_CHECKED
bpl_status bpl_txn_delete_range(struct bpl_txn *txn,
                                struct bpl_space space,
                                bpl_seid first,
                                bpl_seid end,
                                uint64_t *deleted);

/**
 * A view that sees the transaction's writes and ends with it. Closing it does nothing.
 */
struct bpl_view *bpl_txn_view(struct bpl_txn *txn);

/**
 * Commits with `BPL_DURABLE` or `BPL_LAZY`, and ends the transaction whatever it returns. Others
 * see a commit before it is durable. `sequence`, which may be NULL, is set to its place in the
 * store's order, or for one that changed nothing to that of the last that it saw.
 *
 * A commit that fails did not happen, unless it is `BPL_IN_DOUBT`.
 */
BPL_CHECKED
bpl_status bpl_txn_commit(struct bpl_txn *txn, uint32_t flags, uint64_t *sequence);

/**
 * As `bpl_txn_commit`, for transactions of `count` partitions of one store: all commit or none
 * does, under one sequence number. It ends them all, whatever it returns. To avoid deadlock, begin
 * them in the same order in every thread.
 */
BPL_CHECKED
bpl_status bpl_txn_commit_many(struct bpl_txn *const *txns, size_t count, uint32_t flags, uint64_t *sequence);

/**
 * Ends the transaction, and forgets its writes. Accepts NULL.
 */
void bpl_txn_abort(struct bpl_txn *txn);

/**
 * For a store with `no_threads`: does its background work for about `budget_us`, and at least one
 * step of it. A step is one sync, one segment cleaned, or one checkpoint. `more`, which may be NULL,
 * is set to 1 if work is still waiting.
 *
 * Lazy commits become durable on time only if this is called four times in each flush interval.
 * Nothing else depends on it: commits do the checkpoints and cleaning that they need.
 */
BPL_CHECKED
bpl_status bpl_store_maintain(struct bpl_store *store, uint32_t budget_us, uint32_t *more);

/**
 * Takes a checkpoint now, so that an open after a crash has nothing to replay up to here. Commits
 * go on meanwhile.
 */
BPL_CHECKED
bpl_status bpl_store_checkpoint(struct bpl_store *store);

/**
 * Cleans until no more can be gained, and gives what is free back to the file system. Commits go
 * on meanwhile. What open views can see is kept.
 */
BPL_CHECKED
bpl_status bpl_store_compact(struct bpl_store *store);

/**
 * Lends a read-only handle on the store's segment table, whose live bytes are those of the last
 * checkpoint. Close it with `bpl_sut_close` before the store.
 */
BPL_CHECKED
bpl_status bpl_store_sut(struct bpl_store *store, struct bpl_sut **out);

/**
 * Takes a snapshot of everything committed in the partition so far. It never waits for a writer.
 * While it is open, the store keeps the versions that it can see, and no others.
 */
BPL_CHECKED
bpl_status bpl_view_open(struct bpl_partition *partition, struct bpl_view **out);

/**
 * The sequence number of the last commit in its partition that the view sees.
 */
uint64_t bpl_view_sequence(const struct bpl_view *view);

/**
 * Finds a Space by name, or gives `BPL_NOT_FOUND`.
 */
BPL_CHECKED
bpl_status bpl_view_find_space(struct bpl_view *view, const char *name, struct bpl_space *out);

/**
 * Calls `visit` with each named Space, in the byte order of their names, until it returns other
 * than 0. The name is valid during the call. `visit` may use the view, but not end it.
 */
BPL_CHECKED
bpl_status bpl_view_list_spaces(struct bpl_view *view, int (*visit)(void *context,
                                                                    const char *name,
                                                                    struct bpl_space space), void *context);

/**
 * The Space's frontier: the first Seid that it has not handed out.
 */
BPL_CHECKED
bpl_status bpl_view_next_seid(struct bpl_view *view, struct bpl_space space, bpl_seid *out);

/**
 * Lends an object's bytes, aligned to 8, until this view's next get or its end. A cached object of
 * up to 64 KiB is not copied.
 *
 * `BPL_NOT_FOUND` where there is no object (an empty one is an object), `BPL_INVALID` for another
 * partition's Space, `BPL_CORRUPT` for damage, and `BPL_NO_MEMORY` where it cannot fit under the
 * ceiling, so that only `bpl_view_read` will do.
 */
BPL_CHECKED
bpl_status bpl_view_get(struct bpl_view *view, struct bpl_space space, bpl_seid seid, struct bpl_slice *out);

/**
 * As `bpl_view_get`, but the bytes are valid until `bpl_view_unpin_all` or the view's end: a
 * tree's parent page, say. What is pinned counts against the memory ceiling.
 */
BPL_CHECKED
bpl_status bpl_view_pin(struct bpl_view *view, struct bpl_space space, bpl_seid seid, struct bpl_slice *out);

/**
 * Pins `count` objects, reading together those that are on disk, and fills `count` slices. Where
 * there is no object, `data` is NULL. After a failure all are.
 */
BPL_CHECKED
bpl_status bpl_view_get_many(struct bpl_view *view,
                             struct bpl_space space,
                             const bpl_seid *seids,
                             size_t count,
                             struct bpl_slice *out);

/**
 * Brings `count` objects into the cache, reading together those that are on disk, and returns when
 * they are there. It pins and copies nothing, and passes over Seids with no object: a scan's read-ahead.
 */
BPL_CHECKED
bpl_status bpl_view_prefetch(struct bpl_view *view,
                             struct bpl_space space,
                             const bpl_seid *seids,
                             size_t count);

/**
 * Lets go of all that `bpl_view_pin` and `bpl_view_get_many` have pinned. Accepts NULL.
 */
void bpl_view_unpin_all(struct bpl_view *view);

/**
 * Copies up to `len` bytes of an object from `offset`, reading only the part that is needed. The
 * object may be larger than memory. `got` is less than `len` only at the object's end.
 */
BPL_CHECKED
bpl_status bpl_view_read(struct bpl_view *view,
                         struct bpl_space space,
                         bpl_seid seid,
                         uint64_t offset,
                         void *into,
                         size_t len,
                         size_t *got);

/**
 * An object's size, from the index alone.
 */
BPL_CHECKED
bpl_status bpl_view_size(struct bpl_view *view, struct bpl_space space, bpl_seid seid, size_t *out);

/**
 * Fills `seids` with the first `capacity` Seids from `from` on that have objects, in order. `count`
 * is less than `capacity` only at the Space's end; otherwise go on from the last Seid plus one.
 * It reads only the index, and takes no time for unused Seids.
 */
BPL_CHECKED
bpl_status bpl_view_list(struct bpl_view *view,
                         struct bpl_space space,
                         bpl_seid from,
                         bpl_seid *seids,
                         size_t capacity,
                         size_t *count);

/**
 * Ends a view, and all the bytes that it lent. Does nothing for NULL or a transaction's view.
 */
void bpl_view_close(struct bpl_view *view);

/**
 * Opens the segments in `dirs`, one directory for each drive, in any order. They cannot be a store's.
 * Takes the flags of `bpl_store_open`; `options` may be NULL.
 *
 * The table is as it was at the last checkpoint, with no reservations. Before the first allocation or
 * trim, `bpl_sut_adopt` each segment with no live bytes that you still need.
 *
 * `BPL_NOT_FOUND` if there is nothing to open; `BPL_BUSY` if it is open; `BPL_WRONG_DRIVE`; `BPL_CORRUPT`.
 */
BPL_CHECKED
bpl_status bpl_sut_open(const char *const *dirs,
                        size_t dir_count,
                        uint32_t flags,
                        const struct bpl_sut_options *options,
                        struct bpl_sut **out);

/**
 * Ends the handle, which no other thread may be using. It takes no checkpoint and syncs nothing, so the
 * next open finds what it would after a crash. Accepts NULL.
 */
void bpl_sut_close(struct bpl_sut *sut);

/**
 * The record of the last checkpoint before this open. It is empty in a new table, and in one lent by
 * a store. Valid until the handle is closed.
 */
BPL_CHECKED
bpl_status bpl_sut_root_record(struct bpl_sut *sut, struct bpl_slice *out);

/**
 * Makes every finished write, the table as it is at the call, and `record` durable in one step. Then
 * frees the segments that had neither live bytes nor a reservation. Other calls go on meanwhile.
 *
 * `BPL_LIMIT` past `BPL_SUT_MAX_ROOT_RECORD_BYTES`. After `BPL_NO_SPACE` it did not happen; after
 * `BPL_IN_DOUBT` the next open finds this checkpoint or the last.
 */
BPL_CHECKED
bpl_status bpl_sut_checkpoint(struct bpl_sut *sut, const void *record, size_t len);

/**
 * Writes to a segment that is reserved, at a multiple of `BPL_SUT_BLOCK_BYTES`, and fills the last
 * block with zeros. `data` may have any address and length; whole aligned blocks are not copied.
 *
 * With `BPL_DURABLE`, this write and all that finished before it are stable on return. With `BPL_LAZY`
 * it is stable after the next durable write, sync or checkpoint; nothing syncs in the background.
 * A crash may tear a write at any 512 bytes, so never rewrite a block that you still need.
 */
BPL_CHECKED
bpl_status bpl_sut_write(struct bpl_sut *sut,
                         bpl_segment segment,
                         uint32_t offset,
                         const void *data,
                         size_t len,
                         uint32_t flags);

/**
 * Makes every finished write stable, and the contents of every adopted segment.
 */
BPL_CHECKED
bpl_status bpl_sut_sync(struct bpl_sut *sut);

/**
 * Reads any range of a segment into any memory, unchecked. What this allocation has not written reads
 * as zeros or as older bytes. `BPL_INVALID` past the segment's end. After a failure `into` is undefined.
 */
BPL_CHECKED
bpl_status bpl_sut_read(struct bpl_sut *sut,
                        bpl_segment segment,
                        uint32_t offset,
                        void *into,
                        size_t len);

/**
 * A CRC-32C of `data` that also covers where it is stored and the segment's incarnation, so that
 * misplaced and stale bytes fail it as damaged ones do. Any thread may call it, with no handle.
 */
uint32_t bpl_sut_checksum(bpl_segment segment,
                          uint32_t offset,
                          uint64_t incarnation,
                          const void *data,
                          size_t len);

/**
 * Takes a free segment from the next drive in turn, growing the tier if need be. It comes back
 * reserved, preallocated, with no live bytes, and perhaps with old contents. `request` may be NULL.
 *
 * `BPL_NO_SPACE` if the capacity or the drives are full. That does not stop later calls.
 */
BPL_CHECKED
bpl_status bpl_sut_allocate(struct bpl_sut *sut,
                            const struct bpl_sut_request *request,
                            struct bpl_segment_info *out);

/**
 * Keeps a segment from becoming free, as while a reader needs it. Reservations are counted, and
 * last only as long as the handle. `BPL_INVALID` if the segment is free.
 */
BPL_CHECKED
bpl_status bpl_sut_reserve(struct bpl_sut *sut, bpl_segment segment);

/**
 * Drops one reservation. `BPL_INVALID` if there is none.
 */
BPL_CHECKED
bpl_status bpl_sut_release(struct bpl_sut *sut, bpl_segment segment);

/**
 * For recovery: reserves a segment whether or not the table has it free, and records the incarnation
 * that your log gives for it. The stream is recorded if it was free. Works with `BPL_READ_ONLY` too.
 * `BPL_CORRUPT` if there is no such segment.
 */
BPL_CHECKED
bpl_status bpl_sut_adopt(struct bpl_sut *sut,
                         bpl_segment segment,
                         uint32_t stream,
                         uint64_t incarnation);

/**
 * Applies all of the changes or none. A segment may appear more than once. `BPL_INVALID` if one is
 * free, or its total would leave the range from 0 to the segment size.
 */
BPL_CHECKED
bpl_status bpl_sut_adjust(struct bpl_sut *sut, const struct bpl_sut_change *changes, size_t count);

/**
 * What the table says about a segment. `BPL_INVALID` if there is no such segment.
 */
BPL_CHECKED
bpl_status bpl_sut_info(struct bpl_sut *sut, bpl_segment segment, struct bpl_segment_info *out);

/**
 * Lists segments with live bytes in order, from `first` on: 0 for all of both tiers, and then one
 * more than the last that was listed. `*count` is less than `capacity` only at the end.
 */
BPL_CHECKED
bpl_status bpl_sut_list(struct bpl_sut *sut,
                        bpl_segment first,
                        struct bpl_segment_info *into,
                        size_t capacity,
                        size_t *count);

/**
 * Lists up to `capacity` unreserved segments with live bytes, the most worth cleaning first. The time
 * depends on `capacity`, not on the table's size. Past 5,440 segments, cost-benefit is approximate.
 */
BPL_CHECKED
bpl_status bpl_sut_victims(struct bpl_sut *sut,
                           uint32_t tier,
                           uint32_t policy,
                           struct bpl_segment_info *into,
                           size_t capacity,
                           size_t *count);

/**
 * Gives a tier's free segments beyond `keep_free` back to the file system. Where that cannot punch
 * holes, only those after the last segment in use go back.
 */
BPL_CHECKED
bpl_status bpl_sut_trim(struct bpl_sut *sut, uint32_t tier, uint32_t keep_free);

/**
 * Makes sure that `count` free hot segments have been written before, for `prefer_written`. Call it
 * when idle. `BPL_NO_SPACE` if there is room only for fewer, which are still made ready.
 */
BPL_CHECKED
bpl_status bpl_sut_zero_ahead(struct bpl_sut *sut, uint32_t count);

/**
 * Fills `out`, whose `size` must be set.
 */
BPL_CHECKED
bpl_status bpl_sut_get_stats(struct bpl_sut *sut, uint32_t tier, struct bpl_sut_stats *out);

/**
 * Verifies the index, the segment table, the names, and every byte of every object and file.
 * `BPL_OK` only if all is sound, and `BPL_CORRUPT` once all damage has gone to the observer; `totals`
 * is filled in both cases. `observer` and `totals` may be NULL, here and in the calls that follow.
 *
 * A writable store takes a checkpoint first, and no other until that has been verified, so busy
 * writers may wait.
 */
BPL_CHECKED
bpl_status bpl_store_check(struct bpl_store *store,
                           const struct bpl_observer *observer,
                           struct bpl_totals *totals);

/**
 * Makes a new store in `to_dirs`, any number of them, that holds what this one does as of one commit
 * across all partitions. That includes every commit made before the call. Commits go on meanwhile,
 * nothing is promoted, and the cache is left as it is. The copy is durable and closed on return.
 *
 * Space ids, Seids, frontiers, PSpaces, OIDs and the site identity are the same in the copy. Sequence
 * numbers and generations are not. `to_options` may be NULL, and has a memory ceiling of its own.
 *
 * `BPL_EXISTS` if `to_dirs` hold a store, and `BPL_CORRUPT` at the first damage. What a failed call
 * leaves in `to_dirs` refuses to open, and should be deleted.
 */
BPL_CHECKED
bpl_status bpl_store_backup(struct bpl_store *store,
                            const char *const *to_dirs,
                            size_t to_dir_count,
                            const struct bpl_store_options *to_options,
                            const struct bpl_observer *observer,
                            struct bpl_totals *totals);

/**
 * As `bpl_store_backup`, from a store in `dirs` that may be too damaged to open. It is only read, and
 * must not be open for writing. What cannot be read is left out, goes to the observer and is counted
 * in `totals`; the call still gives `BPL_OK`. A damaged log is followed as far as the damage.
 */
BPL_CHECKED
bpl_status bpl_store_salvage(const char *const *dirs,
                             size_t dir_count,
                             const struct bpl_store_options *options,
                             const char *const *to_dirs,
                             size_t to_dir_count,
                             const struct bpl_store_options *to_options,
                             const struct bpl_observer *observer,
                             struct bpl_totals *totals);

/**
 * Writes every object and file, as of one commit, to plain files under `path`, while commits go on.
 * Names and keys are escaped, so nothing is written elsewhere. All is durable on return.
 * `BPL_EXISTS` unless `path` is an empty directory or is missing, and `BPL_CORRUPT` at the first damage.
 */
BPL_CHECKED
bpl_status bpl_store_export(struct bpl_store *store,
                            const char *path,
                            const struct bpl_observer *observer,
                            struct bpl_totals *totals);

/**
 * Makes a new store in `to_dirs` from the export under `path`. It keeps all that a backup does.
 * `BPL_CORRUPT` for an export that was not finished, and otherwise as `bpl_store_backup`.
 */
BPL_CHECKED
bpl_status bpl_store_import(const char *path,
                            const char *const *to_dirs,
                            size_t to_dir_count,
                            const struct bpl_store_options *to_options,
                            const struct bpl_observer *observer,
                            struct bpl_totals *totals);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BEDPLATE_H */
