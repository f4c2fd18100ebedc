//! Power loss, `kill -9` and errors at every step of the identity protocol.

use parking_lot::Mutex;

use super::*;

const HOT: &[&str] = &["/a", "/b", "/c"];
const COLD: &[&str] = &["/d", "/e"];

/// What `kill -9`, and `losses` power losses, would leave at each step of `work` and at its end.
fn crashes_during(disk: &SimulatedDisk, losses: u64, work: impl FnOnce()) -> Vec<SimulatedDisk> {
    let moments = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&moments);
    disk.observe(move |it, disk| seen.lock().extend(it.kind.changes_disk().then(|| disk.clone())));
    work();
    disk.stop_observing();
    let mut moments = moments.lock().clone();
    assert!(!moments.is_empty());
    moments.push(disk.snapshot());
    let lost = moments.iter().flat_map(|it| (0..losses).map(|seed| it.after_power_loss(seed)));
    lost.collect::<Vec<_>>().into_iter().chain(moments).collect()
}

/// The store opens on `crashed`, and then lasts.
fn assert_recovers(crashed: &SimulatedDisk, access: Access, cold: &[&str]) -> [u8; 16] {
    let store_id = open(crashed, access, HOT, cold).unwrap().store_id();
    let reopened = open(&crashed.after_losing_unsynced(), Access::ReadOnly, HOT, cold).unwrap();
    assert_eq!(reopened.store_id(), store_id);
    store_id
}

#[test]
fn creation_can_be_interrupted_twice() {
    let create = |disk: &SimulatedDisk| drop(open(disk, Access::Create, HOT, &[]).unwrap());
    let disk = SimulatedDisk::new(1);
    for (index, crashed) in crashes_during(&disk, 6, || create(&disk)).iter().enumerate() {
        assert_recovers(&crashed.snapshot(), Access::Create, &[]);
        if index % 20 == 0 {
            for again in crashes_during(crashed, 1, || create(crashed)) {
                assert_recovers(&again, Access::Create, &[]);
            }
        }
    }
}

#[test]
fn rotation_can_be_interrupted_twice() {
    let disk = SimulatedDisk::new(2);
    let store_id = assert_recovers(&disk, Access::Create, &[]);
    let rotate = |disk: &SimulatedDisk| drop(open(disk, Access::ReadWrite, HOT, &[]).unwrap());
    for crashed in crashes_during(&disk, 2, || rotate(&disk)) {
        for again in crashes_during(&crashed, 1, || rotate(&crashed)) {
            assert_eq!(open(&again, Access::ReadOnly, HOT, &[]).unwrap().store_id(), store_id);
        }
    }
}

#[test]
fn a_cold_tier_is_added_whole_or_not_at_all() {
    let disk = SimulatedDisk::new(3);
    let store_id = assert_recovers(&disk, Access::Create, &[]);
    let adding = DriveOptions { adds_cold_tier: true, ..options(Access::ReadWrite, HOT, COLD) };
    let add = |disk: &SimulatedDisk| drop(open_on(Io::simulated(disk), &adding).unwrap());
    let mut outcomes = [0, 0];
    for crashed in crashes_during(&disk, 4, || add(&disk)) {
        // Either the store goes on without the tier, or it insists on it.
        let without = open(&crashed, Access::ReadOnly, HOT, &[]).map(drop);
        let with = open(&crashed, Access::ReadOnly, HOT, COLD).map(drop);
        assert_ne!(without.is_ok(), with.is_ok(), "{without:?} {with:?}");
        outcomes[usize::from(with.is_ok())] += 1;
        add(&crashed);
        assert_eq!(assert_recovers(&crashed, Access::Create, COLD), store_id);
    }
    assert!(outcomes[0] > 0 && outcomes[1] > 0);
}

#[test]
fn a_failed_rotation_may_be_tried_again() {
    for fault in [Fault::WriteError, Fault::SyncFailure, Fault::NoSpace] {
        for skipped in 0..6 {
            let disk = SimulatedDisk::new(skipped);
            let drives = open(&disk, Access::Create, HOT, &[]).unwrap();
            disk.inject(fault, skipped);
            let retry =
                || assert!(drives.rotate_tokens().is_err() && drives.rotate_tokens().is_ok());
            for crashed in crashes_during(&disk, 1, retry) {
                open(&crashed, Access::ReadOnly, HOT, &[]).unwrap();
            }
        }
    }
}

#[test]
fn an_open_that_fails_at_any_step_leaves_nothing_behind() {
    for skipped in 0.. {
        let disk = SimulatedDisk::new(skipped);
        disk.add_directory("/a");
        disk.inject(Fault::AnyError, skipped);
        let opened = Drives::open(Io::simulated(&disk), &options(Access::Create, HOT, &[])).is_ok();
        if disk.clear_faults() > 0 {
            return assert!(opened && skipped > 20);
        }
        assert!(!opened && disk.file_names("/a").is_empty());
        assert_fails(Io::simulated(&disk).open_directory("/b".as_ref()), ErrorKind::NotFound, "/b");
    }
}
