/* A copied store takes a new site identity, and then allocates in a Space of its own. */
#include "fixture.h"

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    bpl_pspace *pspace = open_pspace(db, BPL_CREATE);
    bpl_uuid old_site, new_site, site;
    commit_transient(pspace, BPL_ROOT, "kept");
    CHECK_OK(bpl_store_site(db.store, &old_site));
    CHECK_ERROR(bpl_store_take_new_site(db.store, NULL), BPL_BUSY, "transient");
    CHECK_OK(bpl_pspace_close(pspace));
    CHECK_OK(bpl_store_take_new_site(db.store, &new_site));

    db = reopen(db);
    CHECK_OK(bpl_store_site(db.store, &site));
    CHECK(memcmp(&site, &new_site, sizeof site) == 0 && memcmp(&site, &old_site, sizeof site) != 0);
    pspace = open_pspace(db, 0);
    CHECK(pspace_holds(pspace, BPL_ROOT, "kept"));

    bpl_oid oid;
    bpl_space_info space;
    bpl_ptxn *txn = begin_transient(pspace);
    CHECK_ERROR(bpl_ptxn_allocate_in(txn, 0, 1, &oid), BPL_INVALID, "another site");
    CHECK_OK(bpl_ptxn_allocate(txn, 3, &oid));
    CHECK_EQ(oid, (bpl_oid)1 << 32 | 2);
    CHECK_OK(bpl_ptxn_space(txn, 1, &space));
    CHECK(space.is_local && space.next_seid == 5 && bpl_ptxn_space_count(txn) == 2);
    CHECK_STATUS(bpl_ptxn_commit(txn, BPL_CREATE), BPL_INVALID);
    CHECK_STATUS(bpl_pspace_export(pspace, oid, NULL), BPL_INVALID);
    CHECK_OK(bpl_pspace_close(pspace));
    close_fixture(db);
    return 0;
}
