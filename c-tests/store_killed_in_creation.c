/* A process that dies at its first use of each call that makes a store leaves nothing that stops the
 * next BPL_CREATE, nor do several such deaths in a row. */
#include <signal.h>

#include "fixture.h"
#include "sandbox.h"

static const long CALLS[] = {SYS_pwrite64, SYS_fdatasync, SYS_fsync, SYS_fallocate};
enum { CALL_COUNT = sizeof CALLS / sizeof *CALLS };

static void die_creating(long call) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        CHECK(prctl(PR_SET_DUMPABLE, 0) == 0);
        judge_call(call, 0, 0, SECCOMP_RET_KILL_PROCESS);
        open_fixture(BPL_CREATE);
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 77) exit(77);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGSYS) FAIL("call %ld did not end the child", call);
}

static void create_and_remove(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "made", BPL_DURABLE);
    db = reopen(db);
    CHECK(holds(db, 2, "made"));
    close_fixture(db);
    SHELL("rm -r a b c");
}

int main(void) {
    use_blocking_calls();
    for (int at = 0; at < CALL_COUNT; at++) {
        die_creating(CALLS[at]);
        create_and_remove();
    }
    for (int at = 0; at < CALL_COUNT; at++) die_creating(CALLS[at]);
    create_and_remove();
    return 0;
}
