/* What the sweep's cases are written with. A case is a function of one size, run in an empty directory.
 * Each step that it times prints a line, which `run` reads:
 *
 *     label, units of work, CPU ns, elapsed ns, bytes written, bytes read, sleeps, the code that was timed
 *
 * Choose the unit so that its cost should not depend on the size. */
#ifndef BEDPLATE_SWEEP_H
#define BEDPLATE_SWEEP_H

#include <bedplate.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "../bench.h"

#define OK(call) REQUIRE((call) == BPL_OK, bpl_last_error())
#define CHECK(condition) REQUIRE(condition, "wrong result")

/* Runs the code once, as `units` of work. */
#define ONCE(label, units, ...) \
    do { Step step(label, #__VA_ARGS__); { __VA_ARGS__; } step.report(units); } while (0)

/* Runs the code for each `i` below `count`. */
#define EACH(label, count, ...) ONCE(label, count, for (size_t i = 0, end = count; i < end; i++) { __VA_ARGS__; })

/* Runs the code, with `i` counting up, until it has taken long enough to measure. Each run is `units` of work. */
#define REPEAT_UNITS(label, units, ...)                                                          \
    do {                                                                                         \
        Step step(label, #__VA_ARGS__);                                                          \
        size_t i = 0;                                                                            \
        do for (size_t end = 2 * i + 1; i < end; i++) { __VA_ARGS__; } while (step.is_short());  \
        step.report(i * (units));                                                                \
    } while (0)
#define REPEAT(label, ...) REPEAT_UNITS(label, 1, __VA_ARGS__)

constexpr size_t KiB = 1024, MiB = 1024 * KiB, GiB = 1024 * MiB;

struct Case {
    const char *name;
    /* What the size counts. */
    const char *size_of;
    size_t small, large;
    void (*run)(size_t size);
    bool on_both_back_ends = false;
};

/* Each area's file has one of these, which adds its table to the program's. */
struct Area {
    Area(std::initializer_list<Case> cases);
};

class Step {
public:
    Step(std::string label, const char *code);
    bool is_short() const;
    void report(size_t units) const;

private:
    struct Usage { uint64_t cpu_ns, wall_ns, written_bytes, read_bytes, sleeps; };
    static Usage usage();
    std::string label;
    const char *code;
    Usage before;
};

/* A store in the current directory, with a partition and a Space in it. */
struct Fixture {
    explicit Fixture(bpl_store_options options = BPL_STORE_OPTIONS_INIT, size_t drives = 1);
    ~Fixture();
    void open();
    void close();
    /* Leaves the cache empty. */
    void reopen();
    /* Finishes the background work of the steps so far, so that the next is not charged for it. */
    void settle();
    bpl_txn *begin();
    bpl_view *view();
    /* Puts `count` objects of `bytes` at Seids 1, 1 + `stride` and so on, 1,000 in each transaction. */
    void load(size_t count, size_t bytes, size_t stride = 1);
    void put_file(bpl_txn *txn, const std::string &key, size_t bytes);

    bpl_store_options options;
    std::vector<std::string> names;
    std::vector<const char *> dirs;
    bpl_store *store = nullptr;
    bpl_partition *partition = nullptr;
    bpl_space space = {};
};

/* At least `bytes` that do not compress, valid until a call that asks for more. */
unsigned char *payload(size_t bytes);

/* A different name for each `number`, in no order. */
std::string name_of(size_t number);

/* Takes each value below `count` once as `i` does, in no order. */
inline size_t scattered(size_t i, size_t count) { return i * 2654435761u % count; }

inline void commit(bpl_txn *txn) { OK(bpl_txn_commit(txn, BPL_LAZY, nullptr)); }

/* A visitor for any listing, whose context is a `size_t`. */
template <typename... Item> int count_item(void *count, Item...) { return ++*static_cast<size_t *>(count), 0; }

#endif
