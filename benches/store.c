/* The store's workloads, on whichever engine this is linked with. */
#include <pthread.h>

#include "engine.h"

enum { LOAD_BATCH = 1000, READS_PER_SNAPSHOT = 100, MAX_THREADS = 256 };

/* An object is its id, its version, random bytes, and the complement of its id. */
static uint32_t count;
static size_t object_bytes;
static uint64_t seed;
static uint32_t *versions; /* of each object, as last committed */

static void stamp(unsigned char *object, uint32_t index) {
    uint32_t head[2] = {FIRST_ID + index, versions[index]}, tail = ~head[0];
    memcpy(object, head, sizeof head);
    memcpy(object + object_bytes - sizeof tail, &tail, sizeof tail);
}

static inline void read_checked(session *reader, uint32_t index) {
    size_t len;
    uint32_t id = FIRST_ID + index, head, tail;
    const unsigned char *object = (const unsigned char *)read_get(reader, id, &len);
    REQUIRE(len == object_bytes, "wrong length");
    memcpy(&head, object, sizeof head);
    memcpy(&tail, object + len - sizeof tail, sizeof tail);
    REQUIRE(head == id && tail == ~id, "wrong bytes");
}

static void verify_every_byte(void) {
    unsigned char *expected = bench_random_bytes(seed, object_bytes);
    session *reader = session_open();
    read_begin(reader);
    for (uint32_t index = 0; index < count; index++) {
        size_t len;
        const void *object = read_get(reader, FIRST_ID + index, &len);
        stamp(expected, index);
        REQUIRE(len == object_bytes && memcmp(object, expected, len) == 0, "wrong bytes");
    }
    read_end(reader);
    session_close(reader);
    free(expected);
}

/* One thread's share of a workload. It ends after `limit` operations, or when told to stop. */
typedef struct worker {
    pthread_t thread;
    uint32_t number, writers;
    uint64_t limit, done, sample_every;
    bench_latencies latencies;
} worker;

static worker workers[MAX_THREADS + 1];
static int stopping;

static int is_stopping(void) { return __atomic_load_n(&stopping, __ATOMIC_RELAXED); }

/* Latencies are those of whole transactions. */
static void load(worker *self) {
    unsigned char *object = bench_random_bytes(seed, object_bytes);
    session *writer = session_open();
    for (uint32_t index = 0; index < count;) {
        uint32_t batch = count - index < LOAD_BATCH ? count - index : (uint32_t)LOAD_BATCH;
        uint64_t started_ns = bench_now_ns();
        write_begin(writer, batch);
        for (; batch > 0; batch--, index++) {
            stamp(object, index);
            write_insert(writer, FIRST_ID + index, object, object_bytes);
        }
        write_commit(writer);
        bench_record(&self->latencies, started_ns);
    }
    session_close(writer);
    free(object);
    engine_sync();
}

/* One-object transactions. Each writer has objects of its own, so `versions` needs no lock. */
static void *update(void *argument) {
    worker *self = (worker *)argument;
    uint64_t random = seed * MAX_THREADS + self->number, done = 0, until_sample = 1;
    uint32_t share = count / self->writers;
    unsigned char *object = bench_random_bytes(seed, object_bytes);
    session *writer = session_open();
    for (; done < self->limit && !is_stopping(); done++) {
        uint32_t index = self->number * share + bench_below(&random, share);
        versions[index] = (uint32_t)done + 1;
        stamp(object, index);
        uint64_t started_ns = --until_sample ? 0 : bench_now_ns();
        write_begin(writer, 0);
        write_update(writer, FIRST_ID + index, object, object_bytes);
        write_commit(writer);
        if (started_ns) bench_record(&self->latencies, started_ns), until_sample = self->sample_every;
    }
    self->done = done;
    session_close(writer);
    free(object);
    return NULL;
}

/* Random reads: all in one snapshot, or beside a writer in many short ones. */
static void *read_randomly(void *argument) {
    worker *self = (worker *)argument;
    uint64_t random = seed * MAX_THREADS + self->number, done = 0, until_sample = 1;
    uint64_t per_snapshot = self->writers ? (uint64_t)READS_PER_SNAPSHOT : self->limit;
    session *reader = session_open();
    while (done < self->limit && !is_stopping()) {
        read_begin(reader);
        for (uint64_t end = done + per_snapshot; done < end; done++) {
            uint64_t started_ns = --until_sample ? 0 : bench_now_ns();
            read_checked(reader, bench_below(&random, count));
            if (started_ns) bench_record(&self->latencies, started_ns), until_sample = self->sample_every;
        }
        read_end(reader);
    }
    self->done = done;
    session_close(reader);
    return NULL;
}

static worker *prepare(uint32_t number, uint32_t writers, uint64_t limit, uint64_t sample_every) {
    worker *self = &workers[number];
    memset(self, 0, sizeof *self);
    self->number = number, self->writers = writers, self->limit = limit, self->sample_every = sample_every;
    return self;
}

/* Runs writers and then readers for a time, and leaves in workers[0] the total of those that count:
 * the readers if there are any. */
static void run_threads(uint32_t writers, uint32_t readers, uint64_t millis, bench_timer *timer) {
    uint32_t threads = writers + readers;
    REQUIRE(writers > 0 && writers <= count && threads <= MAX_THREADS, "wrong number of threads");
    for (uint32_t number = 0; number < threads; number++) {
        worker *self = prepare(number, writers, UINT64_MAX, readers ? BENCH_SAMPLE_EVERY : 1);
        REQUIRE(!pthread_create(&self->thread, NULL, number < writers ? update : read_randomly, self), "no thread");
    }
    struct timespec duration = {(time_t)(millis / 1000), (long)(millis % 1000 * 1000000)};
    nanosleep(&duration, NULL);
    __atomic_store_n(&stopping, 1, __ATOMIC_RELAXED);
    for (uint32_t number = 0; number < threads; number++) pthread_join(workers[number].thread, NULL);
    bench_stop(timer);

    if (readers) {
        bench_note("commits/s", (double)workers[0].done * 1e9 / (double)timer->wall_ns);
        prepare(0, 0, 0, 0);
    }
    for (uint32_t number = 1; number < threads; number++) {
        workers[0].done += workers[number].done;
        bench_merge(&workers[0].latencies, &workers[number].latencies);
    }
}

static engine_use use_of(char **argv) {
    if (bench_is(argv, "read")) return FOR_READS;
    if (bench_is(argv, "lazy")) return FOR_LAZY_COMMITS;
    if (bench_is(argv, "durable")) return FOR_DURABLE_COMMITS;
    if (bench_is(argv, "load")) return FOR_LOAD;
    REQUIRE(bench_is(argv, "readers"), "unknown workload");
    return FOR_READERS_AND_WRITER;
}

int main(int argc, char **argv) {
    (void)argc;
    engine_use use = use_of(argv);
    count = (uint32_t)bench_parameter(argv, "count");
    object_bytes = bench_parameter(argv, "bytes");
    seed = bench_parameter(argv, "seed");
    versions = (uint32_t *)calloc(count, sizeof *versions);
    REQUIRE(versions && count > 0 && object_bytes >= 12, "objects are at least 12 bytes");

    engine_open(use, count, object_bytes);
    if (use != FOR_LOAD) {
        load(&workers[0]);
        engine_settle();
        verify_every_byte(); /* which also warms the cache */
    }

    bench_timer timer = bench_start();
    if (use == FOR_DURABLE_COMMITS) {
        run_threads((uint32_t)bench_parameter(argv, "threads"), 0, bench_parameter(argv, "millis"), &timer);
    } else if (use == FOR_READERS_AND_WRITER) {
        run_threads(1, (uint32_t)bench_parameter(argv, "threads"), bench_parameter(argv, "millis"), &timer);
    } else {
        if (use == FOR_LOAD) {
            load(&workers[0]);
            workers[0].done = count;
        } else if (use == FOR_READS) {
            read_randomly(prepare(0, 0, bench_parameter(argv, "operations"), BENCH_SAMPLE_EVERY));
        } else {
            update(prepare(0, 1, bench_parameter(argv, "operations"), BENCH_SAMPLE_EVERY));
            engine_sync();
        }
        bench_stop(&timer);
    }

    /* Reported first, so that the check does not count towards peak memory. */
    bench_report(timer, workers[0].done, use == FOR_LOAD ? count * object_bytes : 0, &workers[0].latencies);
    verify_every_byte();
    engine_close();
    return 0;
}
