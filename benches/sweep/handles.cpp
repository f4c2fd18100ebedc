/* Many Spaces, partitions and views, and the store's own calls among them. */
#include "sweep.h"

static void spaces(size_t count) {
    Fixture f;
    std::vector<bpl_space> spaces(count);
    bpl_txn *txn = f.begin();
    EACH("create, one transaction", count / 2, OK(bpl_txn_open_space(txn, name_of(i).c_str(), BPL_CREATE, &spaces[i])));
    commit(txn);
    EACH("create, commit", count / 2, size_t at = count / 2 + i;
         OK(bpl_txn_open_space(txn = f.begin(), name_of(at).c_str(), BPL_CREATE, &spaces[at])); commit(txn));
    f.settle();
    EACH("put, commit", count, OK(bpl_txn_put(txn = f.begin(), spaces[scattered(i, count)], BPL_ROOT, "x", 1)); commit(txn));
    ONCE("checkpoint, a Space", count, OK(bpl_store_checkpoint(f.store)));
    bpl_view *view = f.view();
    bpl_space found;
    bpl_slice object;
    REPEAT("find", OK(bpl_view_find_space(view, name_of(i % count).c_str(), &found)));
    REPEAT("get", OK(bpl_view_get(view, spaces[scattered(i, count)], BPL_ROOT, &object)));
    REPEAT_UNITS("list", count, size_t seen = 0; OK(bpl_view_list_spaces(view, count_item, &seen)); CHECK(seen == count + 1));
    bpl_view_close(view);
    ONCE("check", count, OK(bpl_store_check(f.store, nullptr, nullptr)));
    ONCE("close and open, in all", 1, f.reopen());
    EACH("cold drop, commit", 1000, OK(bpl_txn_drop_space(txn = f.begin(), spaces[i])); commit(txn));
    txn = f.begin();
    EACH("cold drop, one transaction", 1000, OK(bpl_txn_drop_space(txn, spaces[1000 + i])));
    commit(txn);
    bpl_partition_close(f.partition), f.partition = nullptr;
    ONCE("drop_partition, a Space", count - 2000, OK(bpl_store_drop_partition(f.store, "main")));
}

static void partitions(size_t count) {
    Fixture f;
    std::vector<bpl_partition *> partitions(count);
    std::vector<bpl_space> spaces(count);
    std::vector<bpl_txn *> txns(count);
    std::vector<bpl_view *> views(count);
    auto put = [&](size_t at) {
        OK(bpl_txn_begin(partitions[at], BPL_WAIT, &txns[at]));
        if (!spaces[at].id) OK(bpl_txn_open_space(txns[at], "objects", BPL_CREATE, &spaces[at]));
        OK(bpl_txn_put(txns[at], spaces[at], BPL_ROOT, payload(90), 90));
        return txns[at];
    };
    bpl_stats stats = BPL_STATS_INIT;
    uint64_t sequence;
    EACH("create", count, OK(bpl_partition_open(f.store, name_of(i).c_str(), BPL_CREATE, &partitions[i])));
    EACH("first put, commit", count, commit(put(i)));
    f.settle();
    REPEAT("put, commit", commit(put(scattered(i, count))));
    REPEAT_UNITS("commit_many, a partition", count, for (size_t at = 0; at < count; at++) put(at);
                 OK(bpl_txn_commit_many(txns.data(), count, BPL_LAZY, &sequence)));
    f.settle();
    EACH("open a view of each", count, OK(bpl_view_open(partitions[i], &views[i])));
    REPEAT("stats", OK(bpl_store_stats(f.store, &stats)));
    REPEAT("put, commit, sync", commit(put(i % count)); OK(bpl_store_sync(f.store)));
    REPEAT("put, commit, wait_durable", OK(bpl_txn_commit(put(i % count), BPL_LAZY, &sequence));
           OK(bpl_store_wait_durable(f.store, sequence)); CHECK(bpl_store_durable_sequence(f.store) >= sequence));
    REPEAT("put, commit, checkpoint", commit(put(i % count)); OK(bpl_store_checkpoint(f.store)));
    REPEAT_UNITS("list", count, size_t seen = 0; OK(bpl_store_list_partitions(f.store, count_item, &seen)); CHECK(seen == count + 1));
    EACH("close view and partition", count, bpl_view_close(views[i]); bpl_partition_close(partitions[i]));
    REPEAT("open, close", OK(bpl_partition_open(f.store, name_of(i % count).c_str(), 0, &partitions[0])); bpl_partition_close(partitions[0]));
    ONCE("check", count, OK(bpl_store_check(f.store, nullptr, nullptr)));
    ONCE("close and open, in all", 1, f.reopen());
    EACH("drop", std::min<size_t>(count, 100), OK(bpl_store_drop_partition(f.store, name_of(i).c_str())));
}

/* Each view sees a version of its own, of one of `objects`. */
template <size_t objects> static void views(size_t count) {
    Fixture f;
    f.load(objects, 90);
    std::vector<bpl_view *> views(count);
    auto overwrite = [&](size_t i) {
        bpl_txn *txn = f.begin();
        OK(bpl_txn_put(txn, f.space, 1 + scattered(i, objects), &i, sizeof i));
        commit(txn);
    };
    bpl_slice object;
    bpl_stats stats = BPL_STATS_INIT;
    EACH("commit, open a view", count, overwrite(i); OK(bpl_view_open(f.partition, &views[i])));
    REPEAT("get in each", size_t at = i % count; OK(bpl_view_get(views[at], f.space, 1 + scattered(at, objects), &object));
           CHECK(memcmp(object.data, &at, sizeof at) == 0));
    REPEAT("open, close one more", bpl_view_close(f.view()));
    EACH("commit", 100000, overwrite(i));
    REPEAT("stats", OK(bpl_store_stats(f.store, &stats)));
    EACH("close the oldest, commit, open", count, bpl_view_close(views[i]); overwrite(i); views[i] = f.view());
    EACH("close", count, bpl_view_close(views[i]));
}

static void without_threads(size_t count) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.no_threads = 1;
    Fixture f(options);
    uint32_t more;
    ONCE("load twice", 2 * count, f.load(count, 3000); f.load(count, 3000));
    ONCE("maintain, an object", count, do OK(bpl_store_maintain(f.store, 1000, &more)); while (more));
    REPEAT("maintain, idle", OK(bpl_store_maintain(f.store, 1000, &more)));
}

static Area area{
    {"spaces", "Spaces", 10000, 100000, spaces},
    {"partitions", "partitions", 1000, 10000, partitions},
    {"views", "views, over 100,000 objects", 3000, 30000, views<100000>},
    {"views_of_one", "views, over one object", 1000, 10000, views<1>},
    {"no_threads", "objects", 10000, 100000, without_threads},
};
