// The FileSystem's calls, made directly.

#include <rocksdb/convenience.h>

#include <algorithm>
#include <thread>

#include "test.h"

static const IOOptions io;

static std::unique_ptr<FSRandomAccessFile> WriteAndOpen(FileSystem &fs, const std::string &bytes) {
    std::unique_ptr<FSRandomAccessFile> file;
    CHECK_OK(WriteStringToFile(&fs, bytes, "000001.sst", true));
    CHECK_OK(fs.NewRandomAccessFile("000001.sst", FileOptions(), &file, nullptr));
    return file;
}

// Reads at odd places and addresses, some of them past the end.
struct Reads {
    Reads(size_t count, size_t file_bytes) : requests(count), buffers(count) {
        std::mt19937 random(count);
        for (size_t at = 0; at < count; at++) {
            requests[at].offset = random() % (file_bytes + file_bytes / 10);
            requests[at].len = random() % 20000;
            buffers[at].resize(requests[at].len + 1);
            requests[at].scratch = buffers[at].data() + 1;
        }
    }

    static bool IsRight(const FSReadRequest &read, const std::string &bytes) {
        return read.status.ok() && read.result == bytes.substr(std::min<size_t>(read.offset, bytes.size()), read.len);
    }

    std::vector<FSReadRequest> requests;
    std::vector<std::string> buffers;
};

TEST(reads) {
    Host host;
    for (size_t len : {10, 40000, 1000003}) {
        std::string bytes = RandomBytes(len, len), copy;
        auto file = WriteAndOpen(*host.fs, bytes);
        CHECK_OK(ReadFileToString(host.fs.get(), "000001.sst", &copy));
        CHECK(copy == bytes);
        CHECK_OK(host.fs->DeleteFile("000001.sst", io, nullptr));
        Reads reads(300, len);
        CHECK_OK(file->MultiRead(reads.requests.data(), 300, io, nullptr));
        for (const FSReadRequest &read : reads.requests) CHECK(Reads::IsRight(read, bytes));
    }
}

// More reads than a queue holds, which a thread that did not submit them waits for or aborts.
static std::vector<Status> ReadAsynchronously(FileSystem &fs, FSRandomAccessFile &file, const std::string &bytes,
                                              bool is_aborted) {
    const size_t count = 600;
    Reads reads(count, bytes.size());
    std::vector<void *> handles(count);
    std::vector<IOHandleDeleter> deleters(count);
    std::vector<Status> outcomes;
    auto on_end = [&](const FSReadRequest &read, void *) {
        CHECK(!read.status.ok() || Reads::IsRight(read, bytes));
        outcomes.push_back(read.status);
    };
    std::thread([&] {
        for (size_t at = 0; at < count; at++)
            CHECK_OK(file.ReadAsync(reads.requests[at], io, on_end, nullptr, &handles[at], &deleters[at], nullptr));
    }).join();
    CHECK(outcomes.size() < count);
    CHECK_OK(is_aborted ? fs.AbortIO(handles) : fs.Poll(handles, count));
    CHECK_OK(fs.Poll(handles, count));
    CHECK(outcomes.size() == count);
    for (size_t at = 0; at < count; at++)
        if (handles[at]) deleters[at](handles[at]);
    return outcomes;
}

TEST(asynchronous_reads) {
    Host host;
    std::string bytes = RandomBytes(1, 1000003);
    auto file = WriteAndOpen(*host.fs, bytes);
    for (const Status &outcome : ReadAsynchronously(*host.fs, *file, bytes, true))
        CHECK_STATUS(outcome, got.ok() || got.IsAborted());
    for (const Status &outcome : ReadAsynchronously(*host.fs, *file, bytes, false)) CHECK_OK(outcome);
}

TEST(damage) {
    Host host;
    std::string bytes = RandomBytes(1, 1000000);
    auto file = WriteAndOpen(*host.fs, bytes);
    SHELL("dd if=/dev/zero of=$(echo b/*.g[0-9]*) bs=4096 seek=3 count=8 conv=notrunc,fsync status=none");
    Reads reads(300, bytes.size());
    CHECK_OK(file->MultiRead(reads.requests.data(), 300, io, nullptr));
    size_t damaged = 0;
    for (const FSReadRequest &read : reads.requests) {
        if (Reads::IsRight(read, bytes)) continue;
        CHECK_STATUS(read.status, got.IsCorruption());
        CHECK_ERROR(read.status, "/b/");
        damaged++;
    }
    CHECK(damaged > 0 && damaged < 50);
    std::vector<Status> outcomes = ReadAsynchronously(*host.fs, *file, bytes, false);
    CHECK(std::any_of(outcomes.begin(), outcomes.end(), std::mem_fn(&Status::IsCorruption)));
}

TEST(names) {
    Host host;
    FileSystem &fs = *host.fs;
    std::unique_ptr<FSWritableFile> file;
    auto listing = [&](const std::string &dir) {
        std::vector<FileAttributes> files;
        std::vector<std::string> names;
        CHECK_OK(fs.GetChildrenFileAttributes(dir, io, &files, nullptr));
        CHECK_OK(fs.GetChildren(dir, io, &names, nullptr));
        CHECK(names.size() == files.size());
        std::map<std::string, uint64_t> sizes;
        for (const FileAttributes &each : files) CHECK(sizes.emplace(each.name, each.size_bytes).second);
        std::string text;
        for (const auto &[name, bytes] : sizes) text += name + "=" + std::to_string(bytes) + " ";
        return text;
    };
    CHECK_STATUS(fs.NewWritableFile("dir/000001.sst", FileOptions(), &file, nullptr), got.IsPathNotFound());
    CHECK_OK(fs.CreateDir("dir", io, nullptr));
    SHELL("printf old > dir/000001.sst");
    CHECK_OK(WriteStringToFile(&fs, "table", "dir/000001.sst", true));
    CHECK_OK(WriteStringToFile(&fs, "ab", "dir/native", true));
    CHECK(listing("dir/") == "000001.sst=5 native=2 " && CountFiles("sst$") == 0);

    CHECK_OK(fs.LinkFile("dir/000001.sst", "dir/link", io, nullptr));
    CHECK_ERROR(fs.LinkFile("dir/native", "dir/link", io, nullptr), "exists");
    CHECK_ERROR(fs.LinkFile("dir/link", "dir/native", io, nullptr), "exists");
    CHECK_OK(fs.RenameFile("dir/native", "dir/000001.sst", io, nullptr));
    CHECK(listing("dir") == "000001.sst=2 link=5 ");
    CHECK_OK(fs.RenameFile("dir/link", "dir/000001.sst", io, nullptr));
    CHECK(listing("dir") == "000001.sst=5 " && CountFiles("sst$") == 0);
    CHECK_STATUS(fs.ReopenWritableFile("dir/000001.sst", FileOptions(), &file, nullptr), got.IsNotSupported());
    CHECK_ERROR(fs.DeleteDir("dir", io, nullptr), "not empty");

    CHECK_OK(fs.NewWritableFile("dir/000002.sst", FileOptions(), &file, nullptr));
    CHECK_OK(file->Append("x", io, nullptr));
    CHECK_OK(file->Sync(io, nullptr));
    CHECK_ERROR(file->Append("y", io, nullptr), "until it is synced");
    CHECK_OK(fs.NewWritableFile("dir/000003.sst", FileOptions(), &file, nullptr));
    CHECK_OK(file->Append(RandomBytes(1, 100000), io, nullptr));
    CHECK(listing("dir") == "000001.sst=5 000002.sst=1 000003.sst=0 ");
    for (std::string number : {"1", "2", "3"}) CHECK_OK(fs.DeleteFile("dir/00000" + number + ".sst", io, nullptr));
    CHECK_ERROR(file->Close(io, nullptr), "while it was being written");
    CHECK_STATUS(fs.DeleteFile("dir/000003.sst", io, nullptr), got.IsPathNotFound());
    CHECK_OK(fs.DeleteDir("dir", io, nullptr));
    CHECK(CountConstituents() == 0);
}

TEST(unfinished_files) {
    Host host;
    FileSystem &fs = *host.fs;
    auto start = [&](const std::string &path, const std::string &bytes) {
        std::unique_ptr<FSWritableFile> file;
        CHECK_OK(fs.NewWritableFile(path, FileOptions(), &file, nullptr));
        CHECK_OK(file->Append(bytes, io, nullptr));
        return file;
    };
    auto contents = [&](const std::string &path) {
        std::string bytes;
        CHECK_OK(ReadFileToString(&fs, path, &bytes));
        return bytes;
    };

    auto stale = start("000001.sst", "old");
    CHECK_OK(fs.DeleteFile("000001.sst", io, nullptr));
    CHECK_OK(start("000001.sst", "new")->Close(io, nullptr));
    stale.reset();
    CHECK(contents("000001.sst") == "new");

    stale = start("000002.sst", "old");
    CHECK_OK(fs.RenameFile("000001.sst", "000002.sst", io, nullptr));
    CHECK_ERROR(stale->Sync(io, nullptr), "while it was being written");
    CHECK(contents("000002.sst") == "new");

    auto growing = start("000003.sst", "whole");
    CHECK_STATUS(fs.LinkFile("000003.sst", "000004.sst", io, nullptr), got.IsNotSupported());
    CHECK_STATUS(fs.RenameFile("000003.sst", "000004.sst", io, nullptr), got.IsNotSupported());
    CHECK_OK(growing->Sync(io, nullptr));
    CHECK_OK(fs.RenameFile("000003.sst", "000004.sst", io, nullptr));
    CHECK(contents("000004.sst") == "whole");
}

TEST(addresses) {
    std::shared_ptr<FileSystem> fs, twin;
    auto open = [&](const std::string &uri) { return bedplate::NewFileSystem(uri, &twin); };
    CHECK_ERROR(open("a,b"), "not of the form");
    CHECK_ERROR(open("bedplate://"), "no name");
    CHECK_ERROR(open("bedplate://a,,b"), "no name");
    CHECK_ERROR(open("bedplate://a?colour=red"), "colour=red");
    CHECK_ERROR(open("bedplate://a?read_only=maybe"), "read_only=maybe");
    CHECK_ERROR(open("bedplate://a?memory=1X"), "not a size");
    CHECK_ERROR(open("bedplate://a?memory=-1"), "not a size");
    CHECK_ERROR(open("bedplate://a?memory=99999999T"), "not a size");
    CHECK_ERROR(open("bedplate://a?memory=1k"), "memory");
    CHECK_ERROR(open("bedplate://no/parent"), "no/parent");
    CHECK(!open("bedplate://a?read_only=1").ok() && CountFiles(".") == 0);

    CHECK_OK(FileSystem::CreateFromString(ConfigOptions(), "bedplate://a,b?memory=1G&capacity=2GiB", &fs));
    CHECK_OK(open("bedplate://b/,./a?capacity=2048mb&memory=1073741824"));
    CHECK(bedplate::StoreOf(*fs) && bedplate::StoreOf(*fs) == bedplate::StoreOf(*twin));
    CHECK(!bedplate::StoreOf(*FileSystem::Default()));
    CHECK_ERROR(open("bedplate://a,b"), "other settings");
    CHECK_OK(WriteStringToFile(fs.get(), "table", "000001.sst", true));
    fs.reset();
    CHECK_ERROR(FileSystem::CreateFromString(ConfigOptions(), "bedplate://a", &fs), "BPL_WRONG_DRIVE");

    std::string bytes;
    CHECK_OK(open("bedplate://a,b?read_only=1"));
    CHECK_ERROR(twin->DeleteFile("000001.sst", io, nullptr), "read-only");
    CHECK_OK(ReadFileToString(twin.get(), "000001.sst", &bytes));
    CHECK(bytes == "table");

    CHECK_OK(open("bedplate://hot"));
    twin.reset();
    CHECK_ERROR(open("bedplate://hot?capacity=64M&cold=cold"), "no cold tier");
    CHECK_ERROR(open("bedplate://hot?capacity=64M&cold=cold"), "add_cold=1");
    CHECK_OK(open("bedplate://hot?capacity=64M&cold=cold&cold_capacity=1G&add_cold=1"));
    SHELL("mkdir tiered");
    CHECK_OK(WriteStringToFile(twin.get(), RandomBytes(1, 34 << 20), "tiered/000001.sst", true));
    CHECK(CountFiles("/cold/.*\\.g[0-9]") == 1);

    // One thread's close races with the other's open.
    auto come_and_go = [] {
        for (int round = 0; round < 10; round++) Host host("bedplate://shared");
    };
    std::thread other(come_and_go);
    come_and_go();
    other.join();
}
