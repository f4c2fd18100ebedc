//! Copies of a sound store.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bedplate::ErrorKind;
use bedplate::drives::Access;
use bedplate::inspect::backup;
use bedplate::io::SimulatedDisk;
use bedplate::pspace::{Oid, PSpaceOptions, PSpaces};
use bedplate::store::{Durability, Placement, Txn};

use crate::sample::{Db, OnProgress, pattern, simulated, sound_contents};

#[test]
fn a_copy_on_other_drives_keeps_every_id_and_goes_on_from_them() {
    let disk = SimulatedDisk::new(1);
    let db = Db::sample(&simulated(&disk, "a", 2));
    db.put_object(b"main", b"rows", 402, &pattern(402, 2_500_000));
    let main = db.store.partition(b"main", false).unwrap();
    let mut txn = main.begin(None).unwrap();
    let last = txn.open_space(b"last", true).unwrap();
    txn.drop_space(last).unwrap();
    txn.commit(Durability::Lazy).unwrap();
    // This commit is still only in memory.
    let pspaces = PSpaces::new(&db.store);
    let pspace = pspaces.open(&main, b"transient", false, PSpaceOptions::default()).unwrap();
    let mut txn = pspace.begin(None).unwrap();
    let oid = txn.allocate(1).unwrap();
    txn.put(oid, b"unflushed").unwrap();
    txn.commit(Durability::Lazy).unwrap();

    for (name, drives, segment_bytes) in [("b", 1, 1 << 20), ("c", 5, 32 << 10)] {
        let mut target = simulated(&disk, name, drives);
        target.store.segment_bytes = segment_bytes;
        let totals = backup(&db.store, &db.files, &target, &mut ()).unwrap();
        assert_eq!((totals.objects, totals.files), (306, 3));
        let target = simulated(&disk.after_losing_unsynced(), name, drives);
        assert!(sound_contents(&target) == db.contents());

        let copy = Db::open(&target, Access::ReadWrite);
        let (main, theirs) =
            (copy.store.partition(b"main", false).unwrap(), PSpaces::new(&copy.store));
        assert_eq!(theirs.site().unwrap(), pspaces.site().unwrap());
        let pspace = theirs.open(&main, b"transient", false, PSpaceOptions::default()).unwrap();
        let mut txn = pspace.begin(None).unwrap();
        assert_eq!(txn.get(oid).unwrap(), Some(&b"unflushed"[..]));
        assert_eq!(txn.allocate(1).unwrap(), Oid(oid.0 + 1));
        assert!(main.begin(None).unwrap().open_space(b"new", true).unwrap().id() > last.id());
        let mut view = copy.store.partition(b"other", false).unwrap().view().unwrap();
        let [one, other] = [&b"striped"[..], b"linked"].map(|key| copy.files.stat(&mut view, key));
        assert_eq!(one.unwrap().generation, other.unwrap().generation);
    }
}

#[test]
fn nothing_done_during_a_backup_reaches_the_copy() {
    let disk = SimulatedDisk::new(2);
    let mut source = simulated(&disk, "a", 1);
    source.store.cramped = true;
    let (db, target) = (Db::sample(&source), simulated(&disk, "b", 2));
    let (before, mut has_run) = (db.contents(), false);
    // It has logged some parts when the backup begins.
    let mut open = db.store.partition(b"main", false).unwrap().begin(None).unwrap();
    let rows = open.open_space(b"rows", false).unwrap();
    (1..300).for_each(|seid| open.put(rows, seid, &pattern(0, 300)).unwrap());
    let mut open = Some(open);
    let mut meddle = OnProgress(|_| {
        if let Some(mut txn) = open.take() {
            txn.drop_space(rows).unwrap();
            txn.commit(Durability::Durable).unwrap();
            db.put_file(b"main", b"small", b"changed");
            db.put_object(b"new", b"new", 1, b"new");
            db.store.drop_partition(b"other", |_, txn| db.files.prepare_drop(txn)).unwrap();
            db.files.tidy().and(db.store.compact()).unwrap();
            has_run = true;
        }
        true
    });
    backup(&db.store, &db.files, &target, &mut meddle).unwrap();
    assert!(has_run && sound_contents(&target) == before);
}

#[test]
fn a_commit_of_many_partitions_is_whole_in_every_copy() {
    let disk = SimulatedDisk::new(3);
    let db = Db::open(&simulated(&disk, "a", 1), Access::Create);
    let names = Vec::from_iter((b'a'..b'i').map(|letter| [letter]));
    names.iter().for_each(|name| db.put_object(name, b"count", 1, &0_u32.to_le_bytes()));
    let is_over = AtomicBool::new(false);
    let copies: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            for count in (1..20_000_u32).take_while(|_| !is_over.load(Relaxed)) {
                let write = |name: &[u8; 1]| {
                    let mut txn = db.store.partition(name, false).unwrap().begin(None).unwrap();
                    let space = txn.open_space(b"count", false).unwrap();
                    txn.put(space, 1, &count.to_le_bytes()).map(|()| txn).unwrap()
                };
                Txn::commit_together(names.iter().map(write).collect(), Durability::Lazy).unwrap();
            }
        });
        let copy = |round| {
            let target = simulated(&disk, &format!("copy{round}-"), 1);
            backup(&db.store, &db.files, &target, &mut ()).map(|_| target)
        };
        let copies = (0..20).map(copy).collect();
        is_over.store(true, Relaxed);
        copies
    });
    for copy in copies {
        let mut contents = sound_contents(&copy.unwrap());
        contents.retain(|place, _| place.starts_with("object"));
        let counts = Vec::from_iter(contents.values());
        assert_eq!(counts, [counts[0]; 8]);
    }
}

#[test]
fn a_backup_neither_caches_nor_promotes() {
    let disk = SimulatedDisk::new(4);
    let mut source = simulated(&disk, "a", 1);
    (source.store.cold_dirs, source.store.capacity_bytes) = (vec!["/cold".into()], Some(8 << 20));
    let db = Db::sample(&source);
    (1000..1200).for_each(|seid| db.put_object(b"main", b"rows", seid, &pattern(seid, 5000)));
    let main = db.store.partition(b"main", false).unwrap();
    let rows = main.view().unwrap().find_space(b"rows").unwrap().unwrap();
    main.place(rows, 1..2000, Placement::Cold).unwrap();
    drop(main);
    db.close();

    let db = Db::open(&source, Access::ReadWrite);
    for name in ["b", "c", "d"] {
        backup(&db.store, &db.files, &simulated(&disk, name, 1), &mut ()).unwrap();
        db.store.maintain(std::time::Duration::from_secs(1)).unwrap();
    }
    let counters = db.store.tier_stats().counters;
    // Each backup read them all from the cold tier, so none was cached.
    assert!(counters.cold_reads >= 3 * 500);
    assert_eq!(counters.promoted_bytes, 0);
    assert!(sound_contents(&simulated(&disk, "d", 1)) == db.contents());
}

#[test]
fn a_copy_that_was_cut_short_is_never_taken_for_a_whole_one() {
    let (disk, target_disk) = (SimulatedDisk::new(5), SimulatedDisk::new(6));
    let db = Db::sample(&simulated(&disk, "a", 1));
    let (whole, target) = (db.contents(), simulated(&disk, "b", 1));
    let stopped = backup(&db.store, &db.files, &target, &mut OnProgress(|_| false));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(target.open(Access::Create).err().unwrap().to_string().contains("never finished"));

    backup(&db.store, &db.files, &simulated(&target_disk, "b", 2), &mut ()).unwrap();
    for operation in 0..target_disk.operation_count() {
        let disk = SimulatedDisk::new(6);
        disk.lose_power_at(operation);
        let mut has_begun = false;
        let mut observer = OnProgress(|_| {
            has_begun = true;
            true
        });
        let outcome = backup(&db.store, &db.files, &simulated(&disk, "b", 2), &mut observer);
        match simulated(&disk.after_power_loss(operation), "b", 2).open(Access::ReadOnly) {
            Ok((store, files)) => {
                let found = Db { files, store }.contents();
                // Until its first commit, the target is a new store like any other.
                let is_new = found.is_empty() && outcome.is_err() && !has_begun;
                assert!(found == whole || is_new, "at operation {operation}: {:?}", found.keys());
            }
            Err(_) => assert!(outcome.is_err()),
        }
    }
}

#[test]
fn a_store_that_is_there_is_not_touched() {
    let disk = SimulatedDisk::new(7);
    let (source, target) = (simulated(&disk, "a", 1), simulated(&disk, "b", 1));
    let db = Db::sample(&source);
    Db::open(&target, Access::Create).close();
    let identity = disk.file_bytes("/b0/bedplate.drive").unwrap();
    let refusal = |target| backup(&db.store, &db.files, target, &mut ()).unwrap_err().kind();
    assert_eq!([refusal(&target), refusal(&source)], [ErrorKind::Exists, ErrorKind::Busy]);
    assert!(identity == disk.file_bytes("/b0/bedplate.drive").unwrap());
}
