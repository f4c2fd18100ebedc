/* After kill -9 the store opens, with every acknowledged commit and no half of one. */
#include <signal.h>

#include "fixture.h"

/* Commits the same number to two objects, and reports it once it is durable. */
static void count_up(int report) {
    fixture db = open_fixture(0);
    for (uint32_t number = 1;; number++) {
        bpl_txn *txn = begin(db);
        CHECK_OK(bpl_txn_put(txn, db.space, 2, &number, sizeof number));
        CHECK_OK(bpl_txn_put(txn, db.space, 3, &number, sizeof number));
        CHECK_OK(bpl_txn_commit(txn, number % 3 ? BPL_LAZY : BPL_DURABLE, NULL));
        if (number % 3 == 0) CHECK(write(report, &number, sizeof number) == sizeof number);
    }
}

static uint32_t number_at(bpl_view *view, bpl_space space, bpl_seid seid) {
    bpl_slice bytes;
    CHECK_OK(bpl_view_get(view, space, seid, &bytes));
    CHECK_EQ(bytes.len, sizeof(uint32_t));
    return *(const uint32_t *)bytes.data;
}

int main(void) {
    close_fixture(open_fixture(BPL_CREATE));
    for (uint32_t kill_at = 3; kill_at < 500; kill_at *= 5) {
        int reports[2];
        uint32_t acknowledged = 0;
        CHECK(pipe(reports) == 0);
        pid_t child = fork();
        CHECK(child >= 0);
        if (child == 0) count_up(reports[1]);
        close(reports[1]);
        while (read(reports[0], &acknowledged, sizeof acknowledged) > 0)
            if (acknowledged == kill_at) kill(child, SIGKILL);
        CHECK(acknowledged >= kill_at && waitpid(child, NULL, 0) == child);
        close(reports[0]);

        fixture db = open_fixture(0);
        bpl_view *view = snapshot(db);
        CHECK(number_at(view, db.space, 2) >= acknowledged);
        CHECK_EQ(number_at(view, db.space, 3), number_at(view, db.space, 2));
        bpl_view_close(view);
        close_fixture(db);
    }
    return 0;
}
