/* After kill -9 at any moment, two attached databases are sound and agree, and have every durable commit. */
#include <signal.h>

#include "sql.h"

static sqlite3 *open_pair(void) {
    sqlite3 *db = open_db(URI("one"));
    RUN(db, "ATTACH '" URI("two") "' AS other; PRAGMA cache_size=5");
    return db;
}

static void write_until_killed(int round, int is_durable, int report) {
    sqlite3 *db = open_pair();
    const char *sync = is_durable ? "FULL" : "OFF";
    RUN(db, "PRAGMA locking_mode=%s; PRAGMA journal_mode=%s; PRAGMA synchronous=%s; PRAGMA other.synchronous=%s",
        round % 4 == 1 ? "EXCLUSIVE" : "NORMAL", JOURNAL_MODES[round % COUNT_OF(JOURNAL_MODES)], sync, sync);
    for (;;) {
        RUN(db, "SELECT n + 1 FROM main.counter");
        int number = atoi(last_value);
        RUN(db, "BEGIN; UPDATE main.counter SET n = n + 1; DELETE FROM main.t WHERE abs(random()) %% 4 = 0");
        RUN(db, number % 16 ? FILL("main.t", 3) : FILL("main.t", 500));
        RUN(db, "UPDATE other.counter SET n = n + 1, row_count = (SELECT count(*) FROM main.t); COMMIT");
        CHECK(write(report, &number, sizeof number) == sizeof number);
        if (number % 25 == 0) RUN(db, "VACUUM");
    }
}

static int kill_writer(int round, int is_durable, unsigned *seed) {
    int report[2], acknowledged;
    CHECK(pipe(report) == 0);
    pid_t child = fork();
    if (child == 0) write_until_killed(round, is_durable, report[1]);
    close(report[1]);
    CHECK(read(report[0], &acknowledged, sizeof acknowledged) == sizeof acknowledged);
    check_refused(URI("one"), SQLITE_BUSY, "open");
    usleep((useconds_t)rand_r(seed) % 100000);
    int status;
    CHECK(kill(child, SIGKILL) == 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    while (read(report[0], &acknowledged, sizeof acknowledged) > 0) {}
    close(report[0]);
    return acknowledged;
}

/* A normal exit keeps lazy commits too, even with connections open. */
static void exit_while_open(void) {
    pid_t child = fork();
    if (child == 0) {
        static sqlite3 *db;
        db = open_pair();
        RUN(db, "PRAGMA synchronous=OFF; UPDATE main.counter SET n = -1; BEGIN; DELETE FROM main.counter");
        exit(0);
    }
    CHECK_CHILD(child);
    sqlite3 *db = open_pair();
    GIVES(db, "-1", "SELECT n FROM main.counter");
    close_db(db);
}

int main(int argc, char **argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 24;
    unsigned seed = (unsigned)rounds;
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    sqlite3 *db = open_pair();
    RUN(db, "CREATE TABLE main.t(k, v); CREATE INDEX by_k ON t(k); CREATE TABLE main.counter AS SELECT 0 AS n;"
            "CREATE TABLE other.counter AS SELECT 0 AS n, 0 AS row_count");
    close_db(db);
    for (int round = 0; round < rounds; round++) {
        int is_durable = round % 5 != 4, acknowledged = kill_writer(round, is_durable, &seed);
        db = open_pair();
        IS_SOUND(db);
        GIVES(db, "1", "SELECT n = (SELECT n FROM main.counter) AND row_count = (SELECT count(*) FROM t) FROM other.counter");
        GIVES(db, "1", "SELECT n BETWEEN %d AND %d FROM main.counter", is_durable ? acknowledged : 0, acknowledged + 1);
        close_db(db);
    }
    exit_while_open();
    return 0;
}
