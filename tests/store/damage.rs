//! Disks that fail or lie.

use bedplate::ErrorKind;
use bedplate::drives::Access;
use bedplate::io::{Fault, Io, SimulatedDisk};
use bedplate::store::{Durability, Seid, Store, StoreOptions};

use crate::fixture::{Simple, Value, assert_sound, options};

fn value(seid: Seid) -> Value {
    Value { len: 300, stamp: seid.into() }
}

/// Flips a bit in each copy on disk of an object, and returns how many there were.
pub fn damage(disk: &SimulatedDisk, value: Value) -> usize {
    damage_in(disk, "/drive0", value)
}

pub fn damage_in(disk: &SimulatedDisk, directory: &str, value: Value) -> usize {
    damage_bytes(disk, directory, &value.bytes())
}

fn damage_bytes(disk: &SimulatedDisk, directory: &str, wanted: &[u8]) -> usize {
    let mut copies = 0;
    for name in disk.file_names(directory) {
        let path = format!("{directory}/{name}");
        let bytes = disk.file_bytes(&path).unwrap();
        for offset in
            (0..bytes.len()).filter(|&at| bytes[at] == wanted[0] && bytes[at..].starts_with(wanted))
        {
            disk.flip_bit(&path, offset as u64 + 7, 3).unwrap();
            copies += 1;
        }
    }
    copies
}

#[test]
fn damage_to_a_commit_that_a_later_one_vouches_for_is_never_a_silent_end_of_the_log() {
    let (disk, options) = (SimulatedDisk::new(1), StoreOptions { cramped: false, ..options(1) });
    let db = Simple::open(&disk, &options);
    (1..=20).for_each(|seid| _ = db.put(seid, value(seid), Durability::Durable).unwrap());
    // The last frame of a segment is among them.
    for seid in 1..20 {
        let crashed = disk.after_losing_unsynced();
        assert_eq!(damage(&crashed, value(seid)), 1);
        let error = Store::open(Io::simulated(&crashed), options.clone()).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Corrupt);
        assert!(error.to_string().contains("/drive0"), "{error}");
    }
}

#[test]
fn a_damaged_object_is_corrupt_and_stays_so_when_its_neighbours_are_cleaned() {
    let (disk, options) = (SimulatedDisk::new(3), options(1));
    let db = Simple::open(&disk, &options);
    (1..=400).for_each(|seid| _ = db.put(seid, value(seid), Durability::Lazy).unwrap());
    db.close();
    assert_eq!(damage(&disk, value(100)), 1);

    let db = Simple::open(&disk, &options);
    let mut txn = db.begin();
    (1..400).step_by(2).for_each(|seid| txn.delete(db.space, seid).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    db.store.compact().unwrap();
    assert!(db.store.stats().cleaned_segments > 0);
    let error = db.view().get(db.space, 100).unwrap_err();
    assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains("/drive0"), "{error}");
    assert!((2..=400).step_by(2).all(|seid| seid == 100 || db.holds(seid, Some(value(seid)))));
    let report = db.store.check(|_| ()).unwrap();
    assert_eq!((report.damaged, report.damage[0].object), (1, Some((db.space, 100))));
    db.put(100, value(100), Durability::Lazy).unwrap();
    assert_sound(&db.store);
}

#[test]
fn a_failed_sync_leaves_its_commit_in_doubt_and_stops_writes_but_not_reads() {
    let (disk, options) = (SimulatedDisk::new(4), options(1));
    let db = Simple::open(&disk, &options);
    db.put(1, value(1), Durability::Durable).unwrap();
    disk.inject(Fault::SyncFailure, 0);
    assert_eq!(db.put(2, value(2), Durability::Durable).unwrap_err().kind(), ErrorKind::InDoubt);
    assert_eq!(db.put(3, value(3), Durability::Lazy).unwrap_err().kind(), ErrorKind::Failed);
    assert_eq!(db.store.sync().unwrap_err().kind(), ErrorKind::Failed);
    assert!(db.holds(1, Some(value(1))));
    drop(db);
    let db = Simple::open(&disk, &options);
    assert!(db.holds(1, Some(value(1))) && db.holds(3, None));
    db.put(3, value(3), Durability::Durable).unwrap();
}

#[test]
fn a_sync_that_fails_while_the_store_grows_stops_lazy_commits_too() {
    for skipped in 0..40 {
        let disk = SimulatedDisk::new(skipped);
        let db = Simple::open(&disk, &options(2));
        disk.inject(Fault::SyncFailure, skipped);
        for seid in (1..).take_while(|_| disk.planned_faults() > 0) {
            let put = db.put(seid, Value { len: 8000, stamp: 0 }, Durability::Lazy);
            // Only a commit that has been applied can be in doubt.
            assert!(!put.is_err_and(|error| error.kind() == ErrorKind::InDoubt));
        }
        assert!(db.store.stats().has_failed, "after {skipped} syncs");
        assert_eq!(db.put(1, value(1), Durability::Lazy).unwrap_err().kind(), ErrorKind::Failed);
    }
}

#[test]
fn undoing_a_transaction_that_a_crash_cut_short_spares_a_later_space() {
    let (disk, options) = (SimulatedDisk::new(6), options(1));
    let db = Simple::open(&disk, &options);
    drop(db.store.partition(b"other", true).unwrap());
    let mut unfinished = db.begin();
    let lost = unfinished.open_space(b"lost", true).unwrap();
    unfinished.put(lost, 1, &value(0).bytes()).unwrap();
    (1..50).for_each(|seid| unfinished.put(db.space, seid, &value(0).bytes()).unwrap());
    db.store.sync().unwrap();

    let disk = disk.after_losing_unsynced();
    let db = Simple::open(&disk, &options);
    let mut txn = db.store.partition(b"other", false).unwrap().begin(None).unwrap();
    let space = txn.open_space(b"new", true).unwrap();
    assert_ne!(space, lost);
    txn.put(space, 1, b"kept").unwrap();
    txn.commit(Durability::Durable).unwrap();
    let db = Simple::open(&disk.after_losing_unsynced(), &options);
    let mut view = db.store.partition(b"other", false).unwrap().view().unwrap();
    assert_eq!(view.get(space, 1).unwrap(), Some(&b"kept"[..]));
}

#[test]
fn a_read_only_open_after_a_crash_writes_nothing() {
    let (disk, options) = (SimulatedDisk::new(5), options(2));
    let db = Simple::open(&disk, &options);
    db.put(1, value(1), Durability::Durable).unwrap();
    let mut unfinished = db.begin();
    (1..200).for_each(|seid| unfinished.put(db.space, seid, &value(0).bytes()).unwrap());
    db.store.sync().unwrap();

    let disk = disk.snapshot();
    disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
    let reader = Simple::open(&disk, &StoreOptions { access: Access::ReadOnly, ..options });
    assert!(reader.holds(1, Some(value(1))) && reader.holds(2, None));
    assert_sound(&reader.store);
    reader.close();
}

#[test]
fn a_space_whose_name_is_lost_is_found_despite_a_drop_that_never_committed() {
    let (disk, name) = (SimulatedDisk::new(30), b"a name that is on a damaged page");
    let db = Simple::open(&disk, &options(1));
    let mut txn = db.begin();
    let space = txn.open_space(name, true).unwrap();
    txn.commit(Durability::Durable).unwrap();
    db.store.checkpoint().unwrap();
    // Now, since the drop logs the name again. It finds the old node in the cache.
    assert!(damage_bytes(&disk, "/drive0", name) > 0);
    let mut txn = db.begin();
    txn.drop_space(space).unwrap();
    (1..=30).for_each(|seid| txn.put(db.space, seid, b"spills").unwrap());
    db.store.sync().unwrap();

    let crashed = disk.after_losing_unsynced();
    let options = StoreOptions { access: Access::ReadOnly, forgives_damage: true, ..options(1) };
    let store = Store::open(Io::simulated(&crashed), options).unwrap();
    let found = store.snapshot().unwrap().partitions[1].spaces().unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.space)), [db.space, space]);
}
