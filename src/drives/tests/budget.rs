//! The descriptor budget.

use rustix::process::Resource;

use super::*;
use crate::io::OperationKind;
use crate::io::tests::process::{in_own_process, set_limit};
use crate::pool::Pool;

const DRIVE: DriveId = DriveId { tier: Tier::Hot, index: 0 };

fn with_budget_of_two() -> (SimulatedDisk, Arc<Drives>) {
    let disk = SimulatedDisk::new(1);
    let options =
        DriveOptions { descriptor_budget: Some(2), ..options(Access::Create, &["/a"], &[]) };
    let drives = open_on(Io::simulated(&disk), &options).unwrap();
    (disk, drives)
}

#[test]
fn the_least_recently_used_file_that_nobody_holds_is_closed() {
    let (_disk, drives) = with_budget_of_two();
    let touch = |name| drives.open_file(DRIVE, name, OpenMode::Create).unwrap();
    let are_open = || ["a", "b", "c"].map(|name| drives.file_if_open(DRIVE, name).is_some());
    ["a", "b", "a", "c"].into_iter().for_each(|name| drop(touch(name)));
    assert_eq!(are_open(), [true, false, true]);
    let _held = touch("a");
    ["c", "b"].into_iter().for_each(|name| drop(touch(name)));
    assert_eq!(are_open(), [true, true, false]);
}

#[test]
fn an_open_file_goes_with_its_name() {
    let (disk, drives) = with_budget_of_two();
    drives.open_file(DRIVE, "a", OpenMode::CreateNew).unwrap().allocate(0, 4096).unwrap();
    assert_fails(drives.open_file(DRIVE, "a", OpenMode::CreateNew), ErrorKind::Exists, "/a/a");
    assert_eq!(drives.open_file(DRIVE, "a", OpenMode::ReadOnly).unwrap().size().unwrap(), 4096);
    let before = disk.allocated_bytes("/a");
    drives.unlink(DRIVE, "a").unwrap();
    assert_eq!(disk.allocated_bytes("/a"), before - 4096);
    assert_fails(drives.open_file(DRIVE, "a", OpenMode::ReadOnly), ErrorKind::NotFound, "/a/a");
}

#[test]
fn closing_syncs_unsynced_writes_and_keeps_a_failure_for_their_writer() {
    for fails in [false, true] {
        let (disk, drives) = with_budget_of_two();
        let touch = |name| drives.open_file(DRIVE, name, OpenMode::Create).unwrap();
        touch("a").write_at(0, &Pool::for_io(1).unwrap().get(4096).unwrap()).unwrap();
        drives.directory(DRIVE).unwrap().sync().unwrap();
        if fails {
            disk.inject(Fault::SyncFailure, 0);
        }
        disk.observe(|it, _| assert!(it.kind != OperationKind::Sync || it.path.ends_with("a")));
        ["b", "c", "d", "e"].into_iter().for_each(|name| drop(touch(name)));
        assert_eq!(drives.open_file_count(), 2);
        if fails {
            assert_fails(touch("a").sync(), ErrorKind::Io, "cannot sync /a/a");
        } else {
            assert_eq!(disk.after_losing_unsynced().file_bytes("/a/a").unwrap().len(), 4096);
        }
    }
}

#[test]
fn thousands_of_files_fit_in_64_descriptors_even_if_the_budget_is_too_high() {
    in_own_process(|| {
        set_limit(Resource::Nofile, 64);
        for descriptor_budget in [None, Some(1000)] {
            let scratch = tempfile::tempdir().unwrap();
            let paths = ["a", "b", "c", "d"].map(|name| scratch.path().join(name));
            let options =
                DriveOptions { descriptor_budget, ..options(Access::Create, &paths, &[]) };
            let drives = &open_on(system(), &options).unwrap();
            let use_files = |drive| {
                for mode in [OpenMode::CreateNew, OpenMode::ReadOnly] {
                    (0..1250).for_each(|name| {
                        drop(drives.open_file(drive, &name.to_string(), mode).unwrap())
                    });
                }
            };
            std::thread::scope(|scope| {
                drives
                    .drive_ids(Tier::Hot)
                    .for_each(|drive| drop(scope.spawn(move || use_files(drive))));
            });
        }
    });
}
