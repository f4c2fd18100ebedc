//! Power loss, and an error, at every step of publishing and deleting.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::{KIB, Rig, Setup, pattern};
use crate::Result;
use crate::io::{Fault, Io, OpenMode};
use crate::store::Durability::{Durable, Lazy};

/// What the keys "a" and "b" hold after each commit of [`story`]: a pattern's seed and length.
const STATES: [[Option<(u64, usize)>; 2]; 7] = [
    [None, None],
    [Some((1, 50_000)), None],
    [Some((2, 70_001)), None],
    [Some((3, 100)), Some((4, 9_000))],
    [None, Some((3, 100))],
    [None, Some((5, 30_000))],
    [None, None],
];

fn bytes(state: usize, key: usize) -> Option<Vec<u8>> {
    STATES[state][key].map(|(seed, len)| pattern(seed, len))
}

/// Counts in `durable` each state that has been promised.
fn story(rig: Rig, durable: &AtomicUsize) -> Result<()> {
    let write = |key, state, index| rig.write(key, &bytes(state, index).unwrap());
    for state in [1, 2] {
        rig.files.publish_now(write("a", state, 0)?)?;
        durable.store(state, Relaxed);
    }
    write("discarded", 2, 0)?.finish()?;
    let mut txn = rig.partition.begin(None)?;
    rig.files.publish(&mut txn, write("a", 1, 0)?)?;
    drop(txn);
    let mut txn = rig.partition.begin(None)?;
    rig.files.publish(&mut txn, write("a", 3, 0)?)?;
    rig.files.publish(&mut txn, write("b", 3, 1)?)?;
    txn.commit(Lazy)?;
    rig.store.maintain(std::time::Duration::ZERO)?;
    let mut txn = rig.partition.begin(None)?;
    rig.files.rename(&mut txn, b"a", b"b")?;
    txn.commit(Durable)?;
    durable.store(4, Relaxed);
    rig.files.tidy()?;
    rig.files.publish_now(write("b", 5, 1)?)?;
    durable.store(5, Relaxed);
    rig.delete("b", Lazy)?;
    rig.close()
}

fn assert_recovered(rig: &Rig, least: usize, context: &str) {
    rig.assert_tidy();
    let found = [rig.content("a"), rig.content("b")];
    let is_a_state =
        (least..STATES.len()).any(|state| found == [0, 1].map(|key| bytes(state, key)));
    assert!(is_a_state, "{context}: no state from {least} on matches");
}

#[test]
fn power_loss_leaves_the_old_or_the_new_and_no_orphan() {
    for setup in [Setup::new(3), Setup::new(1).with_cold(2)] {
        let (rig, durable) = (setup.create(), Arc::new(AtomicUsize::new(0)));
        let moments = Arc::new(Mutex::new(Vec::new()));
        let (seen, promised, disk) = (moments.clone(), durable.clone(), rig.disk.clone());
        disk.observe(move |operation, disk| {
            if operation.kind.changes_disk() {
                seen.lock().push((operation.clone(), disk.clone(), promised.load(Relaxed)));
            }
        });
        story(rig, &durable).unwrap();
        disk.stop_observing();
        assert!(moments.lock().len() > 80);
        for (operation, disk, least) in moments.lock().iter() {
            for disk in [
                disk.after_losing_unsynced(),
                disk.after_power_loss(operation.index),
                disk.snapshot(),
            ] {
                assert_recovered(&setup.open(&disk), *least, &format!("{operation:?}"));
            }
        }
        assert_recovered(&setup.open(&disk.after_losing_unsynced()), 6, "closed");
    }
}

#[test]
fn an_error_at_any_step_loses_nothing_that_was_promised() {
    for fault in [Fault::AnyError, Fault::NoSpace, Fault::SyncFailure] {
        for skipped in 0.. {
            let (rig, durable) = (Setup::new(2).create(), AtomicUsize::new(0));
            let (setup, disk) = (rig.setup.clone(), rig.disk.clone());
            disk.inject(fault, skipped);
            let outcome = story(rig, &durable);
            if disk.clear_faults() > 0 {
                assert!(outcome.is_ok() && skipped > 10);
                break;
            }
            let least = if outcome.is_ok() { 6 } else { durable.into_inner() };
            let rig = setup.open(&disk.after_power_loss(skipped));
            assert_recovered(&rig, least, &format!("{fault:?} after {skipped}"));
        }
    }
}

#[test]
fn the_sweep_covers_every_partition_and_spares_what_is_not_its_own() {
    let rig = Setup::new(2).create();
    let other = rig.store.partition(b"other", true).unwrap();
    for number in 0..10 {
        let partition = if number % 2 == 0 { &rig.partition } else { &other };
        let mut writer = rig.files.create(partition, &[b'0' + number], Default::default()).unwrap();
        writer.append(&pattern(number.into(), 20 * KIB)).unwrap();
        rig.files.publish_now(writer).unwrap();
    }
    let _reader = rig.open("2").unwrap();
    rig.delete("2", Durable).unwrap();
    // It is long enough to have put checksums in the registry.
    let _unfinished = rig.write("long", &pattern(0, 4200 * KIB)).unwrap();
    rig.store.sync().unwrap();

    let disk = rig.disk.snapshot();
    let directory = Io::simulated(&disk).open_directory("/hot0".as_ref()).unwrap();
    let foreign = [
        "notes.g1".into(),
        format!("{}.g3.bak", "a".repeat(64)),
        format!("{}.g900000", "a".repeat(64)),
    ];
    foreign.iter().for_each(|name| drop(directory.open(name, OpenMode::CreateNew).unwrap()));
    let rig = rig.setup.open(&disk);
    // These lose their keys before the census comes to them, and are still needed.
    let mut view = rig.partition.view().unwrap();
    rig.delete("0", Durable).unwrap();
    let mut txn = rig.begin();
    rig.files.delete(&mut txn, b"4").unwrap();
    let mut fresh = rig.write("fresh", &pattern(7, 60 * KIB)).unwrap();
    fresh.finish().unwrap();
    rig.files.tidy().unwrap();
    drop(txn);
    rig.files.publish_now(fresh).unwrap();

    assert!(
        super::whole(&rig.files.open_file(&mut view, b"0").unwrap()).unwrap()
            == pattern(0, 20 * KIB)
    );
    assert!(rig.content("4") == Some(pattern(4, 20 * KIB)));
    assert!(rig.content("fresh") == Some(pattern(7, 60 * KIB)));
    assert!(rig.open("fresh").unwrap().info().generation > 11);
    drop(view);
    let directory = Io::simulated(&disk).open_directory("/hot0".as_ref()).unwrap();
    foreign.iter().for_each(|name| directory.unlink(name).unwrap());
    rig.assert_tidy();
    assert_eq!(rig.generations_on_disk().len(), 9);
}

#[test]
fn a_clean_close_spares_the_next_open_its_sweep_unless_one_was_left_undone() {
    let rig = Setup::new(2).create();
    rig.publish("kept", &pattern(1, 50 * KIB)).unwrap();
    let rig = rig.reopen();
    assert!(rig.files.0.sweep.is_done());
    let mut orphan = rig.write("orphan", &pattern(2, 50 * KIB)).unwrap();
    orphan.finish().unwrap();
    let rig = rig.after_power_loss(1).reopen();
    assert_eq!(rig.generations_on_disk().len(), 2);
    rig.assert_tidy();
    assert!(rig.reopen().files.0.sweep.is_done());
}
