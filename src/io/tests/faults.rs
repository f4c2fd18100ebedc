//! The simulated disk fails as it says it does, and the layer above it answers rightly.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::*;

/// A disk whose `/a/f` durably holds `noise(1, blocks)`.
fn disk_with_file(blocks: usize) -> (SimulatedDisk, Rig, File) {
    let disk = SimulatedDisk::new(1);
    let rig = Rig::simulated(&disk);
    let file = rig.file("f", 1, blocks);
    (disk, rig, file)
}

#[test]
fn power_loss_loses_tears_and_reorders_only_what_is_unsynced() {
    let (disk, _rig, file) = disk_with_file(4);
    let (old, new) = (noise(1, 4), noise(2, 4));
    file.write_at(0, block_of(&new, 0)).unwrap();
    file.write_at(BLOCK, block_of(&new, 1)).unwrap();
    file.write_durable_at(2 * BLOCK, block_of(&new, 2)).unwrap();
    let mut outcomes = BTreeSet::new();
    for seed in 0..200 {
        let found = disk.after_power_loss(seed).file_bytes("/a/f").unwrap();
        assert!(found == disk.after_power_loss(seed).file_bytes("/a/f").unwrap());
        let is_new = |sector: usize| {
            let range = sector * SECTOR_BYTES..(sector + 1) * SECTOR_BYTES;
            let found = &found[range.clone()];
            assert!(*found == old[range.clone()] || *found == new[range.clone()]);
            *found == new[range]
        };
        let new_sectors =
            [0, 8, 16, 24].map(|first| (first..first + 8).filter(|&it| is_new(it)).count());
        assert_eq!(new_sectors[2..], [8, 0]);
        outcomes.insert((new_sectors[0], new_sectors[1]));
    }
    assert!([(0, 0), (8, 0), (0, 8), (8, 8)].iter().all(|outcome| outcomes.contains(outcome)));
    assert!(outcomes.iter().any(|(first, _)| (1..8).contains(first)));
}

#[test]
fn power_loss_takes_unsynced_names_and_sizes_from_each_drive_by_itself() {
    let (disk, rig, file) = disk_with_file(1);
    file.write_at(BLOCK, &noise(2, 1)).unwrap();
    rig.drives.iter().for_each(|it| it.open("g", OpenMode::CreateNew).unwrap().sync().unwrap());
    let outcome = |seed| {
        let found = disk.after_power_loss(seed);
        let has = |path| found.file_bytes(path).is_ok();
        (has("/a/g"), has("/b/g"), found.file_bytes("/a/f").unwrap().len())
    };
    assert_eq!((0..300).map(outcome).collect::<BTreeSet<_>>().len(), 8);

    rig.drives[0].unlink("f").unwrap();
    assert_eq!(disk.after_losing_unsynced().file_names("/a"), ["f"]);
    rig.drives[0].sync().unwrap();
    assert_eq!(disk.after_losing_unsynced().file_names("/a"), ["g"]);
}

#[test]
fn an_operation_is_not_yet_durable_when_it_is_observed_or_loses_power() {
    let (disk, _rig, file) = disk_with_file(1);
    let pictures = Arc::new(Mutex::new(Vec::new()));
    let taken = Arc::clone(&pictures);
    disk.observe(move |operation, disk| taken.lock().push((operation.kind, disk.clone())));
    file.write_durable_at(0, &noise(2, 1)).unwrap();
    disk.lose_power_at(disk.operation_count());
    assert_eq!(failure(file.write_durable_at(0, &noise(3, 1))), ErrorKind::Io);
    assert_eq!(failure(file.size()), ErrorKind::Io);

    let (kind, picture) = pictures.lock().remove(0);
    assert_eq!(kind, OperationKind::DurableWrite);
    for (disk, before, after) in [(picture, 1, 2), (disk, 2, 3)] {
        assert!(disk.after_losing_unsynced().file_bytes("/a/f").unwrap() == *noise(before, 1));
        assert!(disk.file_bytes("/a/f").unwrap() == *noise(after, 1));
    }
}

#[test]
fn killing_keeps_the_cache_and_drops_the_locks() {
    let (disk, rig, file) = disk_with_file(1);
    let dead_lock = rig.drives[0].lock(LockMode::Exclusive).unwrap();
    file.write_at(0, &noise(2, 1)).unwrap();
    disk.kill_processes();
    assert_eq!(failure(file.sync()), ErrorKind::Io);
    let drive = &Rig::simulated(&disk).drives[0];
    let _lock = drive.lock(LockMode::Exclusive).unwrap();
    drop(dead_lock);
    assert_eq!(failure(drive.lock(LockMode::Shared)), ErrorKind::Busy);
    assert!(contents(&drive.open("f", OpenMode::ReadOnly).unwrap()) == *noise(2, 1));
    assert!(disk.after_losing_unsynced().file_bytes("/a/f").unwrap() == *noise(1, 1));
}

#[test]
fn a_failed_sync_is_for_good_and_a_reopen_sees_what_the_disk_has() {
    for buffered in [false, true] {
        let disk = SimulatedDisk::new(1);
        if buffered {
            disk.refuse_direct_open();
        }
        let rig = Rig::simulated(&disk);
        let file = rig.file("f", 1, 1);
        assert_eq!(rig.drives[0].buffered_reason().is_some(), buffered);
        file.write_at(0, &noise(2, 1)).unwrap();
        disk.inject(Fault::SyncFailure, 0);
        assert_eq!([failure(file.sync()), failure(file.sync())], [ErrorKind::Io; 2]);
        assert_eq!(contents(&file) == *noise(2, 1), buffered);
        assert!(contents(&rig.drives[0].open("f", OpenMode::ReadWrite).unwrap()) == *noise(1, 1));
    }
}

#[test]
fn a_failed_sync_of_a_directory_is_for_good() {
    let (disk, rig, _file) = disk_with_file(1);
    disk.inject(Fault::SyncFailure, 0);
    assert_eq!([failure(rig.drives[0].sync()), failure(rig.drives[0].sync())], [ErrorKind::Io; 2]);
    rig.drives[1].sync().unwrap();
}

#[test]
fn a_refused_direct_write_makes_only_its_directory_buffered() {
    let (disk, rig, file) = disk_with_file(1);
    disk.refuse_direct_writes();
    file.write_durable_at(0, &noise(2, 1)).unwrap();
    assert!(disk.after_losing_unsynced().file_bytes("/a/f").unwrap() == *noise(2, 1));
    assert!(rig.drives[0].buffered_reason().unwrap().contains("refused"));
    assert_eq!(rig.drives[1].buffered_reason(), None);
}

#[test]
fn a_batch_does_not_sync_after_a_failed_write() {
    let (disk, rig, file) = disk_with_file(1);
    let (data, syncs) = (noise(2, 1), disk.traffic("/a").syncs);
    disk.inject(Fault::NoSpace, 1);
    let mut batch = rig.io.batch();
    batch.write(&file, 0, &data);
    batch.write(&file, BLOCK, &data);
    batch.sync(&file);
    let kinds: Vec<_> =
        batch.run_each().into_iter().map(|it| it.err().map(|it| it.kind())).collect();
    assert_eq!(kinds, [None, Some(ErrorKind::NoSpace), Some(ErrorKind::NoSpace)]);
    assert_eq!(disk.traffic("/a").syncs, syncs);
    file.sync().unwrap();
}

#[test]
fn space_is_counted_limited_and_given_back_at_any_scale() {
    let (disk, rig, file) = disk_with_file(2);
    disk.set_size_limit(Some(2 * BLOCK));
    file.write_at(0, &noise(2, 2)).unwrap();
    assert_eq!(failure(file.write_at(2 * BLOCK, &noise(2, 1))), ErrorKind::NoSpace);
    disk.set_size_limit(Some(64 << 40));
    assert!(file.allocate(0, 64 << 40).unwrap());
    file.write_durable_at(63 << 40, &noise(3, 1)).unwrap();
    assert_eq!(disk.after_power_loss(1).file_names("/a"), ["f"]);
    assert!(file.punch(BLOCK, 32 << 40).unwrap());
    assert_eq!(disk.allocated_bytes("/a"), 32 << 40);
    disk.refuse_hole_punching();
    assert!(!file.punch(0, BLOCK).unwrap());
    rig.drives[0].unlink("f").unwrap();
    assert_eq!(disk.total_allocated_bytes(), 32 << 40);
    drop(file);
    assert_eq!(disk.total_allocated_bytes(), 0);
}

#[test]
fn silent_damage_shows_only_in_the_bytes() {
    let (disk, _rig, file) = disk_with_file(64);
    let mut expected = noise(1, 64);
    disk.flip_bit("/a/f", 5000, 3).unwrap();
    expected[5000] ^= 8;
    assert!(contents(&file) == *expected);

    disk.inject(Fault::MisdirectedWrite, 0);
    file.write_at(64 * BLOCK, &noise(2, 1)).unwrap();
    let landed = contents(&file).chunks(BLOCK_BYTES).position(|block| *block == *noise(2, 1));
    assert!(landed.unwrap() < 64);
}
