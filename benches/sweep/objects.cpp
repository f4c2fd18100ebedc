/* Objects of each size, and Spaces with many of them. */
#include "sweep.h"

/* The unit is an object, or a KiB of one that is larger. */
static void sizes(size_t bytes) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = std::max(GiB, 2 * bytes);
    Fixture f(options);
    size_t count = std::clamp<size_t>(96 * MiB / (bytes + 1), 1, 30000), each = std::max<size_t>(1, bytes / KiB), got;
    unsigned char *data = payload(bytes), part[100];
    bpl_txn *txn;
    bpl_seid seid;
    bpl_slice object;
    ONCE("put, commit", count * each, for (size_t i = 0; i < count; i++) {
        OK(bpl_txn_begin(f.partition, BPL_WAIT, &txn));
        OK(bpl_txn_allocate(txn, f.space, 1, &seid));
        OK(bpl_txn_put(txn, f.space, seid, data, bytes));
        OK(bpl_txn_commit(txn, BPL_LAZY, nullptr));
    } OK(bpl_store_sync(f.store)));
    ONCE("overwrite in place", count * each, for (size_t i = 0; i < count; i++) {
        void *place;
        OK(bpl_txn_put_in_place(txn = f.begin(), f.space, 2 + i, bytes, &place));
        memcpy(place, data, bytes);
        commit(txn);
    } OK(bpl_store_sync(f.store)));
    f.reopen();
    bpl_view *view = f.view();
    size_t some = std::min<size_t>(count, 2000);
    ONCE("cold get", some * each, for (size_t i = 0; i < some; i++) OK(bpl_view_get(view, f.space, 2 + scattered(i, some), &object)));
    CHECK(object.len == bytes && memcmp(object.data, data, bytes) == 0);
    REPEAT_UNITS("get again", each, OK(bpl_view_get(view, f.space, 2 + i % some, &object)));
    REPEAT_UNITS("read whole", each, OK(bpl_view_read(view, f.space, 2 + i % some, 0, data, bytes, &got)); CHECK(got == bytes));
    REPEAT("read 100 B, a call", OK(bpl_view_read(view, f.space, 2 + i % some, scattered(i, bytes + 1), part, sizeof part, &got)));
    REPEAT("size, a call", OK(bpl_view_size(view, f.space, 2 + i % count, &got)); CHECK(got == bytes));
    bpl_view_close(view);
    ONCE("delete, commit", count * each, for (size_t i = 0; i < count; i++) {
        OK(bpl_txn_delete(txn = f.begin(), f.space, 2 + i));
        commit(txn);
    });
}

constexpr size_t SMALL_BYTES = 90;

template <size_t stride> static void reads(size_t count) {
    Fixture f;
    ONCE("load, 1,000 a commit", count, f.load(count, SMALL_BYTES, stride); OK(bpl_store_checkpoint(f.store)));
    ONCE("close and open, in all", 1, f.reopen());
    bpl_view *view = f.view();
    std::vector<bpl_seid> seids(count);
    std::vector<bpl_slice> objects(count);
    size_t listed;
    ONCE("cold list", count, OK(bpl_view_list(view, f.space, 0, seids.data(), count, &listed)); CHECK(listed == count));
    ONCE("cold prefetch", count / 2, OK(bpl_view_prefetch(view, f.space, seids.data(), count / 2)));
    ONCE("get_many, half cold", count, OK(bpl_view_get_many(view, f.space, seids.data(), count, objects.data())); bpl_view_unpin_all(view));
    f.settle();
    bpl_slice object;
    bpl_seid seid;
    bpl_stats stats = BPL_STATS_INIT;
    REPEAT("get", OK(bpl_view_get(view, f.space, seids[scattered(i, count)], &object)));
    REPEAT("get what is not there", CHECK(bpl_view_get(view, f.space, count * stride + 1 + i % 1000, &object) == BPL_NOT_FOUND));
    EACH("pin", count, OK(bpl_view_pin(view, f.space, seids[scattered(i, count)], &object)));
    bpl_view_unpin_all(view);
    REPEAT("pin, unpin", OK(bpl_view_pin(view, f.space, 1, &object)); bpl_view_unpin_all(view));
    REPEAT("list one", OK(bpl_view_list(view, f.space, scattered(i, count) * stride, &seid, 1, &listed)); CHECK(listed == 1));
    REPEAT("next_seid, sequence", OK(bpl_view_next_seid(view, f.space, &seid)); CHECK(bpl_view_sequence(view)));
    REPEAT("stats", OK(bpl_store_stats(f.store, &stats)));
    bpl_view_close(view);
}

template <size_t stride, size_t memory_bytes> static void large_transactions(size_t count) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = memory_bytes;
    Fixture f(options);
    bpl_txn *txn = f.begin();
    unsigned char *data = payload(SMALL_BYTES);
    auto seid = [&](size_t i) { return bpl_seid(1 + i * stride); };
    auto put = [&](size_t i) { OK(bpl_txn_put(txn, f.space, seid(i), data, SMALL_BYTES)); };
    bpl_slice object;
    uint64_t deleted;
    size_t listed;
    bpl_seid first;
    ONCE("put in order, commit", count, OK(bpl_txn_reserve_before(txn, f.space, seid(count)));
         for (size_t i = 0; i < count; i++) put(i); commit(txn); f.settle());
    txn = f.begin();
    EACH("overwrite at random", count / 4, put(scattered(i, count)));
    REPEAT("get its own", OK(bpl_view_get(bpl_txn_view(txn), f.space, seid(scattered(i, count)), &object)));
    REPEAT("put, list one", put(scattered(i, count)); OK(bpl_view_list(bpl_txn_view(txn), f.space, seid(i % count), &first, 1, &listed)));
    ONCE("abort", count / 4, bpl_txn_abort(txn); f.settle());
    txn = f.begin();
    EACH("delete_range of one", count / 10, OK(bpl_txn_delete_range(txn, f.space, seid(i), seid(i + 1), &deleted)); CHECK(deleted == 1));
    ONCE("delete_range, commit", count / 2, OK(bpl_txn_delete_range(txn, f.space, 0, seid(count / 10 + count / 2), &deleted));
         CHECK(deleted == count / 2); commit(txn));
    bpl_view *view = f.view();
    ONCE("list past the deleted, each", count * 3 / 5, OK(bpl_view_list(view, f.space, 0, &first, 1, &listed)));
    f.settle();
    REPEAT("list past them again", OK(bpl_view_list(view, f.space, 0, &first, 1, &listed)); CHECK(listed == 1));
    bpl_view_close(view);
    ONCE("compact", count, OK(bpl_store_compact(f.store)));
    ONCE("drop_space, commit", count * 2 / 5, OK(bpl_txn_drop_space(txn = f.begin(), f.space)); commit(txn); f.settle());
}

/* A host's queue: it adds at one end, and finds and deletes at the other. */
template <bool is_watched> static void fifo(size_t count) {
    Fixture f;
    f.load(count, SMALL_BYTES);
    bpl_view *old = is_watched ? f.view() : nullptr;
    bpl_seid seid;
    size_t listed;
    EACH("pop the first, push", count, bpl_txn *txn = f.begin();
         OK(bpl_view_list(bpl_txn_view(txn), f.space, 0, &seid, 1, &listed)); CHECK(seid == 1 + i);
         OK(bpl_txn_delete(txn, f.space, seid)); OK(bpl_txn_allocate(txn, f.space, 1, &seid));
         OK(bpl_txn_put(txn, f.space, seid, "x", 1)); commit(txn));
    bpl_view_close(old);
}

static Area area{
    {"object_tiny", "bytes", 0, 10, sizes},
    {"object_small", "bytes", 7001, 70010, sizes, true},
    {"object_medium", "bytes", 300007, 3000070, sizes, true},
    {"object_huge", "bytes", GiB / 10, GiB, sizes},
    {"reads_dense", "objects", 200000, 2000000, reads<1>, true},
    {"reads_sparse", "objects, 9,973 Seids apart", 30000, 300000, reads<9973>},
    {"txn_dense", "objects", 200000, 2000000, large_transactions<1, GiB>},
    {"txn_sparse", "objects, 9,973 Seids apart", 30000, 300000, large_transactions<9973, GiB>},
    {"txn_tight", "objects, in 24 MiB of memory", 50000, 500000, large_transactions<1, 24 * MiB>},
    {"fifo", "objects", 20000, 200000, fifo<false>},
    {"fifo_watched", "objects, under an old view", 20000, 200000, fifo<true>},
};
