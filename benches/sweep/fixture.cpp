/* The store, bytes and names that cases start from. */
#include "sweep.h"

Fixture::Fixture(bpl_store_options options, size_t drives) : options(options) {
    for (size_t drive = 0; drive < drives; drive++) names.push_back("drive" + std::to_string(drive));
    for (const std::string &name : names) dirs.push_back(name.c_str());
    open();
    bpl_txn *txn = begin();
    OK(bpl_txn_open_space(txn, "objects", BPL_CREATE, &space));
    commit(txn);
}

Fixture::~Fixture() { close(); }

void Fixture::open() {
    OK(bpl_store_open(dirs.data(), dirs.size(), BPL_CREATE, &options, &store));
    OK(bpl_partition_open(store, "main", BPL_CREATE, &partition));
}

void Fixture::close() {
    bpl_partition_close(partition);
    OK(bpl_store_close(store));
    partition = nullptr, store = nullptr;
}

void Fixture::reopen() { close(), open(); }

void Fixture::settle() {
    OK(bpl_store_checkpoint(store));
    uint64_t before_ns;
    int naps = 0;
    do {
        before_ns = bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        usleep(10000);
    } while (bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - before_ns > 200000 && ++naps < 200);
}

bpl_txn *Fixture::begin() {
    bpl_txn *txn;
    OK(bpl_txn_begin(partition, BPL_WAIT, &txn));
    return txn;
}

bpl_view *Fixture::view() {
    bpl_view *view;
    OK(bpl_view_open(partition, &view));
    return view;
}

void Fixture::load(size_t count, size_t bytes, size_t stride) {
    for (size_t first = 0; first < count; first += 1000) {
        bpl_txn *txn = begin();
        OK(bpl_txn_reserve_before(txn, space, 1 + count * stride));
        for (size_t i = first; i < std::min(count, first + 1000); i++) OK(bpl_txn_put(txn, space, 1 + i * stride, payload(bytes), bytes));
        commit(txn);
    }
}

void Fixture::put_file(bpl_txn *txn, const std::string &key, size_t bytes) {
    bpl_file_writer *writer;
    OK(bpl_file_create(partition, key.data(), key.size(), nullptr, &writer));
    OK(bpl_file_append(writer, payload(bytes), bytes));
    OK(bpl_txn_publish_file(txn, writer));
}

unsigned char *payload(size_t bytes) {
    static size_t capacity = MiB;
    static unsigned char *data = bench_random_bytes(1, capacity);
    if (bytes > capacity) free(data), data = bench_random_bytes(1, capacity = bytes);
    return data;
}

std::string name_of(size_t number) {
    uint64_t state = number, bits = bench_random(&state);
    std::string name(15, 'a');
    for (char &letter : name) letter += bits % 26, bits /= 26;
    return name;
}
