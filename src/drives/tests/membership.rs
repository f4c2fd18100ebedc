//! Which directories open as a store, and what the others are told.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use zerocopy::IntoBytes;

use super::*;
use crate::drives::identity::{FORMAT_VERSION, Identity, Slot};
use crate::io::tests::process::in_own_process;
use Access::{Create, ReadOnly, ReadWrite};
use ErrorKind::{Busy, Corrupt, Invalid, NotFound, WrongDrive};

/// A disk with a store on `/a` and `/b`, and cold `/c`; another on `/x` and `/y`; and `/empty`.
fn two_stores() -> SimulatedDisk {
    let disk = SimulatedDisk::new(1);
    assert!(open(&disk, Create, &["/a", "/b"], &["/c"]).unwrap().is_new());
    open(&disk, Create, &["/x", "/y"], &[]).unwrap();
    disk.add_directory("/empty");
    disk
}

fn forbid_changes(disk: &SimulatedDisk) {
    disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
}

#[test]
fn a_wrong_set_of_directories_is_named_and_nothing_is_written() {
    let disk = two_stores();
    forbid_changes(&disk);
    let cases: [(&[&str], &[&str], &str); 10] = [
        (&["/a", "/empty"], &["/c"], "hot drive 1 (of 2) is missing: /empty is not one"),
        (&["/gone", "/b"], &["/c"], "hot drive 0 (of 2) is missing: /gone does not exist"),
        (&["/b"], &["/c"], "hot drive 0 (of 2) is missing"),
        (&["/a", "/b", "/empty"], &["/c"], "/empty is not one of the store's drives"),
        (&["/a", "/b"], &[], "cold drive 0 (of 1) is missing"),
        (&["/a", "/b"], &["/empty"], "cold drive 0 (of 1) is missing: /empty"),
        (&["/a", "/y"], &["/c"], "/y and /a belong to different stores"),
        (&["/x", "/y"], &["/c"], "/c and /x belong to different stores"),
        (&["/a", "/b", "/a/"], &["/c"], "/a and /a/ are the same directory"),
        (&["/a", "/c"], &["/b"], "/c is a cold drive"),
    ];
    for (hot, cold, words) in cases {
        for access in [Create, ReadWrite, ReadOnly] {
            assert_fails(open(&disk, access, hot, cold), WrongDrive, words);
        }
    }
    assert_fails(open(&disk, ReadWrite, &["/empty"], &[]), NotFound, "no store in /empty");
    for access in [Create, ReadWrite, ReadOnly] {
        assert_fails(open(&disk, access, &["/x", "/y"], &["/empty"]), WrongDrive, "no cold tier");
    }
    assert_fails(open(&disk, Create, &[], &[]), Invalid, "no directory");
    let table = DriveOptions { content: Content::Sut, ..options(Create, &["/x", "/y"], &[]) };
    assert_fails(Drives::open(Io::simulated(&disk), &table), WrongDrive, "holds a store");
}

#[test]
fn a_drive_restored_from_before_any_rotation_is_stale() {
    for path in ["/a", "/b", "/c"] {
        let disk = two_stores();
        let drives = open(&disk, ReadWrite, &["/a", "/b"], &["/c"]).unwrap();
        let earlier = disk.snapshot();
        drives.rotate_tokens().unwrap();
        drop(drives);
        disk.restore_directory(path, &earlier).unwrap();
        assert_fails(
            open(&disk, Create, &["/a", "/b"], &["/c"]),
            WrongDrive,
            &format!("{path} is stale"),
        );
    }
}

#[test]
fn readers_share_and_write_nothing_and_a_writer_is_alone_until_killed() {
    let disk = two_stores();
    let reopen = |access| open(&disk, access, &["/y", "/x"], &[]);
    let _killed = reopen(ReadWrite).unwrap();
    assert_fails(reopen(ReadOnly), Busy, "/y is already open");
    disk.kill_processes();
    forbid_changes(&disk);
    let [reader, _other] = [ReadOnly; 2].map(|access| reopen(access).unwrap());
    assert_fails(reopen(ReadWrite), Busy, "already open");
    let drive = DriveId { tier: Tier::Hot, index: 0 };
    assert_fails(reader.rotate_tokens(), Invalid, "read-only");
    assert_fails(reader.open_file(drive, "f", OpenMode::Create), Invalid, "read-only");
    assert_fails(reader.unlink(drive, IDENTITY_FILE), Invalid, "read-only");
}

#[test]
fn one_damaged_copy_loses_nothing_and_two_never_look_like_no_store() {
    for first in [20, 4096 + 20] {
        let disk = SimulatedDisk::new(1);
        let store_id = open(&disk, Create, &["/a"], &[]).unwrap().store_id();
        disk.flip_bit("/a/bedplate.drive", first, 0).unwrap();
        assert_eq!(open(&disk.snapshot(), Create, &["/a"], &[]).unwrap().store_id(), store_id);
        disk.flip_bit("/a/bedplate.drive", first ^ 4096, 0).unwrap();
        assert_fails(open(&disk, Create, &["/a"], &[]), Corrupt, "/a/bedplate.drive is damaged");
    }
}

#[test]
fn a_store_that_lost_its_identity_is_not_made_over() {
    let disk = SimulatedDisk::new(1);
    let (drives, drive) =
        (open(&disk, Create, &["/a"], &[]).unwrap(), DriveId { tier: Tier::Hot, index: 0 });
    drives.open_file(drive, "root.0", OpenMode::CreateNew).unwrap();
    drives.unlink(drive, IDENTITY_FILE).unwrap();
    drop(drives);
    forbid_changes(&disk);
    assert_fails(open(&disk, Create, &["/a"], &[]), Corrupt, "/a holds root.0");
}

#[test]
fn a_newer_format_is_refused() {
    let disk = two_stores();
    let directory = Io::simulated(&disk).open_directory("/x".as_ref()).unwrap();
    let slot = Slot::new(Identity::read(&directory).unwrap().unwrap(), FORMAT_VERSION + 1);
    directory
        .open(IDENTITY_FILE, OpenMode::ReadWrite)
        .unwrap()
        .write_at(0, slot.as_bytes())
        .unwrap();
    assert_fails(open(&disk, Create, &["/x", "/y"], &[]), Invalid, "from a newer Bedplate");
}

#[test]
fn a_store_moves_to_larger_sectors_or_to_a_file_system_without_direct_io() {
    let changes = [
        SimulatedDisk::use_large_sectors,
        SimulatedDisk::refuse_direct_open,
        SimulatedDisk::refuse_direct_writes,
    ];
    for (change, expected) in changes.into_iter().zip([(4096, false), (512, true), (512, true)]) {
        let disk = two_stores();
        change(&disk);
        let drives = open(&disk, ReadWrite, &["/x", "/y"], &[]).unwrap();
        let drive = &drives.directories(Tier::Hot)[1];
        assert_eq!((drive.read_alignment(), drive.buffered_reason().is_some()), expected);
    }
}

#[test]
fn real_directories_may_have_any_name_and_be_moved_copied_or_reordered() {
    in_own_process(|| {
        let scratch = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&scratch).unwrap();
        let odd = OsStr::from_bytes(b"not \xff utf-8/");
        fs::create_dir_all("first/lost+found").unwrap();
        fs::write("first/root.pem", "theirs").unwrap();
        std::os::unix::fs::symlink("first", "link").unwrap();
        let open = |access, hot: &[&OsStr]| open_on(system(), &options(access, hot, &[]));

        assert_fails(open(Create, &[odd, "no/parent".as_ref()]), NotFound, "no/parent");
        assert_fails(open(Create, &[odd, odd]), WrongDrive, "same directory");
        assert!(!Path::new(odd).exists());
        let drives = open(Create, &["first".as_ref(), odd]).unwrap();
        assert_fails(open(Create, &["link".as_ref(), odd]), Busy, "link");
        assert_fails(open(Create, &["first/bedplate.drive".as_ref()]), Invalid, "not a directory");
        std::env::set_current_dir("/").unwrap();
        let second = DriveId { tier: Tier::Hot, index: 1 };
        drives.open_file(second, "marker", OpenMode::CreateNew).unwrap();
        drop(drives);

        std::env::set_current_dir(&scratch).unwrap();
        fs::rename(odd, "renamed").unwrap();
        fs::create_dir("copy").unwrap();
        fs::copy("first/bedplate.drive", "copy/bedplate.drive").unwrap();
        let twice = ["copy", "link", "renamed"].map(OsStr::new);
        assert_fails(open(ReadWrite, &twice), WrongDrive, "both copies of hot drive 0");
        let drives = open(Create, &["renamed", "copy"].map(OsStr::new)).unwrap();
        drives.open_file(second, "marker", OpenMode::ReadOnly).unwrap();
        assert!(!drives.is_new() && fs::read("first/root.pem").unwrap() == b"theirs");
    });
}
