//! Files under a capacity, on a full disk, and under the memory ceiling.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use super::{KIB, Rig, Setup, generation_in, kind, pattern, whole};
use crate::ErrorKind;
use crate::drives::Tier;
use crate::io::{Fault, OperationKind};
use crate::store::Durability::Lazy;

const ROOM_BYTES: u64 = 6 << 20;

/// Publishes until the store is full, and returns how many files it took.
fn fill(rig: &Rig, prefix: &str) -> usize {
    let bytes = pattern(1, 150 * KIB);
    let mut outcomes = (0..).map(|number| kind(rig.publish(&format!("{prefix}{number}"), &bytes)));
    let count = outcomes.by_ref().take_while(Option::is_none).count();
    assert_eq!(outcomes.next(), Some(Some(ErrorKind::NoSpace)));
    assert!(rig.disk.total_allocated_bytes() <= ROOM_BYTES);
    count
}

#[test]
fn deleting_makes_room_at_once_in_a_full_store_and_on_a_full_disk() {
    for has_capacity in [true, false] {
        let mut setup = Setup::new(3);
        setup.store.capacity_bytes = has_capacity.then_some(ROOM_BYTES);
        let rig = setup.create();
        rig.disk.set_size_limit((!has_capacity).then_some(ROOM_BYTES));
        let count = fill(&rig, "old");
        assert!(count >= 20, "{count}");
        let rig = rig.reopen();
        assert!(fill(&rig, "more") <= 1);
        (0..10).for_each(|number| _ = rig.delete(&format!("old{number}"), Lazy).unwrap());
        rig.store.sync().unwrap();
        for rig in [rig.after_power_loss(1), rig] {
            assert!(fill(&rig, "new") >= 9);
            rig.assert_tidy();
        }
    }
}

#[test]
fn what_an_unfinished_writer_left_at_a_crash_makes_way_for_new_files() {
    for has_capacity in [true, false] {
        let mut setup = Setup::new(3);
        setup.store.capacity_bytes = has_capacity.then_some(ROOM_BYTES);
        let rig = setup.create();
        let _unfinished = rig.write("long", &pattern(1, 2500 * KIB)).unwrap();
        assert_eq!(rig.generations_on_disk().len(), 1);
        let rig = setup.open(&rig.disk.snapshot());
        rig.disk.set_size_limit((!has_capacity).then_some(ROOM_BYTES));
        let count = fill(&rig, "new");
        assert_eq!(rig.generations_on_disk().len(), count);
    }
}

#[test]
fn a_discarded_file_that_cannot_be_removed_keeps_its_room() {
    let rig = Setup::new(1).create();
    let mut writer = rig.write("file", &pattern(1, 100 * KIB)).unwrap();
    writer.finish().unwrap();
    rig.disk.inject(Fault::AnyError, 0);
    drop(writer);
    assert_eq!(rig.generations_on_disk().len(), 1);
    assert_eq!(rig.files.footprint_bytes(Tier::Hot), 100 * KIB as u64);
    rig.reopen().assert_tidy();
}

#[test]
fn objects_get_the_room_of_deleted_files() {
    let mut setup = Setup::new(2);
    setup.store.capacity_bytes = Some(ROOM_BYTES);
    let rig = setup.create();
    (0..fill(&rig, "")).for_each(|number| _ = rig.delete(&number.to_string(), Lazy).unwrap());
    let mut txn = rig.begin();
    let space = txn.create_space(false).unwrap();
    txn.put(space, 1, &pattern(1, 1500 * KIB)).unwrap();
    txn.commit(Lazy).unwrap();
}

#[test]
fn a_wild_size_hint_takes_little_room_and_gives_it_back() {
    let mut setup = Setup::new(2);
    setup.store.capacity_bytes = Some(ROOM_BYTES);
    let rig = setup.create();
    let options = crate::files::FileOptions { expected_bytes: u64::MAX, ..Default::default() };
    let mut writer = rig.files.create(&rig.partition, b"file", options).unwrap();
    writer.append(&pattern(1, 100 * KIB)).unwrap();
    assert!(rig.files.footprint_bytes(Tier::Hot) < ROOM_BYTES / 10);
    rig.files.publish_now(writer).unwrap();
    rig.assert_tidy();
}

#[test]
fn large_files_are_written_and_read_with_almost_no_memory_to_spare() {
    let mut setup = Setup::new(2);
    setup.store.cramped = false;
    let (rig, bytes) = (setup.create(), pattern(1, 2000 * KIB + 1));
    let mut hog = rig.store.services().charge();
    while hog.resize(hog.bytes() + 4096).is_ok() {}
    hog.insist(hog.bytes() - 40 * KIB);
    rig.publish("file", &bytes).unwrap();
    assert!(whole(&rig.open("file").unwrap()).unwrap() == bytes);
}

/// A store with a capacity, in which 20 files have just been deleted for good.
fn with_deleted_files(flush_interval: Duration) -> Rig {
    let mut setup = Setup::new(2);
    (setup.store.capacity_bytes, setup.store.flush_interval) = (Some(ROOM_BYTES), flush_interval);
    let rig = setup.create();
    (0..20).for_each(|number| _ = rig.publish(&number.to_string(), &pattern(1, 20 * KIB)).unwrap());
    (0..20).for_each(|number| _ = rig.delete(&number.to_string(), Lazy).unwrap());
    rig.store.sync().unwrap();
    rig
}

#[test]
fn files_that_are_removed_together_share_one_sync_of_each_directory() {
    let (rig, syncs) =
        (with_deleted_files(Duration::from_secs(3600)), Arc::new(AtomicUsize::new(0)));
    let counted = syncs.clone();
    rig.disk.observe(move |operation, _| {
        counted.fetch_add(usize::from(operation.kind == OperationKind::SyncDirectory), Relaxed);
    });
    rig.store.maintain(Duration::ZERO).unwrap();
    assert_eq!((rig.files.footprint_bytes(Tier::Hot), syncs.load(Relaxed)), (0, 2));
    assert!(
        rig.disk
            .after_losing_unsynced()
            .file_names("/hot0")
            .iter()
            .all(|it| generation_in(it).is_none())
    );
}

#[test]
fn removal_stops_short_for_a_sync_that_is_due() {
    // With so short an interval, one always is.
    let rig = with_deleted_files(Duration::from_nanos(1));
    assert!(rig.store.maintain(Duration::ZERO).unwrap());
    assert_eq!(rig.generations_on_disk().len(), 19);
    rig.assert_tidy();
}

#[test]
fn recovery_takes_none_of_the_room_that_files_have() {
    let mut setup = Setup::new(2);
    setup.store.capacity_bytes = Some(ROOM_BYTES);
    let rig = setup.create();
    (0..20)
        .for_each(|number| _ = rig.publish(&number.to_string(), &pattern(1, 150 * KIB)).unwrap());
    let mut txn = rig.begin();
    let space = txn.create_space(false).unwrap();
    txn.allocate(space, 1 << 20).unwrap();
    (1..2000).for_each(|leaf| txn.put(space, leaf << 8, b"unfinished").unwrap());
    rig.store.sync().unwrap();

    // With the capacity lowered to what is there, the undo's checkpoints have no new room to take.
    let crashed = rig.disk.after_losing_unsynced();
    let before = crashed.total_allocated_bytes();
    setup.store.capacity_bytes = Some(before);
    let most = Arc::new(AtomicU64::new(0));
    let seen = most.clone();
    crashed.observe(move |_, disk| _ = seen.fetch_max(disk.total_allocated_bytes(), Relaxed));
    setup.open(&crashed);
    assert!(most.load(Relaxed) <= before, "{most:?} of {before}");
}
