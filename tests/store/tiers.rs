//! What goes to which tier, and when.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bedplate::io::{Fault, Io, OperationKind, SimulatedDisk};
use bedplate::store::{
    Durability, Level, Listener, Placement, Seid, Store, StoreOptions, TierCounters,
};
use bedplate::{Error, ErrorKind};
use fastrand::Rng;

use crate::damage::{damage, damage_in};
use crate::fixture::{SEGMENT_BYTES, Simple, Value, add_cold_tier, assert_sound, options};

const BUCKET: Seid = 16;
/// About 1,500 objects fit in the hot tier, and 150 in the cache.
const HOT_SEGMENTS: u64 = 72;
const END: Seid = 3200;

fn tiered() -> StoreOptions {
    let mut options = options(1);
    add_cold_tier(&mut options, HOT_SEGMENTS);
    options.tiers.bucket_seids = BUCKET.into();
    options
}

fn value(seid: Seid) -> Value {
    Value { len: 1000, stamp: seid.into() }
}

fn settle(db: &Simple) {
    while db.store.maintain(Duration::ZERO).unwrap() {}
}

fn write(db: &Simple, seids: Range<Seid>) {
    seids.for_each(|seid| _ = db.put(seid, value(seid), Durability::Lazy).unwrap());
}

fn loaded(disk: &SimulatedDisk) -> Simple {
    let db = Simple::open(disk, &tiered());
    write(&db, 1..END);
    settle(&db);
    db
}

fn moved(db: &Simple) -> TierCounters {
    db.store.tier_stats().counters
}

/// Reads and checks objects, and returns how many came from the cold tier.
fn read(db: &Simple, seids: impl IntoIterator<Item = Seid>, is_scanning: bool) -> u64 {
    let (before, mut view) = (moved(db).cold_reads, db.view());
    view.set_scanning(is_scanning);
    for (count, seid) in seids.into_iter().enumerate() {
        assert!(view.get(db.space, seid).unwrap() == Some(&value(seid).bytes()), "{seid}");
        if count % 16 == 0 {
            settle(db);
        }
    }
    moved(db).cold_reads - before
}

/// How many of these are only in the cold tier, found without warming them.
fn cold_count(db: &Simple, seids: Range<Seid>) -> u64 {
    read(db, END - 400..END, true);
    read(db, seids, true)
}

fn warm(db: &Simple, seids: Range<Seid>) {
    let mut rng = Rng::with_seed(1);
    read(db, (0..seids.len() * 8).map(|_| rng.u32(seids.clone())), false);
    read(db, END - 1000..END, true);
}

#[test]
fn a_load_is_demoted_oldest_first_in_whole_buckets_and_in_seid_order() {
    let disk = SimulatedDisk::new(1);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..END);
    assert!(disk.allocated_bytes("/drive0") <= HOT_SEGMENTS * SEGMENT_BYTES);
    let cold = cold_count(&db, 1..END) as Seid;
    assert!((1500..2400).contains(&cold) && (cold + 1).is_multiple_of(BUCKET), "{cold}");
    assert_eq!(cold_count(&db, 1..cold + 1), cold.into());

    let files = disk.file_names("/cold0").into_iter();
    let bytes = files.map(|name| disk.file_bytes(format!("/cold0/{name}")).unwrap());
    let bytes = bytes.max_by_key(Vec::len).unwrap();
    let start = |seid| {
        let wanted = value(seid).bytes();
        (0..bytes.len()).find(|&at| bytes[at] == wanted[0] && bytes[at..].starts_with(&wanted))
    };
    assert_eq!(start(10).unwrap() - start(1).unwrap(), 9 * 1012);
    assert_sound(&db.store);
}

#[test]
fn what_is_read_again_is_promoted_and_outlasts_a_scan_and_a_reopen() {
    let disk = SimulatedDisk::new(2);
    let db = loaded(&disk);
    read(&db, 1..END, false);
    assert_eq!(moved(&db).promoted_bytes, 0);
    warm(&db, 1..600);
    // The count varies with what the cache holds.
    let assert_mostly_hot = |db: &Simple| {
        let cold = cold_count(db, 1..600);
        assert!(cold < 200, "{cold}");
    };
    assert_mostly_hot(&db);
    read(&db, 600..END, false);
    assert_mostly_hot(&db);
    db.close();

    // Without their heat, these lowest Seids would be the first to make way.
    let db = Simple::open(&disk, &tiered());
    write(&db, END..END + 1500);
    assert!(moved(&db).demoted_bytes > 1_000_000);
    assert_mostly_hot(&db);
    assert_sound(&db.store);
}

#[test]
fn what_was_just_written_is_not_the_first_to_leave_a_tier_that_is_all_warm() {
    let db = loaded(&SimulatedDisk::new(16));
    warm(&db, END - 1700..END);
    let before = moved(&db).demoted_bytes;
    write(&db, END..END + 8 * BUCKET);
    settle(&db);
    assert!(moved(&db).demoted_bytes > before);
    assert_eq!(cold_count(&db, END..END + 8 * BUCKET), 0);
}

#[test]
fn a_scanning_view_promotes_nothing() {
    let db = loaded(&SimulatedDisk::new(3));
    let mut rng = Rng::with_seed(3);
    assert!(read(&db, (0..3000).map(|_| rng.u32(1..600)), true) > 1000);
    assert_eq!(moved(&db).promoted_bytes, 0);
}

#[test]
fn demoting_what_has_shadows_writes_no_data() {
    let disk = SimulatedDisk::new(4);
    let db = loaded(&disk);
    db.partition.place(db.space, 1..320, Placement::Pinned).unwrap();
    db.close();
    let db = Simple::open(&disk, &tiered());
    assert_eq!(cold_count(&db, 1..320), 0);
    let before = disk.traffic("/cold0").written_bytes;
    db.partition.place(db.space, 1..320, Placement::Cold).unwrap();
    assert_eq!(disk.traffic("/cold0").written_bytes, before);
    assert_eq!(cold_count(&db, 1..320), 319);
    assert_sound(&db.store);
}

#[test]
fn a_pin_holds_across_a_reopen_and_for_large_objects_until_it_is_lifted() {
    let (disk, large) = (SimulatedDisk::new(5), Value { len: 100_000, stamp: 5 });
    let mut options = tiered();
    options.tiers.write_through_bytes = 64 << 10;
    let db = Simple::open(&disk, &options);
    db.put(400, large, Durability::Lazy).unwrap();
    db.partition.place(db.space, 1..416, Placement::Pinned).unwrap();
    db.close();

    let db = Simple::open(&disk, &options);
    db.put(401, large, Durability::Lazy).unwrap();
    write(&db, 1..400);
    write(&db, 416..END);
    assert_eq!(cold_count(&db, 1..400), 0);
    let before = moved(&db).cold_reads;
    assert!(db.holds(400, Some(large)) && db.holds(401, Some(large)));
    assert_eq!(moved(&db).cold_reads, before);

    let error = db.partition.place(db.space, 416..END, Placement::Pinned).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoSpace);
    db.partition.place(db.space, 1..416, Placement::ByHeat).unwrap();
    write(&db, END..END + 2000);
    assert_eq!(cold_count(&db, 1..400), 399);
    assert_sound(&db.store);
}

#[test]
fn a_pin_gives_way_to_a_commit_that_has_no_other_room() {
    let db = Simple::open(&SimulatedDisk::new(6), &tiered());
    db.partition.place(db.space, 0..Seid::MAX, Placement::Pinned).unwrap();
    write(&db, 1..END);
    assert!(read(&db, 1..END, true) > 0);
}

#[test]
fn an_object_larger_than_the_hot_tier_is_written_through_and_survives_power_loss() {
    let (disk, large) = (SimulatedDisk::new(7), Value { len: 3 << 20, stamp: 7 });
    let db = Simple::open(&disk, &tiered());
    let before = disk.traffic("/drive0").written_bytes;
    let mut txn = db.begin();
    txn.put(db.space, 1, &large.bytes()).unwrap();
    assert!(txn.view().get(db.space, 1).unwrap() == Some(&large.bytes()));
    db.store.checkpoint().unwrap();
    txn.put(db.space, 2, &large.bytes()).unwrap();
    txn.commit(Durability::Durable).unwrap();
    assert!(disk.traffic("/drive0").written_bytes - before < 1 << 20);

    let db = Simple::open(&disk.after_losing_unsynced(), &tiered());
    let mut aborted = db.begin();
    aborted.put(db.space, 3, &Value { stamp: 8, ..large }.bytes()).unwrap();
    drop(aborted);
    assert!(db.holds(1, Some(large)) && db.holds(2, Some(large)) && db.holds(3, None));
    db.store.compact().unwrap();
    assert!(db.store.tier_stats().used_bytes[1] < 8 << 20);
    assert_sound(&db.store);
}

#[test]
fn a_bucket_that_is_read_during_its_demotion_stays() {
    let disk = SimulatedDisk::new(8);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..1000);
    let (view, space) = (Mutex::new(Some(db.view())), db.space);
    // The first write of the cold segments is of the oldest bucket, after it has been chosen.
    disk.observe(move |operation, _| {
        let is_segments = operation.path.to_string_lossy().contains("segments");
        if operation.kind == OperationKind::Write
            && operation.path.starts_with("/cold0")
            && is_segments
        {
            let view = view.lock().unwrap().take();
            view.into_iter().for_each(|mut view| assert!(view.get(space, 3).unwrap().is_some()));
        }
    });
    (1000..END).find(|&seid| {
        write(&db, seid..seid + 1);
        moved(&db).demoted_bytes > 0
    });
    disk.stop_observing();
    assert_eq!([1..BUCKET, BUCKET..2 * BUCKET].map(|seids| read(&db, seids, true)), [0, 16]);
    assert_sound(&db.store);
}

#[derive(Default)]
struct Errors(Mutex<Vec<String>>);

impl Listener for Errors {
    fn message(&self, _: Level, _: &str) {}

    fn background_error(&self, error: &Error) {
        self.0.lock().unwrap().push(error.to_string());
    }
}

#[test]
fn a_hot_copy_that_is_damaged_or_unreadable_gives_way_to_its_shadow() {
    let (disk, errors) = (SimulatedDisk::new(9), Arc::new(Errors::default()));
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..10);
    db.partition.place(db.space, 1..10, Placement::Cold).unwrap();
    db.partition.place(db.space, 1..10, Placement::Pinned).unwrap();
    write(&db, 20..21);
    db.close();
    assert!(damage(&disk, value(5)) > 0 && damage(&disk, value(20)) > 0);

    let db = Simple::open(&disk, &StoreOptions { listener: Some(errors.clone()), ..tiered() });
    assert_eq!(read(&db, 4..7, false), 1);
    disk.inject(Fault::ReadError, 0);
    assert!(db.holds(7, Some(value(7))));
    assert_eq!(moved(&db).shadow_rescues, 2);
    assert!(errors.0.lock().unwrap().iter().all(|error| error.contains("/drive0")));
    assert_eq!(errors.0.lock().unwrap().len(), 2);
    assert_eq!(db.view().get(db.space, 20).unwrap_err().kind(), ErrorKind::Corrupt);
    assert_eq!(db.store.check(|_| ()).unwrap().damaged, 1);
}

#[test]
fn a_failed_cold_read_costs_the_rest_of_its_batch_no_hot_copy() {
    let disk = SimulatedDisk::new(17);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..BUCKET + 1);
    db.partition.place(db.space, 1..BUCKET + 1, Placement::Cold).unwrap();
    db.partition.place(db.space, 1..BUCKET, Placement::Pinned).unwrap();
    db.close();
    let db = Simple::open(&disk, &tiered());
    assert!(db.holds(1, Some(value(1))));
    // The hot objects are one request, and the cold one is the next.
    disk.inject(Fault::ReadError, 1);
    db.view().scan(db.space, |_, _, _| Ok(())).unwrap();
    assert_eq!((disk.clear_faults(), moved(&db).shadow_rescues), (0, 0));
}

#[test]
fn one_failed_read_does_not_keep_a_step_of_buckets_hot() {
    let disk = SimulatedDisk::new(18);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..1000);
    disk.inject(Fault::ReadError, 0);
    write(&db, 1000..END);
    assert_eq!((disk.clear_faults(), cold_count(&db, 1..1000)), (0, 999));
}

#[test]
fn a_shadow_that_a_check_finds_damaged_is_written_again() {
    let disk = SimulatedDisk::new(14);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..10);
    db.partition.place(db.space, 1..10, Placement::Cold).unwrap();
    db.partition.place(db.space, 1..10, Placement::Pinned).unwrap();
    db.store.checkpoint().unwrap();
    assert_eq!(damage_in(&disk, "/cold0", value(5)), 1);
    assert!(db.store.check(|_| ()).unwrap().damage[0].object.is_none());
    db.close();
    let db = Simple::open(&disk, &tiered());
    db.partition.place(db.space, 1..10, Placement::Cold).unwrap();
    assert_eq!(read(&db, 1..10, true), 9);
    assert_sound(&db.store);
}

#[test]
fn a_store_shrinks_into_the_hot_capacity_that_comes_with_its_new_cold_tier() {
    let disk = SimulatedDisk::new(15);
    let db = Simple::open(&disk, &options(1));
    let mut seids = Vec::from_iter(1..2 * END);
    Rng::with_seed(15).shuffle(&mut seids);
    seids.into_iter().for_each(|seid| write(&db, seid..seid + 1));
    db.close();
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..200);
    settle(&db);
    assert!(disk.allocated_bytes("/drive0") <= HOT_SEGMENTS * SEGMENT_BYTES);
    assert_sound(&db.store);
}

#[test]
fn a_cold_tier_can_be_added_to_a_full_store_and_is_then_needed() {
    let disk = SimulatedDisk::new(10);
    let alone = StoreOptions { cold_dirs: Vec::new(), ..tiered() };
    let db = Simple::open(&disk, &alone);
    let end = (1..).find(|&seid| db.put(seid, value(seid), Durability::Lazy).is_err()).unwrap();
    db.close();
    let db = Simple::open(&disk, &tiered());
    write(&db, end..END);
    assert_eq!(cold_count(&db, 1..end / 2), (end / 2 - 1).into());
    assert_sound(&db.store);
    db.close();
    let error = Store::open(Io::simulated(&disk), alone).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::WrongDrive);
}

#[test]
fn more_buckets_than_the_table_holds_are_demoted_while_there_is_room() {
    let (disk, small) = (SimulatedDisk::new(11), Value { len: 10, stamp: 0 });
    let db = Simple::open(&disk, &tiered());
    let mut txn = db.begin();
    (1..2000).for_each(|bucket| txn.put(db.space, bucket * BUCKET, &small.bytes()).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    settle(&db);
    let stats = db.store.tier_stats();
    assert!((100..300).contains(&stats.hot_buckets), "{stats:?}");
    assert_eq!(stats.live_bytes[1], (1999 - stats.hot_buckets) * 22);
    assert!((1..2000).all(|bucket| db.holds(bucket * BUCKET, Some(small))));
}

#[test]
fn two_full_tiers_refuse_lose_nothing_and_write_again_after_deletes() {
    let disk = SimulatedDisk::new(12);
    let options = StoreOptions { cold_capacity_bytes: Some(100 * SEGMENT_BYTES), ..tiered() };
    let fill = |db: &Simple, first: Seid| {
        let refusal = |seid| Some((seid, db.put(seid, value(seid), Durability::Lazy).err()?));
        let (end, error) = (first..10_000).find_map(refusal).unwrap();
        assert_eq!(error.kind(), ErrorKind::NoSpace);
        end
    };
    let db = Simple::open(&disk, &options);
    write(&db, 1..END);
    warm(&db, 1..600);
    let end = fill(&db, END);
    // Shadows take no room from what is new.
    let stats = db.store.tier_stats();
    assert!(stats.live_bytes.iter().sum::<u64>() < u64::from(end) * 1100, "{stats:?}");
    assert!(u64::from(end) * 1000 > (HOT_SEGMENTS + 100) * SEGMENT_BYTES * 7 / 10, "{end}");
    db.close();

    let db = Simple::open(&disk, &options);
    read(&db, 1..end, false);
    for first in (1..2000).step_by(100) {
        let mut txn = db.begin();
        (first..first + 100).step_by(2).for_each(|seid| txn.delete(db.space, seid).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    }
    let refilled = fill(&db, end);
    assert!(refilled - end > 700, "{} fit after 1,000 were deleted", refilled - end);
    read(&db, (2..2000).step_by(2).chain(2001..refilled), false);
    assert!(disk.allocated_bytes("/cold0") <= 100 * SEGMENT_BYTES);
    assert_sound(&db.store);
}

#[test]
fn no_space_at_any_one_write_of_two_tiers_loses_nothing() {
    let mut options = tiered();
    options.tiers.stress = true;
    for skipped in (0..).step_by(3) {
        let disk = SimulatedDisk::new(skipped);
        let db = Simple::open(&disk, &options);
        disk.inject(Fault::NoSpace, skipped);
        let mut expected = [None; 4];
        for round in 0..24 {
            let (number, value) = (round % 4, Value { len: 700 * round, stamp: round as u64 });
            if db.put(1 + number as Seid * BUCKET, value, Durability::Lazy).is_ok() {
                expected[number] = Some(value);
            }
            let kind = db.store.maintain(Duration::ZERO).err().map(|error| error.kind());
            assert!(matches!(kind, None | Some(ErrorKind::NoSpace)), "{skipped}: {kind:?}");
        }
        let has_struck = disk.clear_faults() == 0;
        db.store.sync().unwrap();
        for db in [Simple::open(&disk.after_power_loss(skipped), &options), db] {
            let mut seids = (1..).step_by(BUCKET as usize).zip(expected);
            assert!(seids.all(|(seid, value)| db.holds(seid, value)), "{skipped}");
            assert_sound(&db.store);
        }
        if !has_struck {
            return assert!(skipped > 30);
        }
    }
}

#[test]
fn threads_read_and_write_while_both_tiers_are_stressed() {
    let mut options = StoreOptions { background_threads: true, ..tiered() };
    options.tiers.stress = true;
    let db = Simple::open(&SimulatedDisk::new(13), &options);
    let value =
        |seid: Seid| Value { len: [300, 2000, 12_000][seid as usize % 3], stamp: seid.into() };
    (1..600).for_each(|seid| _ = db.put(seid, value(seid), Durability::Lazy).unwrap());
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (db, mut rng) = (&db, Rng::with_seed(thread));
            scope.spawn(move || {
                for _ in 0..600 {
                    let seid = rng.u32(1..600);
                    match rng.u8(..100) {
                        0 => {
                            db.partition.place(db.space, seid..seid + 50, Placement::Cold).unwrap()
                        }
                        1..40 => _ = db.put(seid, value(seid), Durability::Lazy).unwrap(),
                        _ => assert!(db.holds(seid, Some(value(seid)))),
                    }
                }
            });
        }
    });
    assert!(moved(&db).promoted_bytes > 0);
    assert_sound(&db.store);
}
