/* Files: many, large, and over many drives. */
#include "sweep.h"

template <size_t bytes, size_t prefix_bytes> static void many(size_t count) {
    Fixture f;
    auto key_of = [](size_t i) { return std::string(prefix_bytes, '/') + name_of(i); };
    std::string key, other;
    bpl_txn *txn = f.begin();
    EACH("write, 100 a commit", count, f.put_file(txn, key_of(i), bytes); if (i % 100 == 99) commit(txn), txn = f.begin());
    commit(txn);
    ONCE("close and open, in all", 1, f.reopen());
    f.settle();
    bpl_view *view = f.view();
    bpl_file_info info;
    std::vector<bpl_file *> files(count);
    size_t got;
    ONCE("cold list", count, size_t seen = 0; OK(bpl_view_list_files(view, "", 0, "", 0, count_item, &seen)); CHECK(seen == count));
    REPEAT("list one", size_t seen = 0; key = key_of(i % count);
           OK(bpl_view_list_files(view, key.data(), key.size(), "", 0, count_item, &seen)); CHECK(seen == 1));
    REPEAT("stat", key = key_of(i % count); OK(bpl_view_stat_file(view, key.data(), key.size(), &info)));
    size_t some = std::min<size_t>(count / 10, 20000);
    EACH("open, read", some, key = key_of(i); OK(bpl_file_open(view, key.data(), key.size(), &files[i]));
         OK(bpl_file_read(files[i], 0, payload(bytes), bytes, &got)); CHECK(got == bpl_file_size(files[i])));
    EACH("close", some, bpl_file_close(files[i]));
    bpl_view_close(view);
    bpl_file_writer *writer;
    REPEAT("create, discard", OK(bpl_file_create(f.partition, "x", 1, nullptr, &writer)); OK(bpl_file_append(writer, payload(bytes), bytes)); bpl_file_discard(writer));
    f.settle();
    REPEAT("publish durably", OK(bpl_file_create(f.partition, "x", 1, nullptr, &writer)); OK(bpl_file_append(writer, payload(bytes), bytes)); OK(bpl_file_publish(writer)));
    EACH("rename, commit", some, key = key_of(i), other = key_of(count + i);
         OK(bpl_txn_rename_file(txn = f.begin(), key.data(), key.size(), other.data(), other.size())); commit(txn));
    EACH("link, commit", some, key = key_of(i), other = key_of(count + i);
         OK(bpl_txn_link_file(txn = f.begin(), other.data(), other.size(), key.data(), key.size())); commit(txn));
    ONCE("check", count, OK(bpl_store_check(f.store, nullptr, nullptr)));
    ONCE("delete, one transaction", 2 * some, txn = f.begin();
         for (size_t i = 0; i < 2 * some; i++) { key = key_of(i); OK(bpl_txn_delete_file(txn, key.data(), key.size())); } commit(txn); f.settle());
    bpl_partition_close(f.partition), f.partition = nullptr;
    ONCE("drop_partition", count - some, OK(bpl_store_drop_partition(f.store, "main")); f.close());
}

static void stream(Fixture &f, size_t bytes) {
    constexpr size_t PIECE_BYTES = 100003, RANGES = 200;
    unsigned char *data = payload(MiB);
    bpl_file_writer *writer;
    bpl_txn *txn;
    ONCE("write, a KiB", bytes / KiB, OK(bpl_file_create(f.partition, "large", 5, nullptr, &writer));
         for (size_t at = 0; at < bytes; at += PIECE_BYTES) OK(bpl_file_append(writer, data, std::min(PIECE_BYTES, bytes - at)));
         OK(bpl_file_finish(writer)); OK(bpl_txn_publish_file(txn = f.begin(), writer)); commit(txn));
    f.settle();
    bpl_view *view = f.view();
    bpl_file *file;
    size_t got;
    REPEAT("open, read 100 B, close", OK(bpl_file_open(view, "large", 5, &file)); OK(bpl_file_read(file, scattered(i + 1, bytes), data, 100, &got)); bpl_file_close(file));
    OK(bpl_file_open(view, "large", 5, &file));
    ONCE("read in order, a KiB", bytes / KiB, for (size_t at = 0; at < bytes; at += got) OK(bpl_file_read(file, at, data, 1001, &got)));
    std::vector<bpl_file_range> ranges(RANGES);
    REPEAT_UNITS("read_many, a range", RANGES,
                 for (size_t at = 0; at < RANGES; at++) ranges[at] = {file, scattered(i * RANGES + at, bytes), data + at * 3000, 3000, 0, 0};
                 OK(bpl_file_read_many(ranges.data(), RANGES)));
    bpl_file_extent extent;
    char name[BPL_FILE_NAME_BYTES];
    REPEAT("plan an extent, name", OK(bpl_file_plan(file, scattered(i, bytes), bytes, &extent, 1, &got)); OK(bpl_file_name(file, name)));
    bpl_file_close(file);
    bpl_view_close(view);
}

static void large(size_t bytes) {
    Fixture f;
    stream(f, bytes);
}

static void drives(size_t count) {
    Fixture f(BPL_STORE_OPTIONS_INIT, count);
    stream(f, 64 * MiB);
    bpl_txn *txn;
    REPEAT("write a file of 50 kB", f.put_file(txn = f.begin(), name_of(i), 50000); commit(txn));
    ONCE("load, an object", 20000, f.load(20000, 3000); OK(bpl_store_sync(f.store)));
    REPEAT("durable commit", OK(bpl_txn_put(txn = f.begin(), f.space, BPL_ROOT, "x", 1)); OK(bpl_txn_commit(txn, BPL_DURABLE, nullptr)));
    REPEAT_UNITS("checkpoint, a drive", count, f.load(1, 90); OK(bpl_store_checkpoint(f.store)));
    bpl_partition_close(f.partition), f.partition = nullptr;
    REPEAT_UNITS("close and open, a drive", count, OK(bpl_store_close(f.store)); OK(bpl_store_open(f.dirs.data(), count, 0, nullptr, &f.store)));
}

static Area area{
    {"files_small", "files of 150 B", 100000, 1000000, many<150, 0>},
    {"files_long_keys", "files with keys of 3,000 B", 2000, 20000, many<150, 2985>},
    {"files_striped", "files of 50 kB", 300, 3000, many<50000, 0>, true},
    {"file_large", "bytes", GiB / 10, GiB, large, true},
    {"drives", "drives", 1, 16, drives, true},
};
