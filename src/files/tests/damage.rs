//! Wrong bytes are never returned, and a failure stays with the read that met it.

use super::{KIB, Setup, kind, pattern, whole};
use crate::ErrorKind;
use crate::files::ReadRequest;
use crate::io::{Fault, Io, OpenMode};

#[test]
fn a_flipped_bit_fails_just_the_reads_of_its_block_and_names_its_place() {
    for setup in [Setup::new(3), Setup::new(2).with_cold(2)] {
        let bytes = pattern(1, 200 * KIB + 77);
        for offset in [0, 5000, 100 * KIB, bytes.len() - 1] {
            let rig = setup.create();
            rig.publish("file", &bytes).unwrap();
            let file = rig.open("file").unwrap();
            let run = file.locate(offset as u64, 1).next().unwrap();
            let directory = rig.store.services().drives().directory(run.drive).unwrap();
            let path = directory.path().join(file.constituent_name().unwrap());
            rig.disk.flip_bit(&path, run.file_offset, 3).unwrap();

            let place = format!("offset {} of {}", run.file_offset / 4096 * 4096, path.display());
            assert!(whole(&file).unwrap_err().to_string().contains(&place));
            for (number, expected) in bytes.chunks(2048).enumerate() {
                let mut read = vec![0; expected.len()];
                let outcome = file.read(number as u64 * 2048, &mut read);
                if number / 2 == offset / 4096 {
                    assert_eq!(kind(outcome), Some(ErrorKind::Corrupt));
                } else {
                    assert!(outcome.is_ok() && read == expected);
                }
            }
        }
    }
}

#[test]
fn a_short_missing_or_swapped_constituent_is_corrupt() {
    for damage in 0..3 {
        let rig = Setup::new(1).create();
        rig.publish("first", &pattern(1, 50_000)).unwrap();
        rig.publish("second", &pattern(2, 50_000)).unwrap();
        let [name, other] = ["first", "second"]
            .map(|key| rig.open(key).unwrap().constituent_name().unwrap().to_owned());
        let rig = rig.reopen();
        let directory = Io::simulated(&rig.disk).open_directory("/hot0".as_ref()).unwrap();
        match damage {
            0 => directory.open(&name, OpenMode::ReadWrite).unwrap().truncate(49_999).unwrap(),
            1 => directory.unlink(&name).unwrap(),
            _ => directory.rename(&other, &name).unwrap(),
        }
        assert_eq!(kind(whole(&rig.open("first").unwrap())), Some(ErrorKind::Corrupt));
    }
}

#[test]
fn one_failed_read_of_a_batch_spoils_no_other() {
    let (rig, bytes) = (Setup::new(4).create(), pattern(1, 256 * KIB));
    rig.publish("file", &bytes).unwrap();
    let file = rig.open("file").unwrap();
    whole(&file).unwrap();
    rig.disk.inject(Fault::ReadError, 17);
    for failing in [Some(17), None] {
        let mut memory = vec![0; bytes.len()];
        let places = memory.chunks_mut(8192).zip((0..).step_by(8192));
        let mut requests =
            Vec::from_iter(places.map(|(into, offset)| ReadRequest { file: &file, offset, into }));
        for (number, outcome) in rig.files.read_many(&mut requests).into_iter().enumerate() {
            let is_sound = *requests[number].into == bytes[number * 8192..][..8192];
            assert_eq!(
                (kind(outcome), is_sound),
                if failing == Some(number) { (Some(ErrorKind::Io), false) } else { (None, true) }
            );
        }
    }
}

#[test]
fn a_failed_write_dooms_the_writer_and_its_transaction() {
    let rig = Setup::new(2).create();
    rig.publish("file", &pattern(1, 50 * KIB)).unwrap();
    let mut writer = rig.write("file", &pattern(2, 50 * KIB)).unwrap();
    rig.disk.inject(Fault::WriteError, 0);
    let outcome = writer.append(&pattern(3, 50 * KIB)).and_then(|()| writer.finish());
    assert_eq!(kind(outcome), Some(ErrorKind::Io));
    assert_eq!(kind(writer.append(b"more")), Some(ErrorKind::Io));
    let mut txn = rig.begin();
    assert_eq!(kind(rig.files.publish(&mut txn, writer)), Some(ErrorKind::Io));
    assert_eq!(kind(txn.commit(crate::store::Durability::Lazy)), Some(ErrorKind::Io));
    assert!(rig.content("file") == Some(pattern(1, 50 * KIB)));
    rig.assert_tidy();
}

#[test]
fn a_stranger_with_a_constituents_name_is_left_alone() {
    let rig = Setup::new(1).create();
    let name = format!("{}.g1", blake3::hash(b"file").to_hex());
    let directory = Io::simulated(&rig.disk).open_directory("/hot0".as_ref()).unwrap();
    directory.open(&name, OpenMode::CreateNew).unwrap().truncate(7).unwrap();
    assert_eq!(kind(rig.publish("file", &pattern(1, 50 * KIB))), Some(ErrorKind::Io));
    rig.publish("file", &pattern(1, 50 * KIB)).unwrap();
    assert_eq!(rig.disk.file_bytes(format!("/hot0/{name}")).unwrap(), [0; 7]);
}

#[test]
fn a_failed_sync_of_a_directory_dooms_every_writer_until_a_reopen() {
    let (rig, bytes) = (Setup::new(1).create(), pattern(1, 50 * KIB));
    let [mut first, mut second] = ["first", "second"].map(|key| rig.write(key, &bytes).unwrap());
    rig.disk.inject(Fault::SyncFailure, 1);
    assert!(first.finish().unwrap_err().to_string().contains("sync /hot0:"));
    assert_eq!(kind(second.finish()), Some(ErrorKind::Io));
    assert_eq!(kind(rig.publish("third", &bytes)), Some(ErrorKind::Io));
    drop((first, second));
    let rig = rig.reopen();
    rig.publish("third", &bytes).unwrap();
    rig.assert_tidy();
}
