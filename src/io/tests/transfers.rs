//! Files, directories and batches.

use std::ops::ControlFlow;

use super::*;

#[test]
fn a_batch_moves_more_requests_than_a_ring_holds() {
    for rig in Rig::all() {
        let data = noise(1, 600);
        let files = rig.drives.each_ref().map(|it| it.open("f", OpenMode::CreateNew).unwrap());
        let mut batch = rig.io.batch();
        for (file, drive) in files.iter().zip(&rig.drives) {
            batch.sync(file);
            batch.sync_directory(drive);
        }
        for (index, block) in data.chunks(BLOCK_BYTES).enumerate() {
            batch.write(&files[index % 2], index as u64 / 2 * BLOCK, block);
        }
        batch.run().unwrap();
        assert!(!files[0].needs_sync() && !files[1].needs_sync());

        let mut found = zeros(600);
        let mut batch = rig.io.batch();
        for (index, block) in found.chunks_mut(BLOCK_BYTES).enumerate() {
            batch.read_vectored(&files[index % 2], index as u64 / 2 * BLOCK, [block], BLOCK_BYTES);
        }
        batch.run().unwrap();
        assert!(*found == *data, "{:?}", rig.io);
    }
}

#[test]
fn vectors_may_have_more_parts_than_the_kernel_takes() {
    for rig in Rig::all() {
        let (data, mut found) = (noise(2, 1100), zeros(1100));
        let (file, other) = (rig.file("f", 0, 0), rig.file("other", 0, 0));
        let mut batch = rig.io.batch();
        batch.write_vectored(&file, BLOCK, data.chunks(BLOCK_BYTES).rev());
        batch.write_durable(&other, 0, block_of(&data, 7));
        batch.run().unwrap();

        let mut tail = zeros(2);
        let mut batch = rig.io.batch();
        batch.read_vectored(&file, BLOCK, found.chunks_mut(BLOCK_BYTES).rev(), data.len());
        batch.read_up_to(&other, 0, &mut tail);
        let sizes: Vec<usize> = batch.run_each().into_iter().map(Result::unwrap).collect();
        assert_eq!(sizes, [data.len(), BLOCK_BYTES]);
        assert!(*found == *data && block_of(&tail, 0) == block_of(&data, 7), "{:?}", rig.io);
    }
}

#[test]
fn one_failed_read_spoils_neither_its_batch_nor_the_next() {
    for rig in Rig::all() {
        let (file, data) = (rig.file("f", 3, 32), noise(3, 32));
        for bad in [Some(5), None] {
            let mut found = zeros(32);
            let mut batch = rig.io.batch();
            for (index, block) in found.chunks_mut(BLOCK_BYTES).enumerate() {
                let offset = if bad == Some(index) { 99 } else { index as u64 } * BLOCK;
                batch.read_vectored(&file, offset, [block], BLOCK_BYTES);
            }
            for (index, result) in batch.run_each().into_iter().enumerate() {
                if bad == Some(index) {
                    assert_eq!(failure(result), ErrorKind::Corrupt);
                } else {
                    assert!(result.is_ok() && block_of(&found, index) == block_of(&data, index));
                }
            }
        }
    }
}

fn read_needing(rig: &Rig, file: &File, into: &mut [u8], needed_bytes: usize) -> crate::Result<()> {
    let mut batch = rig.io.batch();
    batch.read_vectored(file, 0, [into], needed_bytes);
    batch.run()
}

#[test]
fn a_ragged_end_can_be_read_but_not_passed() {
    for rig in Rig::all() {
        let (file, mut found) = (rig.file("f", 4, 2), zeros(2));
        file.truncate(5000).unwrap();
        read_needing(&rig, &file, &mut found, 5000).unwrap();
        assert!(found[..5000] == noise(4, 2)[..5000]);
        assert_eq!(file.read_up_to(BLOCK, &mut found).unwrap(), 5000 - BLOCK_BYTES);
        assert_eq!(failure(read_needing(&rig, &file, &mut found, 5001)), ErrorKind::Corrupt);
        assert_eq!(failure(file.read_at(2 * BLOCK, &mut found)), ErrorKind::Corrupt);

        let unit = file.read_alignment();
        file.read_at(0, &mut found[unit..2 * unit]).unwrap();
        assert!(found[unit..2 * unit] == noise(4, 2)[..unit]);
    }
}

#[test]
fn bad_requests_are_refused_and_leave_direct_io_on() {
    for rig in Rig::all() {
        let (file, mut data) = (rig.file("f", 5, 1), zeros(2));
        let was_buffered = rig.drives[0].buffered_reason().is_some();
        assert_eq!(failure(file.write_at(512, &data)), ErrorKind::Invalid);
        assert_eq!(failure(file.write_at(0, &data[..512])), ErrorKind::Invalid);
        assert_eq!(failure(file.write_at(0, &data[512..][..BLOCK_BYTES])), ErrorKind::Invalid);
        assert_eq!(failure(file.read_at(1, &mut data)), ErrorKind::Invalid);
        assert_eq!(failure(read_needing(&rig, &file, &mut data, usize::MAX)), ErrorKind::Invalid);
        assert_eq!(failure(file.read_at(0u64.wrapping_sub(BLOCK), &mut data)), ErrorKind::Limit);
        let reader = rig.drives[0].open("f", OpenMode::ReadOnly).unwrap();
        assert_eq!(failure(reader.write_at(0, &data)), ErrorKind::Invalid);
        assert_eq!(failure(reader.truncate(0)), ErrorKind::Invalid);
        assert_eq!(failure(rig.drives[0].open("../f", OpenMode::Create)), ErrorKind::Invalid);
        file.write_at(0, &[]).unwrap();
        assert!(contents(&file) == *noise(5, 1));
        assert_eq!(rig.drives[0].buffered_reason().is_some(), was_buffered);
    }
}

#[test]
fn holes_and_growth_read_as_zeros() {
    for rig in Rig::all() {
        let file = rig.file("f", 6, 4);
        let mut expected = noise(6, 4).to_vec();
        if file.punch(BLOCK - 10, BLOCK + 20).unwrap() {
            expected[BLOCK_BYTES - 10..2 * BLOCK_BYTES + 10].fill(0);
        }
        file.truncate(3 * BLOCK + 7).unwrap();
        expected.truncate(3 * BLOCK_BYTES + 7);
        if file.allocate(0, 6 * BLOCK).unwrap() {
            expected.resize(6 * BLOCK_BYTES, 0);
        }
        assert!(contents(&file) == expected, "{:?}", rig.io);

        let mut found = zeros(2);
        file.write_durable_at((1 << 32) - BLOCK, &noise(7, 2)).unwrap();
        file.read_at((1 << 32) - BLOCK, &mut found).unwrap();
        assert!(*found == *noise(7, 2));
    }
}

#[test]
fn names_come_and_go_and_open_files_outlive_them() {
    for rig in Rig::all() {
        let (drive, replaced) = (&rig.drives[0], rig.file("old", 8, 1));
        rig.file("new", 9, 1);
        assert_eq!(failure(drive.open("old", OpenMode::CreateNew)), ErrorKind::Exists);
        drive.rename("new", "old").unwrap();
        drive.sync().unwrap();
        assert_eq!(failure(drive.open("new", OpenMode::ReadWrite)), ErrorKind::NotFound);
        assert!(contents(&drive.open("old", OpenMode::Create).unwrap()) == *noise(9, 1));
        assert!(contents(&replaced) == *noise(8, 1));

        let mut names = Vec::new();
        let visit = |name: &std::ffi::OsStr| {
            names.push(name.to_owned());
            drive
                .unlink(name.to_str().unwrap())
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        drive.list(visit).unwrap();
        assert_eq!(names, ["old"]);
        assert_eq!(failure(drive.unlink("old")), ErrorKind::NotFound);
    }
}

#[test]
fn a_lock_excludes_by_mode_until_it_is_dropped() {
    for rig in Rig::all() {
        let drive = &rig.drives[0];
        let readers = [LockMode::Shared; 2].map(|mode| drive.lock(mode).unwrap());
        assert_eq!(failure(drive.lock(LockMode::Exclusive)), ErrorKind::Busy);
        drop(readers);
        let _writer = drive.lock(LockMode::Exclusive).unwrap();
        assert_eq!(failure(drive.lock(LockMode::Shared)), ErrorKind::Busy);
        assert_eq!(failure(drive.lock(LockMode::Exclusive)), ErrorKind::Busy);
    }
}
