/* The same work in all, shared among more and more threads. */
#include <thread>

#include "sweep.h"

template <typename Work> static void share(size_t threads, size_t count, Work work) {
    std::vector<std::thread> running;
    for (size_t thread = 0; thread < threads; thread++)
        running.emplace_back([=] { for (size_t i = thread; i < count; i += threads) work(thread, i); });
    for (std::thread &each : running) each.join();
}

#define SHARED(label, count, ...) ONCE(label, count, share(threads, count, [&]([[maybe_unused]] size_t thread, [[maybe_unused]] size_t i) { __VA_ARGS__; }))

static void threads(size_t threads) {
    constexpr size_t OBJECTS = 100000;
    Fixture f;
    f.load(OBJECTS, 90);
    f.reopen();
    bpl_pool *pool;
    bpl_pspace *pspace;
    OK(bpl_pool_open(nullptr, &pool));
    OK(bpl_pspace_open(f.partition, "scene", BPL_CREATE, nullptr, &pspace));
    std::vector<bpl_view *> views(threads);
    std::vector<bpl_partition *> partitions(threads);
    std::vector<bpl_space> spaces(threads);
    for (size_t thread = 0; thread < threads; thread++) {
        bpl_txn *txn;
        views[thread] = f.view();
        OK(bpl_partition_open(f.store, name_of(thread).c_str(), BPL_CREATE, &partitions[thread]));
        OK(bpl_txn_begin(partitions[thread], BPL_WAIT, &txn));
        OK(bpl_txn_open_space(txn, "objects", BPL_CREATE, &spaces[thread]));
        commit(txn);
    }
    auto get = [&](bpl_view *view, size_t i) {
        bpl_slice object;
        OK(bpl_view_get(view, f.space, 1 + scattered(i, 10000) * 10, &object));
    };
    auto put = [&](bpl_partition *partition, bpl_space space, uint32_t flags) {
        bpl_txn *txn;
        OK(bpl_txn_begin(partition, BPL_WAIT, &txn));
        OK(bpl_txn_put(txn, space, BPL_ROOT, payload(90), 90));
        OK(bpl_txn_commit(txn, flags, nullptr));
    };
    SHARED("alloc, free", 3000000, bpl_free(bpl_alloc(pool, scattered(i, 65536))));
    SHARED("cold get", 10000, get(views[thread], i));
    SHARED("get", 3000000, get(views[thread], i));
    for (bpl_view *view : views) bpl_view_close(view);
    SHARED("open a view, get, close", 300000, bpl_view *view = f.view(); get(view, i); bpl_view_close(view));
    SHARED("commit, one partition", 200000, put(f.partition, f.space, BPL_LAZY));
    SHARED("commit, a partition each", 200000, put(partitions[thread], spaces[thread], BPL_LAZY));
    SHARED("durable commit", 2000, put(f.partition, f.space, BPL_DURABLE));
    SHARED("commit, one PSpace", 500000, bpl_ptxn *txn; OK(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
           OK(bpl_ptxn_put(txn, BPL_ROOT, &i, sizeof i)); OK(bpl_ptxn_commit(txn, BPL_LAZY)));
    SHARED("publish a file of 150 B", 2000, bpl_file_writer *writer; OK(bpl_file_create(f.partition, &i, sizeof i, nullptr, &writer));
           OK(bpl_file_append(writer, payload(150), 150)); OK(bpl_file_publish(writer)));
    for (bpl_partition *partition : partitions) bpl_partition_close(partition);
    OK(bpl_pspace_close(pspace));
    bpl_pool_close(pool);
}

static Area area{{"threads", "threads", 1, 64, threads, true}};
