//! Damage to the table's own files.

use super::*;
use crate::drives::IDENTITY_FILE;
use crate::io::Fault;

/// A store of three leaves on two drives, with both slots of each written.
fn store() -> (Setup, SimulatedDisk, Vec<(SegmentId, SegmentInfo)>) {
    let (setup, disk) = (Setup::new(2, 0), SimulatedDisk::new(1));
    let (sut, _) = setup.open(&disk).unwrap();
    let segments = populate(&sut, 1..400);
    sut.checkpoint(b"old").unwrap();
    sut.adjust(&segments.iter().map(|&segment| (segment, 1)).collect::<Vec<_>>()).unwrap();
    sut.checkpoint(b"new").unwrap();
    (setup, disk.snapshot(), used(&sut))
}

fn damage_every_block(disk: &SimulatedDisk, path: &str) {
    for offset in (100..disk.file_bytes(path).unwrap().len()).step_by(BLOCK_BYTES) {
        disk.flip_bit(path, offset as u64, 3).unwrap();
    }
}

fn remove(disk: &SimulatedDisk, path: &str) {
    let (directory, name) = path.rsplit_once('/').unwrap();
    Io::simulated(disk).open_directory(directory.as_ref()).unwrap().unlink(name).unwrap();
}

#[test]
fn a_lack_of_space_at_any_write_of_a_checkpoint_leaves_the_next_one_safe() {
    let (setup, sound, expected) = store();
    let changes: Vec<_> = expected.iter().map(|&(segment, _)| (segment, 1)).collect();
    for skipped in 0.. {
        let disk = sound.snapshot();
        let (sut, _) = setup.open(&disk).unwrap();
        sut.adjust(&changes).unwrap();
        disk.inject(Fault::NoSpace, skipped);
        drop(sut.checkpoint(b"short of space"));
        if disk.clear_faults() > 0 {
            return assert!(skipped > 6);
        }
        sut.adjust(&changes).unwrap();
        let moments = Arc::new(Mutex::new(Vec::new()));
        let recorded = moments.clone();
        disk.observe(move |_, disk| recorded.lock().push(disk.snapshot()));
        sut.checkpoint(b"next").unwrap();
        disk.stop_observing();
        for moment in moments.lock().iter() {
            assert_eq!(used(&setup.open(moment).unwrap().0).len(), expected.len());
        }
    }
}

#[test]
fn one_damaged_or_lost_copy_loses_nothing_and_is_written_again() {
    let (setup, sound, expected) = store();
    for harm in [damage_every_block, remove] {
        for order in [
            ["/hot0/root.0", "/hot1/root.1"],
            ["/hot1/root.1", "/hot0/root.0"],
            ["/hot0/hot-table.0", "/hot1/hot-table.1"],
        ] {
            let disk = sound.snapshot();
            for path in order {
                harm(&disk, path);
                let (sut, record) = setup.open(&disk).unwrap();
                assert_eq!((record.unwrap(), used(&sut)), (b"new".to_vec(), expected.clone()));
                sut.checkpoint(b"new").unwrap();
            }
        }
    }
}

#[test]
fn damage_to_both_copies_is_corrupt_and_names_the_place() {
    let (setup, disk, _) = store();
    damage_every_block(&disk, "/hot0/hot-table.0");
    damage_every_block(&disk, "/hot1/hot-table.1");
    let error = setup.open(&disk).unwrap().0.info(SegmentId(200)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Corrupt);
    assert_eq!(error.to_string(), "the section at offset 32768 of /hot1/hot-table.1 is damaged");

    damage_every_block(&disk, "/hot0/root.0");
    damage_every_block(&disk, "/hot1/root.1");
    let error = setup.open(&disk).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Corrupt);
    assert!(error.to_string().contains("offset 0 of /hot1/root.1"), "{error}");
}

#[test]
fn a_lost_segment_file_is_named() {
    let (setup, disk, _) = store();
    remove(&disk, "/hot1/segments.0");
    assert_eq!(setup.open(&disk).err().unwrap().to_string(), "/hot1/segments.0 is missing");
}

#[test]
fn lost_identities_never_let_creation_wipe_a_store() {
    let (setup, disk, _) = store();
    remove(&disk, &format!("/hot0/{IDENTITY_FILE}"));
    remove(&disk, &format!("/hot1/{IDENTITY_FILE}"));
    let before = disk.file_bytes("/hot0/hot-table.0").unwrap();
    for _ in 0..2 {
        assert_eq!(setup.open(&disk).err().unwrap().kind(), ErrorKind::Corrupt);
    }
    assert!(disk.file_bytes("/hot0/hot-table.0").unwrap() == before);
}

#[test]
fn a_read_only_open_adopts_in_memory_and_writes_nothing() {
    let (mut setup, disk, _) = store();
    let (writer, _) = setup.open(&disk).unwrap();
    let tail = *populate(&writer, [0; 300]).last().unwrap();
    let disk = disk.snapshot();
    disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
    (setup.drives.access, setup.options.memory_bytes) = (Access::ReadOnly, 0);
    let (sut, _) = setup.open(&disk).unwrap();
    sut.adopt(tail, 7).unwrap();
    sut.adjust(&[(tail, 9)]).unwrap();
    sut.sync().unwrap();
    let SegmentInfo { live_bytes, stream, reserved, .. } = sut.info(tail).unwrap();
    assert_eq!((live_bytes, stream, reserved), (9, 7, true));
    assert_eq!(sut.allocate(request(Tier::Hot)).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn damage_to_a_copy_that_no_read_needs_is_found_and_mended() {
    let (setup, disk, _) = store();
    let (sut, _) = setup.open(&disk).unwrap();
    assert!(sut.damaged_copies().is_empty());
    let paths = ["/hot0/root.0", "/hot1/hot-table.1"];
    paths.iter().for_each(|path| damage_every_block(&disk, path));
    let damage = sut.damaged_copies();
    assert_eq!(damage.len(), 2);
    assert!(damage.iter().zip(paths).all(|(error, path)| error.to_string().contains(path)));
    sut.checkpoint(b"new").unwrap();
    assert!(sut.damaged_copies().is_empty());
}

/// Whatever the checksum says, a table whose counts cannot be true is refused.
#[test]
fn forged_counts_in_the_root_are_corrupt() {
    use crate::checksum::checksum;
    let (setup, sound, _) = store();
    // The top bit of the generation, the segment size and the tier's length. Then, in the first link
    // after the header and the record, that of the slot, the used count and the live bytes.
    for offset in [47, 67, 75, 99 + 7, 99 + 19, 99 + 31] {
        let disk = sound.snapshot();
        for path in ["/hot0/root.0", "/hot1/root.1"] {
            let sum = || checksum(&disk.file_bytes(path).unwrap()[..BLOCK_BYTES - 4]);
            let before = sum();
            disk.flip_bit(path, offset, 7).unwrap();
            let changed = before ^ sum();
            for bit in (0..32).filter(|bit| changed >> bit & 1 != 0) {
                disk.flip_bit(path, BLOCK_BYTES as u64 - 4 + bit / 8, bit as u8 % 8).unwrap();
            }
        }
        let error = setup.open(&disk).err().unwrap();
        assert!(error.to_string().ends_with("holds impossible values"), "{offset}: {error}");
    }
}
