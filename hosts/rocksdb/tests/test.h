// Checks, and a database on three drives beside a map of what it should hold.
#pragma once

#include <bedplate_rocksdb.h>
#include <rocksdb/db.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>

using namespace ROCKSDB_NAMESPACE;
using Contents = std::map<std::string, std::string>;

[[noreturn]] void Fail(const char *file, int line, const std::string &what);
bool AddTest(const char *name, void (*test)());

// CMake finds each by this macro, and runs it in an empty directory.
#define TEST(name) \
    static void test_##name(); \
    [[maybe_unused]] static const bool added_##name = AddTest(#name, test_##name); \
    static void test_##name()

#define CHECK(condition) ((condition) ? void() : Fail(__FILE__, __LINE__, #condition))
#define CHECK_STATUS(call, condition) \
    do { \
        Status got = (call); \
        if (!(condition)) Fail(__FILE__, __LINE__, #call " gave " + got.ToString()); \
    } while (false)
#define CHECK_OK(call) CHECK_STATUS(call, got.ok())
#define CHECK_ERROR(call, words) CHECK_STATUS(call, !got.ok() && got.ToString().find(words) != std::string::npos)
#define SHELL(command) CHECK(system(command) == 0)

inline constexpr char kUri[] = "bedplate://a,b,c";

std::string RandomBytes(uint64_t seed, size_t len);
// How many files below the current directory have a path that this extended expression matches.
size_t CountFiles(const std::string &expression);
// The parts of striped files.
inline size_t CountConstituents() { return CountFiles("\\.g[0-9]+$"); }

struct Host {
    // An empty URI is the native file system.
    explicit Host(const std::string &uri = kUri);
    Status Open(const std::string &path);
    // Puts and deletes among 5,000 keys, in both the database and `expected`, and then flushes.
    Status Churn(uint64_t seed, int writes, Contents *expected);
    void Compact();
    // By an iterator, and by MultiGet.
    void CheckHolds(const Contents &expected, const ReadOptions &reading = ReadOptions());

    std::shared_ptr<FileSystem> fs;
    std::unique_ptr<Env> env;
    Options options;
    std::unique_ptr<DB> db;
};
