//! How long a generation stays, and for whom.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{KIB, Setup, pattern, whole};
use crate::drives::Access;
use crate::store::Durability::{Durable, Lazy};

#[test]
fn a_view_keeps_only_the_generation_that_it_sees() {
    let rig = Setup::new(2).create();
    rig.publish("file", &pattern(0, 20 * KIB)).unwrap();
    let mut view = rig.partition.view().unwrap();
    for seed in 1..=20 {
        rig.publish("file", &pattern(seed, 20 * KIB)).unwrap();
    }
    rig.store.maintain(Duration::MAX).unwrap();
    assert_eq!(rig.generations_on_disk(), [1, 21].into());
    let file = rig.files.open_file(&mut view, b"file").unwrap();
    drop(view);
    rig.files.tidy().unwrap();
    assert!(whole(&file).unwrap() == pattern(0, 20 * KIB));
    drop(file);
    rig.store.maintain(Duration::MAX).unwrap();
    assert_eq!(rig.generations_on_disk(), [21].into());
}

#[test]
fn a_generation_outlasts_the_lazy_commit_that_retired_it() {
    let rig = Setup::new(2).create();
    rig.publish("file", &pattern(0, 20 * KIB)).unwrap();
    rig.store.maintain(Duration::MAX).unwrap();
    let sequence = rig.delete("file", Lazy).unwrap();
    crate::store::Chore::run(&*rig.files.0).unwrap();
    assert!(rig.store.services().durable_sequence() < sequence);
    assert_eq!(rig.generations_on_disk().len(), 1);
    rig.assert_tidy();
}

#[test]
fn a_file_opened_in_a_transaction_outlives_its_abort() {
    let rig = Setup::new(2).create();
    for len in [100, 50 * KIB] {
        let mut txn = rig.begin();
        rig.files.publish(&mut txn, rig.write("file", &pattern(1, len)).unwrap()).unwrap();
        let file = rig.files.open_file(txn.view(), b"file").unwrap();
        drop(txn);
        rig.files.tidy().unwrap();
        assert!(rig.content("file").is_none() && whole(&file).unwrap() == pattern(1, len));
    }
    rig.assert_tidy();
}

#[test]
fn dropping_a_partition_removes_its_files() {
    let rig = Setup::new(2).create();
    rig.publish("kept", &pattern(0, 20 * KIB)).unwrap();
    let other = rig.store.partition(b"other", true).unwrap();
    for number in 0..100 {
        let mut writer = rig.files.create(&other, &[number], Default::default()).unwrap();
        writer.append(&pattern(1, usize::from(number) * 200)).unwrap();
        rig.files.publish_now(writer).unwrap();
    }
    drop(other);
    rig.store.drop_partition(b"other", |_, txn| rig.files.prepare_drop(txn)).unwrap();
    for rig in [rig.after_power_loss(1), rig] {
        rig.assert_tidy();
        assert_eq!(rig.generations_on_disk(), [1].into());
    }
}

#[test]
fn a_read_only_store_writes_and_sweeps_nothing() {
    let rig = Setup::new(2).create();
    rig.publish("kept", &pattern(0, 20 * KIB)).unwrap();
    rig.publish("deleted", &pattern(1, 20 * KIB)).unwrap();
    rig.delete("deleted", Durable).unwrap();
    let (mut setup, disk) = (rig.setup.clone(), rig.disk.after_losing_unsynced());
    setup.store.access = Access::ReadOnly;
    disk.observe(|operation, _| assert!(!operation.kind.changes_disk(), "{operation:?}"));
    let rig = setup.open(&disk);
    rig.files.tidy().unwrap();
    assert!(rig.content("kept") == Some(pattern(0, 20 * KIB)) && rig.write("new", b"").is_err());
    assert_eq!(rig.generations_on_disk().len(), 2);
    rig.close().unwrap();
}

#[test]
fn readers_racing_a_publisher_see_one_whole_generation() {
    let mut setup = Setup::new(3);
    // So that readers must open files again by name.
    (setup.store.background_threads, setup.store.descriptor_budget) = (true, Some(2));
    let (rig, is_over) = (setup.create(), AtomicBool::new(false));
    let version = |number: usize| vec![number as u8; 1 + number * 997];
    rig.publish("file", &version(0)).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    let bytes = rig.content("file").unwrap();
                    assert!(bytes == version(bytes[0].into()));
                }
            });
        }
        let outcome =
            (1..120).try_for_each(|number| rig.publish("file", &version(number)).map(drop));
        is_over.store(true, Relaxed);
        outcome.unwrap();
    });
    rig.assert_tidy();
}
