//! Working sets: who may allocate where, and what leaves a site.

use bedplate::ErrorKind::{Busy, Invalid, Limit};
use bedplate::pspace::{MAX_SPACES, Oid};
use bedplate::store::Durability;
use uuid::Uuid;

use crate::fixture::{Db, create, get, refusal};

#[test]
fn an_exported_oid_is_never_handed_out_again() {
    let (disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    pspace.sync().unwrap();
    let [first, second] = [b"1", b"2"].map(|bytes| create(&pspace, bytes).unwrap());
    assert_eq!(create(&Db::after_crash(&disk).pspace("p"), b"").unwrap(), first);

    let mut txn = pspace.begin(None).unwrap();
    let uncommitted = txn.allocate(1).unwrap();
    assert_eq!(refusal(pspace.export(uncommitted)), Invalid);
    assert_eq!(pspace.export(first).unwrap(), txn.space(0).unwrap().uuid);
    txn.commit(Durability::Lazy).unwrap();
    let operations = disk.operation_count();
    pspace.export(second).unwrap();
    assert_eq!(disk.operation_count(), operations);
    assert_eq!(create(&Db::after_crash(&disk).pspace("p"), b"").unwrap(), uncommitted);
}

#[test]
fn a_remote_creation_comes_with_its_mapping_and_frontier() {
    let ((_, sender), (disk, receiver)) = (Db::fresh(), Db::fresh());
    let (there, here) = (sender.pspace("p"), receiver.pspace("p"));
    let sent = [b"x"; 5].map(|bytes| create(&there, bytes).unwrap())[4];

    let mut txn = here.begin(None).unwrap();
    let table = [txn.map_space(there.export(sent).unwrap()).unwrap()];
    let oid = sent.translated(&table).unwrap();
    assert_eq!((oid, Oid(0).translated(&table).unwrap()), (Oid::new(1, 6), Oid(0)));
    assert_eq!(refusal(oid.translated(&table)), Invalid);
    assert_eq!(refusal(txn.put(oid, b"x")), Invalid);
    txn.apply_creation(oid, 1).unwrap();
    txn.apply_creation(Oid::new(1, 2), 1).unwrap();
    txn.put(oid, b"x").unwrap();
    assert_eq!(refusal(txn.allocate_in(1, 1)), Invalid);
    assert_eq!(refusal(txn.apply_creation(oid, u32::MAX)), Invalid);
    assert_eq!(refusal(txn.map_space(Uuid::nil())), Invalid);
    txn.commit(Durability::Durable).unwrap();

    let recovered = Db::after_crash(&disk);
    let here = recovered.pspace("p");
    let space = here.begin(None).unwrap().space(1).unwrap();
    assert_eq!(
        (space.uuid, space.frontier, space.is_local),
        (there.export(sent).unwrap(), 7, false)
    );
    assert_eq!(
        (get(&here, oid).unwrap(), create(&here, b"").unwrap()),
        (b"x".into(), Oid::new(0, 2))
    );
}

#[test]
fn a_copied_store_takes_a_new_site_and_allocates_apart() {
    let (disk, original) = Db::fresh();
    let there = original.pspace("p");
    let shared = create(&there, b"shared").unwrap();
    there.sync().unwrap();
    let copied_disk = disk.after_losing_unsynced();
    let copy = Db::open(&copied_disk, &crate::fixture::options());
    assert_eq!(copy.pspaces.site().unwrap(), original.pspaces.site().unwrap());

    let (later, here) = (create(&there, b"later").unwrap(), copy.pspace("p"));
    let error = here.begin(None).unwrap().apply_creation(later, 1).unwrap_err();
    assert!(error.to_string().contains("new site identity"), "{error}");
    assert_eq!(refusal(copy.pspaces.take_new_site()), Busy);
    drop(here);
    let site = copy.pspaces.take_new_site().unwrap();

    let copy = Db::after_crash(&copied_disk);
    assert!(copy.pspaces.site().unwrap() == site && site != original.pspaces.site().unwrap());
    let here = copy.pspace("p");
    assert_eq!(get(&here, shared).unwrap(), b"shared");
    assert_eq!(create(&here, b"own").unwrap(), Oid::new(1, 2));
    let mut txn = here.begin(None).unwrap();
    assert_eq!(refusal(txn.allocate_in(0, 1)), Invalid);
    txn.apply_creation(later, 1).unwrap();
}

#[test]
fn a_space_that_is_used_up_gives_way_to_a_new_one() {
    let (disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    assert_eq!(refusal(pspace.begin(None).unwrap().allocate(u32::MAX - 1)), Limit);
    let mut txn = pspace.begin(None).unwrap();
    txn.allocate(u32::MAX - 3).unwrap();
    txn.commit(Durability::Lazy).unwrap();
    assert_eq!(pspace.begin(None).unwrap().allocate(2).unwrap(), Oid::new(1, 2));
    assert_eq!(refusal(pspace.begin(None).unwrap().allocate_in(0, 2)), Limit);

    let oids = [Oid::new(0, u32::MAX - 1), Oid::new(1, 2)];
    assert_eq!(oids.map(|_| create(&pspace, b"x").unwrap()), oids);
    pspace.sync().unwrap();
    let recovered = Db::after_crash(&disk);
    assert!(oids.iter().all(|&oid| recovered.flushed("p", oid).unwrap() == b"x"));
    assert_eq!(create(&recovered.pspace("p"), b"").unwrap(), Oid::new(1, 3));
}

#[test]
fn a_working_set_has_a_bounded_number_of_spaces() {
    let (_disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    let mut txn = pspace.begin(None).unwrap();
    let mut results = (1..).map(|number| txn.map_space(Uuid::from_u128(number)));
    assert_eq!(results.find_map(Result::err).unwrap().kind(), Limit);
    assert_eq!(txn.space_count() as usize, MAX_SPACES);
    drop(txn);
    assert_eq!(pspace.begin(None).unwrap().space_count(), 1);
}
