// The tests of bedplate.hpp are one program, because the standard headers are slow to compile.
// Each TEST is a run of its own, in an empty directory.
#pragma once

#include <bedplate.hpp>
#include <map>

#include "../check.h"

inline std::map<std::string, void (*)()> tests;

#define TEST(name)                                                 \
    static void name();                                            \
    static const bool has_##name = tests.emplace(#name, name).second; \
    static void name()

#define CHECK_THROWS(statement, expected, words)                                           \
    do {                                                                                   \
        try {                                                                              \
            static_cast<void>(statement);                                                  \
            FAIL("%s threw nothing", #statement);                                          \
        } catch (const bpl::Error &error) {                                                \
            if (error.status() != (expected) || !strstr(error.what(), words))              \
                FAIL("%s threw \"%s\", not %s \"%s\"", #statement, error.what(), #expected, words); \
        }                                                                                  \
    } while (0)

// A new store with one partition and one Space.
struct Fixture {
    explicit Fixture(const std::string &dir = "drive")
        : store(bpl::Store::open({dir}, BPL_CREATE)), partition(store.open_partition("main", BPL_CREATE)) {
        auto txn = partition.begin();
        space = txn.open_space("things", BPL_CREATE);
        txn.commit(BPL_LAZY);
    }

    bpl::Store store;
    bpl::Partition partition;
    bpl_space space;
};
