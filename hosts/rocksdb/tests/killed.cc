// A writer is killed again and again while it flushes, compacts and takes checkpoints.

#include <rocksdb/utilities/checkpoint.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "test.h"

static constexpr uint64_t kKeys = 3000;

static std::string ValueOf(uint64_t write) { return RandomBytes(write, 600); }

// Write n goes to key n % kKeys, and has sequence number n + 1.
static uint64_t CheckIsPrefix(Host &host) {
    Contents expected;
    uint64_t writes = host.db->GetLatestSequenceNumber();
    for (uint64_t write = writes - std::min(writes, kKeys); write < writes; write++)
        expected[std::to_string(write % kKeys)] = ValueOf(write);
    host.CheckHolds(expected);
    return writes;
}

// Reports how many writes have been acknowledged, now and then.
[[noreturn]] static void Write(int round, uint64_t acknowledged, int reports) {
    Host host;
    host.options.enable_blob_files = host.options.enable_blob_garbage_collection = round % 3 == 2;
    CHECK_OK(host.Open("db"));
    uint64_t writes = CheckIsPrefix(host);
    CHECK(writes >= acknowledged);
    WriteOptions writing;
    // Without the log, only the tables hold what a flush acknowledged.
    writing.disableWAL = round % 2;
    for (;;) {
        for (int step = 0; step < 500; step++, writes++)
            CHECK_OK(host.db->Put(writing, std::to_string(writes % kKeys), ValueOf(writes)));
        if (writing.disableWAL) CHECK_OK(host.db->Flush(FlushOptions()));
        CHECK(write(reports, &writes, sizeof writes) == sizeof writes);
        Checkpoint *checkpoint;
        if (host.env->FileExists("saved").ok()) {
            CHECK_OK(DestroyDB("discarded", host.options));
            CHECK_OK(host.env->RenameFile("saved", "discarded"));
        }
        CHECK_OK(Checkpoint::Create(host.db.get(), &checkpoint));
        CHECK_OK(std::unique_ptr<Checkpoint>(checkpoint)->CreateCheckpoint("saved"));
    }
}

TEST(killed) {
    std::mt19937 random(1);
    uint64_t acknowledged = 0;
    for (int round = 0; round < 15; round++) {
        int reports[2], status;
        CHECK(pipe(reports) == 0);
        pid_t writer = fork();
        if (writer == 0) Write(round, acknowledged, reports[1]);
        close(reports[1]);
        // Some die as they recover.
        if (round % 5 != 4) CHECK(read(reports[0], &acknowledged, sizeof acknowledged) > 0);
        usleep(random() % 60000);
        kill(writer, SIGKILL);
        CHECK(waitpid(writer, &status, 0) == writer && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        while (read(reports[0], &acknowledged, sizeof acknowledged) > 0) {}
        close(reports[0]);
    }
    {
        Host host;
        CHECK_OK(host.Open("db"));
        CHECK(CheckIsPrefix(host) >= acknowledged);
        if (host.env->FileExists("saved").ok()) {
            CHECK_OK(host.Open("saved"));
            CHECK(CheckIsPrefix(host) > 0);
        }
        host.db.reset();
        for (const char *path : {"db", "saved", "saved.tmp", "discarded"}) CHECK_OK(DestroyDB(path, host.options));
        // The store sweeps up in the background.
        for (int wait = 0; wait < 2000 && CountConstituents() > 0; wait++) usleep(10000);
    }
    CHECK(CountConstituents() == 0);
}
