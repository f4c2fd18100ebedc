//! Memory and disk stay bounded, however much is written.

use std::time::Duration;

use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Seid, StoreOptions};

use crate::fixture::{SEGMENT_BYTES, Simple, Value, assert_sound, options};

const OBJECTS: Seid = 500;
const OBJECT_BYTES: u64 = 2000;
const LIVE_BYTES: u64 = OBJECTS as u64 * OBJECT_BYTES;
/// The reserve, the open segments, and garbage too little to clean.
const FIXED_BYTES: u64 = 48 * SEGMENT_BYTES;

fn value(seid: Seid, round: u64) -> Value {
    Value { len: OBJECT_BYTES as usize, stamp: round << 32 | u64::from(seid) }
}

fn overwrite_all(db: &Simple, round: u64) {
    let mut seids: Vec<Seid> = (1..=OBJECTS).collect();
    fastrand::Rng::with_seed(round).shuffle(&mut seids);
    for seids in seids.chunks(5) {
        let mut txn = db.begin();
        seids
            .iter()
            .for_each(|&seid| txn.put(db.space, seid, &value(seid, round).bytes()).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    }
}

fn finish_upkeep(db: &Simple) {
    while db.store.maintain(Duration::from_secs(60)).unwrap() {}
}

#[test]
fn a_view_held_through_many_overwrites_pins_one_copy() {
    let disk = SimulatedDisk::new(1);
    let db = Simple::open(&disk, &options(2));
    overwrite_all(&db, 0);
    let mut view = db.view();
    for round in 1..=100 {
        overwrite_all(&db, round);
        assert!(
            disk.total_allocated_bytes() < 2 * LIVE_BYTES * 3 / 2 + FIXED_BYTES,
            "round {round}"
        );
    }
    assert!(
        (1..=OBJECTS)
            .all(|seid| view.get(db.space, seid).unwrap() == Some(&value(seid, 0).bytes()))
    );
    let stats = db.store.stats();
    assert!((LIVE_BYTES..LIVE_BYTES * 101 / 100).contains(&stats.pinned_bytes), "{stats:?}");
    assert_eq!(stats.oldest_view.unwrap().0, view.sequence());
    drop(view);
    finish_upkeep(&db);
    let stats = db.store.stats();
    assert!(stats.pinned_bytes == 0 && stats.live_bytes < LIVE_BYTES * 105 / 100, "{stats:?}");
    assert_sound(&db.store);
}

#[test]
fn deleting_most_objects_gives_the_disk_back_while_the_store_is_open() {
    let disk = SimulatedDisk::new(2);
    let db = Simple::open(&disk, &options(1));
    let count = 10 * OBJECTS;
    (1..=count).for_each(|seid| _ = db.put(seid, value(seid, 0), Durability::Lazy).unwrap());
    let mut txn = db.begin();
    (1..=count).filter(|seid| seid % 10 != 0).for_each(|seid| txn.delete(db.space, seid).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    assert!(disk.total_allocated_bytes() > 10 * LIVE_BYTES);
    finish_upkeep(&db);
    assert!(disk.total_allocated_bytes() < LIVE_BYTES * 3 / 2 + FIXED_BYTES);
    assert!((10..=count).step_by(10).all(|seid| db.holds(seid, Some(value(seid, 0)))));
}

#[test]
fn a_transaction_far_larger_than_memory_commits_or_aborts_whole() {
    let (disk, memory_bytes) = (SimulatedDisk::new(3), 8 << 20);
    let options =
        StoreOptions { cramped: false, segment_bytes: 256 << 10, memory_bytes, ..options(1) };
    let db = Simple::open(&disk, &options);
    // Sparse Seids, so that the index alone outgrows the ceiling.
    let seids = || (1..=24_000).map(|number: Seid| number * 300);
    for (round, commits) in [(0, true), (1, false)] {
        let mut txn = db.begin();
        for seid in seids() {
            txn.put(db.space, seid, &value(seid, round).bytes()).unwrap();
            if seid % 30_000 == 0 {
                assert!(db.store.stats().memory_bytes <= memory_bytes, "{:?}", db.store.stats());
            }
        }
        assert!(db.holds(300, (round > 0).then(|| value(300, 0))));
        if commits {
            txn.commit(Durability::Lazy).unwrap();
        }
    }
    assert!(seids().step_by(7).all(|seid| db.holds(seid, Some(value(seid, 0)))));
    assert!(db.store.stats().memory_bytes <= memory_bytes);
}

#[test]
fn recovery_undoes_a_transaction_far_larger_than_memory_within_the_index_share() {
    let disk = SimulatedDisk::new(9);
    let db = Simple::open(&disk, &options(1));
    // One to a leaf of the index.
    let seids = (1..=2000).map(|number| number * 256);
    let mut txn = db.begin();
    seids.clone().for_each(|seid| txn.put(db.space, seid, b"unfinished").unwrap());
    db.store.sync().unwrap();

    let recovered = Simple::open(&disk.after_power_loss(9), &options(1));
    let index_bytes = recovered.store.stats().index_bytes;
    assert!(index_bytes < 128 << 10, "the index takes {index_bytes} bytes");
    assert!(seids.into_iter().all(|seid| recovered.holds(seid, None)));
    assert_sound(&recovered.store);
}
