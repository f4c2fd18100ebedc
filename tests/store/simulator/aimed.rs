//! Moments on the simulated disk that a seed would meet too seldom, or with one thread never.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bedplate::drives::{Access, DriveOptions, Drives, Tier};
use bedplate::files::{FileOptions, Files, FilesOptions};
use bedplate::io::{Fault, Io, OpenMode, OperationKind, SimulatedDisk};
use bedplate::pool::Pool;
use bedplate::store::{Durability, Seid, StoreOptions};
use bedplate::sut::{Request, Sut, SutOptions};

use crate::fixture::{Simple, Value, options};

const VALUE: Value = Value { len: 300, stamp: 1 };

/// The disk in the middle of each operation of these kinds that `work` does.
fn moments(
    disk: &SimulatedDisk,
    kinds: &'static [OperationKind],
    work: impl FnOnce(),
) -> Vec<SimulatedDisk> {
    let moments = Arc::new(Mutex::new(Vec::new()));
    let seen = moments.clone();
    disk.observe(move |it, disk| {
        seen.lock().unwrap().extend(kinds.contains(&it.kind).then(|| disk.clone()))
    });
    work();
    disk.stop_observing();
    let moments = std::mem::take(&mut *moments.lock().unwrap());
    assert!(!moments.is_empty());
    moments
}

/// A bare table, on three hot drives and two cold ones.
fn open_table(disk: &SimulatedDisk) -> Sut {
    let (hot, cold) = (options(3).dirs, vec!["/cold0".into(), "/cold1".into()]);
    let drives = DriveOptions { hot, cold, access: Access::Create, ..DriveOptions::default() };
    let drives = Drives::open(Io::simulated(disk), &drives).unwrap();
    let options = SutOptions { segment_bytes: 16 << 10, ..SutOptions::default() };
    Sut::open(drives, Pool::for_io(0).unwrap(), options).unwrap().0
}

fn new_table() -> (SimulatedDisk, Sut) {
    let disk = SimulatedDisk::new(1);
    let sut = open_table(&disk);
    sut.checkpoint(b"first").unwrap();
    (disk, sut)
}

#[test]
fn a_kill_in_a_checkpoint_and_a_power_loss_in_the_next_open_never_take_both_copies() {
    let ((disk, sut), kinds) = (new_table(), &[OperationKind::DurableWrite]);
    for killed in moments(&disk, kinds, || sut.checkpoint(b"second").unwrap()) {
        let opening = moments(&killed, kinds, || drop(open_table(&killed)));
        opening.iter().for_each(|moment| drop(open_table(&moment.after_losing_unsynced())));
        (0..16).for_each(|seed| drop(open_table(&opening[0].after_tearing_unsynced(seed))));
    }
}

#[test]
fn an_open_makes_the_names_of_a_copy_stable() {
    let ((original, _sut), disk) = (new_table(), SimulatedDisk::new(2));
    for path in options(3).dirs.into_iter().chain(["/cold0".into(), "/cold1".into()]) {
        disk.add_directory(&path);
        let directory = Io::simulated(&disk).open_directory(&path).unwrap();
        for name in original.file_names(&path) {
            let bytes = original.file_bytes(path.join(&name)).unwrap();
            let mut aligned = Pool::for_io(0).unwrap().get(bytes.len()).unwrap();
            aligned.copy_from_slice(&bytes);
            directory.open(&name, OpenMode::CreateNew).unwrap().write_at(0, &aligned).unwrap();
        }
    }
    let id = open_table(&disk).drives().store_id();
    assert_eq!(open_table(&disk.after_losing_unsynced()).drives().store_id(), id);
}

#[test]
fn a_crash_in_a_tiers_first_growth_leaves_no_drive_without_its_file() {
    let (disk, sut) = new_table();
    for moment in moments(&disk, &[OperationKind::Sync], || sut.ensure_free(Tier::Cold, 4).unwrap())
    {
        for crashed in (0..16).map(|seed| moment.after_power_loss(seed)) {
            open_table(&crashed).checkpoint(b"second").unwrap();
            open_table(&crashed);
        }
    }
}

#[test]
fn a_segment_is_not_free_while_one_copy_of_the_root_needs_it() {
    let (disk, sut) = new_table();
    let request = Request { tier: Tier::Hot, stream: 0, keep_free: 0, prefer_written: false };
    let segment = sut.allocate(request).unwrap().segment;
    sut.adjust(&[(segment, 1)]).unwrap();
    sut.release(segment);
    sut.checkpoint(b"it is in use").unwrap();
    sut.adjust(&[(segment, -1)]).unwrap();
    disk.inject(Fault::NoSpace, 1);
    sut.checkpoint(b"only one copy says that it is not").unwrap();
    assert_eq!((disk.planned_faults(), sut.stats(Tier::Hot).used_segments), (0, 1));
    sut.checkpoint(b"both do").unwrap();
    assert_eq!(sut.stats(Tier::Hot).used_segments, 0);
}

#[test]
fn a_sync_covers_frames_that_were_written_after_one_that_found_no_space() {
    let (disk, options) = (SimulatedDisk::new(1), options(1));
    let db = Simple::open(&disk, &options);
    while db.store.maintain(Duration::ZERO).unwrap() {}
    db.put(1, VALUE, Durability::Lazy).unwrap();
    disk.inject(Fault::NoSpace, 0);
    assert!(db.store.sync().is_err());
    db.store.maintain(Duration::ZERO).unwrap();
    db.store.sync().unwrap();
    assert!(Simple::open(&disk.after_losing_unsynced(), &options).holds(1, Some(VALUE)));
}

#[test]
fn a_close_whose_checkpoint_finds_no_space_has_synced() {
    let (disk, options) = (SimulatedDisk::new(1), options(1));
    let db = Simple::open(&disk, &options);
    db.put(1, VALUE, Durability::Lazy).unwrap();
    (1..20).for_each(|skipped| disk.inject(Fault::NoSpace, skipped));
    db.close();
    assert!(Simple::open(&disk.after_losing_unsynced(), &options).holds(1, Some(VALUE)));
}

#[test]
fn a_torn_frame_that_is_written_again_does_not_bring_back_the_one_after_it() {
    let (disk, options) = (SimulatedDisk::new(2), StoreOptions { cramped: false, ..options(1) });
    // Two frames are written with no sync between them. Only the second holds `last`.
    let write = |db: &Simple, last: Seid| {
        db.put(1, VALUE, Durability::Lazy).unwrap();
        let filler = Value { len: 8000, stamp: 0 };
        (10..15).for_each(|seid| _ = db.put(seid, filler, Durability::Lazy).unwrap());
        db.put(last, Value { len: 9, stamp: 0 }, Durability::Durable).unwrap();
    };
    write(&Simple::open(&disk, &options), 2);
    let disk = disk.after_losing_unsynced();
    assert_eq!(crate::damage::damage(&disk, VALUE), 1);

    // The very same first frame is written again, so only the nonce tells the second from its heir.
    let (db, mut rewritten) = (Simple::open(&disk, &options), 0);
    for moment in moments(&disk, &[OperationKind::Write], || write(&db, 3)) {
        let db = Simple::open(&moment, &options);
        assert!(db.holds(2, None));
        rewritten += usize::from(db.holds(1, Some(VALUE)) && db.holds(3, None));
    }
    assert!(rewritten > 0);
}

#[test]
fn a_piece_that_is_cleaned_away_during_its_read_is_looked_up_again() {
    let value = |seid: Seid| Value { len: 3000, stamp: seid.into() };
    let (disk, options) = (SimulatedDisk::new(1), options(1));
    let db = Simple::open(&disk, &options);
    (1..=60).for_each(|seid| _ = db.put(seid, value(seid), Durability::Lazy).unwrap());
    db.close();

    let db = Arc::new(Simple::open(&disk, &options));
    // The deletes bring the index into memory, so the next reads are of these, from three segments.
    let seids = [1, 20, 40];
    let (other, has_moved) = (db.clone(), Arc::new(AtomicBool::new(false)));
    let moved = has_moved.clone();
    let mut txn = db.begin();
    (1..=60)
        .filter(|seid| !seids.contains(seid))
        .for_each(|it| txn.delete(db.space, it).map(drop).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    disk.observe(move |operation, _| {
        if operation.kind == OperationKind::Read && !moved.swap(true, Ordering::Relaxed) {
            other.store.compact().unwrap();
            (100..200).for_each(|seid| _ = other.put(seid, value(seid), Durability::Lazy).unwrap());
        }
    });
    let mut found = 0;
    let read = db.view().pin_many(db.space, &seids, |position, bytes| {
        found += usize::from(bytes == Some(&value(seids[position]).bytes()));
    });
    disk.stop_observing();
    read.unwrap();
    assert!(found == seids.len() && has_moved.load(Ordering::Relaxed));
}

/// Otherwise a crash could bring it back after the log had taken its room.
#[test]
fn under_a_capacity_a_deleted_file_is_gone_for_good_before_its_room_is_free() {
    let (disk, options) =
        (SimulatedDisk::new(1), StoreOptions { capacity_bytes: Some(4 << 20), ..options(1) });
    let (store, files) =
        Files::open(Io::simulated(&disk), options, FilesOptions::default()).unwrap();
    let partition = store.partition(b"main", true).unwrap();
    let mut writer = files.create(&partition, b"key", FileOptions::default()).unwrap();
    writer.append(&[1; 100_000]).unwrap();
    files.publish_now(writer).unwrap();
    files.tidy().unwrap();
    let names = disk.file_names("/drive0");
    let mut txn = partition.begin(None).unwrap();
    files.delete(&mut txn, b"key").unwrap();
    txn.commit(Durability::Durable).unwrap();
    files.tidy().unwrap();
    assert_eq!(disk.after_losing_unsynced().file_names("/drive0").len(), names.len() - 1);
}
