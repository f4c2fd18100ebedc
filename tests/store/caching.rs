//! What the cache takes in and keeps, and that it never changes an answer.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Seid, StoreOptions, View};

use crate::fixture::{Simple, Value, assert_sound, options};

fn roomy(memory_bytes: u64) -> StoreOptions {
    StoreOptions { cramped: false, segment_bytes: 256 << 10, memory_bytes, ..options(1) }
}

fn value(seid: Seid, len: usize) -> Value {
    Value { len, stamp: seid.into() }
}

fn load(db: &Simple, count: Seid, len: usize) {
    for seids in Vec::from_iter(1..=count).chunks(500) {
        let mut txn = db.begin();
        seids.iter().for_each(|&seid| txn.put(db.space, seid, &value(seid, len).bytes()).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    }
    db.store.services().sync().unwrap();
}

/// Reads objects that were loaded, and returns how many pieces came from the disk.
fn misses_reading(db: &Simple, seids: impl IntoIterator<Item = Seid>, len: usize) -> u64 {
    let (mut view, before) = (db.view(), db.store.stats().cache_misses);
    for seid in seids {
        assert_eq!(view.get(db.space, seid).unwrap().unwrap(), value(seid, len).bytes());
    }
    db.store.stats().cache_misses - before
}

#[test]
fn a_scan_does_not_push_out_what_is_read_often() {
    let (often, count, len) = (511, 12_000, 2000);
    let db = Simple::open(&SimulatedDisk::new(4), &roomy(8 << 20));
    load(&db, count, len);
    assert!(misses_reading(&db, 1..=often, len) > 400);
    assert_eq!(misses_reading(&db, 1..=often, len), 0);
    assert_eq!(misses_reading(&db, 1..=often, len), 0);
    assert!(misses_reading(&db, often + 1..=count, len) > 8000);
    assert!(misses_reading(&db, 1..=often, len) < u64::from(often) / 5);

    // A batch is fetched and then read, which must count as one use.
    let mut view = db.view();
    for seids in Vec::from_iter(often + 1..=count).chunks(50) {
        view.pin_many(db.space, seids, |_, bytes| assert!(bytes.is_some())).unwrap();
        view.unpin_all();
    }
    assert!(misses_reading(&db, 1..=often, len) < u64::from(often) / 5);
}

#[test]
fn a_load_takes_little_cache_and_a_read_brings_in_its_neighbours() {
    let (count, len) = (8000, 4000);
    let db = Simple::open(&SimulatedDisk::new(1), &roomy(100 << 20));
    load(&db, count, len);
    assert!(db.store.stats().cache_bytes < 10 << 20);
    assert_eq!(misses_reading(&db, 1..1000, len), 0);
    assert!(misses_reading(&db, [5000], len) > 8);
    assert_eq!(misses_reading(&db, [4999, 5001], len), 0);
}

#[test]
fn writes_that_reads_could_only_fetch_one_by_one_are_all_cached() {
    let (count, len) = (4000, 4000);
    let db = Simple::open(&SimulatedDisk::new(1), &roomy(100 << 20));
    let sparse = Vec::from_iter((1..=count).map(|number| number * 1000));
    for seids in sparse.chunks(500) {
        let mut txn = db.begin();
        seids.iter().for_each(|&seid| txn.put(db.space, seid, &value(seid, len).bytes()).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    }
    db.store.services().sync().unwrap();
    assert_eq!(misses_reading(&db, sparse, len), 0);
}

#[test]
fn a_store_far_larger_than_memory_reads_ahead_only_for_a_reader_in_order() {
    let (count, len) = (8000, 4000);
    let db = Simple::open(&SimulatedDisk::new(1), &roomy(8 << 20));
    load(&db, count, len);
    assert_eq!(misses_reading(&db, [5000, 4000, 7000], len), 3);
    assert!(misses_reading(&db, [6020, 6021], len) > 8);
    assert_eq!(misses_reading(&db, 6022..6028, len), 0);
}

/// Reads as the C API does.
fn read(view: &mut View, db: &Simple, seid: Seid) -> Option<Vec<u8>> {
    let quick = view.get_quickly(db.space, seid).map(<[u8]>::to_vec);
    quick.or_else(|| view.get(db.space, seid).unwrap().map(<[u8]>::to_vec))
}

/// Records of one size, written and read in order, are found without the hash table.
#[test]
fn records_in_order_stay_right_through_changes_views_and_eviction() {
    const SEIDS: Seid = 3000;
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let db = Simple::open(&SimulatedDisk::new(seed), &options(1));
        let mut model = BTreeMap::<Seid, Value>::new();
        let mut views = Vec::new();
        for _ in 0..250 {
            let first = (rng.u32(..SEIDS) / [1, 64][rng.usize(..2)]).max(1);
            let seids = first..first + [1, 3, 20, 200][rng.usize(..4)];
            match rng.u8(..10) {
                0..4 => {
                    let (mut txn, mut after) = (db.begin(), model.clone());
                    let len = [None, Some(40), Some(40), Some(40), Some(90)][rng.usize(..5)];
                    for seid in seids {
                        if let Some(value) = len.map(|len| Value { len, stamp: rng.u64(..) }) {
                            txn.put(db.space, seid, &value.bytes()).unwrap();
                            after.insert(seid, value);
                        } else {
                            txn.delete(db.space, seid).unwrap();
                            after.remove(&seid);
                        }
                    }
                    if rng.u8(..8) > 0 {
                        txn.commit(Durability::Lazy).unwrap();
                        model = after;
                    }
                }
                4 if views.len() < 3 => views.push((db.view(), model.clone())),
                4 | 5 if !views.is_empty() => drop(views.swap_remove(rng.usize(..views.len()))),
                _ => {
                    views.push((db.view(), model.clone()));
                    for (view, model) in &mut views {
                        for seid in seids.clone().chain(seids.clone()) {
                            let expected = model.get(&seid).map(|value| value.bytes());
                            assert_eq!(read(view, &db, seid), expected, "seed {seed}, {seid}");
                        }
                    }
                    views.pop();
                }
            }
        }
        assert_sound(&db.store);
    }
}

#[test]
fn readers_of_records_in_order_see_whole_commits_beside_a_writer() {
    const SEIDS: std::ops::Range<Seid> = 64..84;
    let db = Simple::open(&SimulatedDisk::new(1), &options(1));
    let write = |round: u64| {
        let mut txn = db.begin();
        let bytes = round.to_le_bytes().repeat(30 + round as usize / 3 % 2);
        SEIDS.for_each(|seid| txn.put(db.space, seid, &bytes).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    };
    write(0);
    let is_done = AtomicBool::new(false);
    let check = || {
        while !is_done.load(Relaxed) {
            let mut view = db.view();
            let first = read(&mut view, &db, SEIDS.start).unwrap();
            assert!(first.chunks(8).all(|word| word == &first[..8]));
            SEIDS.for_each(|seid| assert_eq!(read(&mut view, &db, seid).unwrap(), first));
        }
    };
    std::thread::scope(|scope| {
        let _readers = [scope.spawn(check), scope.spawn(check)];
        let written = scope.spawn(|| (1..600).for_each(write)).join();
        is_done.store(true, Relaxed);
        written.unwrap();
    });
}

/// Groups this far apart share one place among the runs, and some of them its tag too.
#[test]
fn records_far_apart_are_never_taken_for_each_other() {
    let db = Simple::open(&SimulatedDisk::new(1), &roomy(8 << 20));
    let seids_of = |group: Seid| group << 25..(group << 25) + 3;
    let mut model = BTreeMap::new();
    for (round, step) in [(0, 2), (1, 3), (2, 5)] {
        // Only the first round writes the first group, whose run keeps the place.
        let mut txn = db.begin();
        for seid in (1 + round..128).step_by(step).flat_map(seids_of) {
            if round == 2 {
                txn.delete(db.space, seid).unwrap();
                model.remove(&seid);
            } else {
                let bytes = value(seid + 9 * round, 40).bytes();
                txn.put(db.space, seid, &bytes).unwrap();
                model.insert(seid, bytes);
            }
        }
        txn.commit(Durability::Lazy).unwrap();
        let mut view = db.view();
        for seid in (1..128).chain(1..128).flat_map(seids_of) {
            assert_eq!(read(&mut view, &db, seid).as_ref(), model.get(&seid), "{seid}");
        }
    }
}
