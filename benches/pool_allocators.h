/* The contestants of pool.c. Each is called by its own fastest entry points, with no indirection. */
#ifndef BEDPLATE_POOL_ALLOCATORS_H
#define BEDPLATE_POOL_ALLOCATORS_H

#include "bench.h"

/* `handle` is what is given back, and `data` is the memory. */
typedef struct buffer { void *handle; unsigned char *data; } buffer;

static inline buffer of_pointer(void *memory) {
    buffer plain = {memory, (unsigned char *)memory};
    return plain;
}

#if defined(USE_ALLOC) || defined(USE_BUFFER_GET)
#include <bedplate.h>

static bpl_pool *pool;

static void allocator_open(size_t alignment) {
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.alignment = alignment;
    REQUIRE_BEDPLATE(bpl_pool_open(&options, &pool));
}

static void allocator_trim(void) { bpl_pool_trim(pool); }

#if defined(USE_ALLOC)
#define GET(bytes, alignment) of_pointer(bpl_alloc(pool, bytes))
#define PUT(handle) bpl_free(handle)
#else
static inline buffer get_buffer(size_t bytes) {
    bpl_buffer *handle;
    REQUIRE_BEDPLATE(bpl_buffer_get(pool, bytes, BPL_BUFFER_UNINIT, &handle));
    buffer got = {handle, (unsigned char *)bpl_buffer_data(handle)};
    return got;
}
#define GET(bytes, alignment) get_buffer(bytes)
#define PUT(handle) bpl_buffer_return((bpl_buffer *)(handle))
#endif

#elif defined(USE_MIMALLOC)
#include <mimalloc.h>

static void allocator_open(size_t alignment) { (void)alignment; }
static void allocator_trim(void) { mi_collect(1); }
#define GET(bytes, alignment) of_pointer((alignment) == 16 ? mi_malloc(bytes) : mi_malloc_aligned(bytes, alignment))
#define PUT(handle) mi_free(handle)

#elif defined(USE_JEMALLOC)
#include <jemalloc/jemalloc.h>

static void allocator_open(size_t alignment) { (void)alignment; }

static void allocator_trim(void) {
    REQUIRE(mallctl("thread.tcache.flush", NULL, NULL, NULL, 0) == 0, "cannot flush");
    REQUIRE(mallctl("arena.4096.purge", NULL, NULL, NULL, 0) == 0, "cannot purge all arenas");
}

#define GET(bytes, alignment) of_pointer((alignment) == 16 ? malloc(bytes) : mallocx(bytes, MALLOCX_ALIGN(alignment)))
#define PUT(handle) free(handle)

#elif defined(USE_TCMALLOC)
#include <gperftools/malloc_extension_c.h>
#include <gperftools/tcmalloc.h>

static void allocator_open(size_t alignment) { (void)alignment; }
static void allocator_trim(void) { MallocExtension_ReleaseFreeMemory(); }
#define GET(bytes, alignment) of_pointer((alignment) == 16 ? tc_malloc(bytes) : tc_memalign(alignment, bytes))
#define PUT(handle) tc_free(handle)

#elif defined(USE_SHARED_QUEUE)
/* The design that a buffer pool usually starts as: for each power of two, one lock-free queue that all
 * threads share. Each cell's turn says whether it is next to be filled or emptied. */
enum { LEVELS = 32, CELLS = 4096 };
typedef struct pooled { unsigned char *data; int level; } pooled;
typedef struct cell { size_t turn; pooled *buffer; } cell;
typedef struct cursor { size_t next; } __attribute__((aligned(128))) cursor;
static struct { cursor head, tail; cell cells[CELLS]; } queues[LEVELS];

static void allocator_open(size_t alignment) {
    (void)alignment;
    for (int level = 0; level < LEVELS; level++)
        for (size_t index = 0; index < CELLS; index++) queues[level].cells[index].turn = index;
}

/* Claims the cursor's next cell if its turn is `lead` past the cursor; NULL if the queue is full or empty. */
static inline cell *claim(cursor *at, cell *cells, size_t lead) {
    size_t next = __atomic_load_n(&at->next, __ATOMIC_RELAXED);
    for (;;) {
        cell *found = &cells[next % CELLS];
        if (__atomic_load_n(&found->turn, __ATOMIC_ACQUIRE) < next + lead) return NULL;
        if (__atomic_compare_exchange_n(&at->next, &next, next + 1, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return found;
    }
}

static inline pooled *dequeue(int level) {
    cell *found = claim(&queues[level].head, queues[level].cells, 1);
    if (!found) return NULL;
    pooled *taken = found->buffer;
    __atomic_store_n(&found->turn, found->turn - 1 + CELLS, __ATOMIC_RELEASE);
    return taken;
}

static void discard(pooled *unwanted) {
    free(unwanted->data);
    free(unwanted);
}

static __attribute__((noinline)) buffer queue_get(size_t bytes, size_t alignment) {
    int level = 64 - __builtin_clzll((bytes - 1) | (alignment - 1));
    pooled *taken = dequeue(level);
    if (!taken) {
        REQUIRE(taken = (pooled *)malloc(sizeof *taken), "no memory");
        REQUIRE(taken->data = (unsigned char *)aligned_alloc(alignment, (size_t)1 << level), "no memory");
        taken->level = level;
    }
    buffer got = {taken, taken->data};
    return got;
}

static __attribute__((noinline)) void queue_put(pooled *returned) {
    cell *found = claim(&queues[returned->level].tail, queues[returned->level].cells, 0);
    if (!found) {
        discard(returned);
        return;
    }
    found->buffer = returned;
    __atomic_store_n(&found->turn, found->turn + 1, __ATOMIC_RELEASE);
}

static void allocator_trim(void) {
    for (int level = 0; level < LEVELS; level++)
        for (pooled *idle; (idle = dequeue(level));) discard(idle);
}

#define GET(bytes, alignment) queue_get(bytes, alignment)
#define PUT(handle) queue_put((pooled *)(handle))
#endif

#endif
