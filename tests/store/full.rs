//! Stores that run out of room: at their capacity, on a full disk, or at any one write.

use std::collections::BTreeMap;
use std::time::Duration;

use bedplate::ErrorKind;
use bedplate::io::{Fault, SimulatedDisk};
use bedplate::store::{Durability, Seid, StoreOptions};

use crate::fixture::{SEGMENT_BYTES, Simple, Value, assert_sound, options};

fn value(seid: Seid, round: u64) -> Value {
    Value { len: 1000, stamp: round << 32 | u64::from(seid) }
}

/// Puts from `first` on until the store refuses, and returns the Seid that it refused.
fn fill(db: &Simple, first: Seid) -> Seid {
    let is_refused = |&seid: &Seid| {
        let result = db.put(seid, value(seid, 0), Durability::Lazy);
        result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::NoSpace, "{error}")).is_err()
    };
    (first..100_000).find(is_refused).unwrap()
}

fn fill_reopen_delete_half_and_write_again(
    disk: &SimulatedDisk,
    options: &StoreOptions,
    bytes: u64,
) {
    let db = Simple::open(disk, options);
    let end = fill(&db, 1);
    assert!(u64::from(end) * 1000 > bytes * 7 / 10, "only {end} objects fit");
    db.close();

    let db = Simple::open(disk, options);
    assert!(db.holds(end, None) && (1..end).all(|seid| db.holds(seid, Some(value(seid, 0)))));
    let end = fill(&db, end);
    for first in (1..end).step_by(200) {
        let mut txn = db.begin();
        (first..end.min(first + 200))
            .step_by(2)
            .for_each(|seid| txn.delete(db.space, seid).unwrap());
        txn.commit(Durability::Durable).unwrap();
    }
    let refilled = fill(&db, end) - end;
    assert!(refilled > end * 4 / 10, "{refilled} objects fit after {} were deleted", end / 2);
    assert!((2..end).step_by(2).all(|seid| db.holds(seid, Some(value(seid, 0)))));
    assert!(disk.total_allocated_bytes() <= bytes);
    assert_sound(&db.store);
}

#[test]
fn a_store_at_its_capacity_deletes_and_writes_again() {
    let bytes = 160 * SEGMENT_BYTES;
    let options = StoreOptions { capacity_bytes: Some(bytes), ..options(2) };
    fill_reopen_delete_half_and_write_again(&SimulatedDisk::new(1), &options, bytes);
}

#[test]
fn a_store_on_a_full_disk_deletes_and_writes_again() {
    let (disk, bytes) = (SimulatedDisk::new(2), 160 * SEGMENT_BYTES);
    disk.set_size_limit(Some(bytes));
    fill_reopen_delete_half_and_write_again(&disk, &options(1), bytes);
}

#[test]
fn a_nearly_full_store_takes_overwrites_and_then_comes_to_rest() {
    // Enough segments that the room kept for a round of cleaning is more than its least.
    let options = StoreOptions { capacity_bytes: Some(512 * SEGMENT_BYTES), ..options(1) };
    let disk = SimulatedDisk::new(6);
    let db = Simple::open(&disk, &options);
    let large = |seid, round| Value { len: 4000, ..value(seid, round) };
    let mut rng = fastrand::Rng::with_seed(6);
    let mut end = 1;
    for percent in [75, 85] {
        let count = (512 * SEGMENT_BYTES * percent / 100 / 4000) as Seid;
        (end..count).for_each(|seid| _ = db.put(seid, large(seid, 0), Durability::Lazy).unwrap());
        end = count;
        for durability in [Durability::Lazy, Durability::Durable] {
            let cleaned_before = db.store.stats().cleaned_segments;
            for seid in std::iter::repeat_with(|| rng.u32(1..end)).take(1000) {
                db.put(seid, large(seid, 0), durability).unwrap();
            }
            assert!((0..2000).any(|_| !db.store.maintain(Duration::ZERO).unwrap()));
            assert!(db.store.stats().cleaned_segments > cleaned_before);
            let operations = disk.operation_count();
            assert!(!db.store.maintain(Duration::from_secs(60)).unwrap());
            assert_eq!(disk.operation_count(), operations);
        }
    }
    assert_sound(&db.store);
}

#[test]
fn a_full_store_recovers_from_power_loss_and_deletes() {
    let options = StoreOptions { capacity_bytes: Some(64 * SEGMENT_BYTES), ..options(1) };
    let disk = SimulatedDisk::new(7);
    let db = Simple::open(&disk, &options);
    let end = fill(&db, 1);
    assert!((0..2000).any(|_| !db.store.maintain(Duration::ZERO).unwrap()));
    db.store.sync().unwrap();

    let db = Simple::open(&disk.after_power_loss(7), &options);
    assert!((1..end).all(|seid| db.holds(seid, Some(value(seid, 0)))));
    let mut txn = db.begin();
    txn.delete_range(db.space, 1, end / 2).unwrap();
    txn.commit(Durability::Durable).unwrap();
    assert!(fill(&db, end) - end > end / 3);
    assert_sound(&db.store);
}

#[test]
fn puts_between_deletes_cannot_use_up_the_reserve() {
    let options = StoreOptions { capacity_bytes: Some(64 * SEGMENT_BYTES), ..options(1) };
    let db = Simple::open(&SimulatedDisk::new(3), &options);
    let mut end = fill(&db, 1);
    for seid in 1..120 {
        let mut txn = db.begin();
        txn.delete(db.space, seid * 5).unwrap();
        txn.commit(Durability::Durable).unwrap();
        end = fill(&db, end);
    }
    assert_sound(&db.store);
}

#[test]
fn a_full_store_drops_more_spaces_than_one_batch_holds() {
    let options = StoreOptions { capacity_bytes: Some(64 * SEGMENT_BYTES), ..options(1) };
    let db = Simple::open(&SimulatedDisk::new(5), &options);
    let mut txn = db.begin();
    let names = (0..40).map(|number| format!("a Space with a long name, {number}"));
    let spaces: Vec<_> = names.map(|name| txn.open_space(name.as_bytes(), true).unwrap()).collect();
    txn.commit(Durability::Durable).unwrap();
    fill(&db, 1);
    let mut txn = db.begin();
    spaces.iter().for_each(|&space| txn.drop_space(space).unwrap());
    txn.commit(Durability::Durable).unwrap();
    assert!(spaces.iter().all(|&space| db.view().next_seid(space).is_err()));
    assert_sound(&db.store);
}

#[test]
fn what_a_view_pins_comes_free_when_it_closes() {
    let options = StoreOptions { capacity_bytes: Some(96 * SEGMENT_BYTES), ..options(1) };
    let db = Simple::open(&SimulatedDisk::new(4), &options);
    let end = fill(&db, 1);
    let mut view = db.view();
    let mut txn = db.begin();
    txn.delete_range(db.space, 1, end / 3).unwrap();
    txn.commit(Durability::Lazy).unwrap();
    let pinned_end = fill(&db, end);
    assert!(pinned_end - end < end / 10);
    assert!(view.get(db.space, 1).unwrap() == Some(&value(1, 0).bytes()));
    drop(view);
    assert!(fill(&db, pinned_end) - pinned_end > end / 5);
}

#[test]
fn no_space_at_any_one_write_loses_nothing_and_needs_no_reopen() {
    let mut refusals = 0;
    for skipped in 0.. {
        let disk = SimulatedDisk::new(skipped);
        let db = Simple::open(&disk, &options(2));
        disk.inject(Fault::NoSpace, skipped);
        let mut expected = BTreeMap::new();
        for round in 0..90 {
            let seid = 1 + round as Seid % 20;
            let value = Value { len: 5000, stamp: round };
            let durability = if round % 3 == 0 { Durability::Durable } else { Durability::Lazy };
            match db.put(seid, value, durability).map_err(|error| error.kind()) {
                // It is visible, and the next flush makes it durable.
                Ok(_) | Err(ErrorKind::InDoubt) => _ = expected.insert(seid, value),
                Err(kind) => {
                    assert_eq!(kind, ErrorKind::NoSpace);
                    refusals += 1;
                }
            }
        }
        let has_struck = disk.clear_faults() == 0;
        db.put(99, value(99, 0), Durability::Durable).unwrap();
        let recovered = Simple::open(&disk.after_power_loss(skipped), &options(2));
        for db in [db, recovered] {
            assert!((1..=20).all(|seid| db.holds(seid, expected.get(&seid).copied())), "{skipped}");
            assert_sound(&db.store);
        }
        if !has_struck {
            return assert!(skipped > 30 && refusals > 0, "{skipped} writes, {refusals} refusals");
        }
    }
}

#[test]
fn a_full_store_writes_again_each_time_that_three_segments_worth_is_deleted() {
    for stride in [1, 7] {
        let options = StoreOptions { capacity_bytes: Some(64 * SEGMENT_BYTES), ..options(1) };
        let db = Simple::open(&SimulatedDisk::new(6), &options);
        let mut end = fill(&db, 1);
        let mut victims = (1..end).step_by(stride);
        for _ in 0..2 {
            let mut txn = db.begin();
            victims.by_ref().take(96).for_each(|seid| txn.delete(db.space, seid).unwrap());
            txn.commit(Durability::Lazy).unwrap();
            let before = end;
            end = fill(&db, end);
            assert!(end - before >= 30, "{} fit after 96 were deleted", end - before);
        }
    }
}
