//! Tiers that are added, shrunk or full.

use super::*;

#[test]
fn a_store_shrinks_into_the_hot_capacity_that_comes_with_its_new_cold_tier() {
    let disk = SimulatedDisk::new(15);
    let db = Simple::open(&disk, &options(1));
    let mut seids = Vec::from_iter(1..2 * END);
    Rng::with_seed(15).shuffle(&mut seids);
    seids.into_iter().for_each(|seid| write(&db, seid..seid + 1));
    db.close();
    let db = Simple::open(&disk, &StoreOptions { adds_cold_tier: true, ..tiered() });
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
    let db = Simple::open(&disk, &StoreOptions { adds_cold_tier: true, ..tiered() });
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
fn a_cold_tier_shrinks_into_a_lowered_capacity() {
    let disk = SimulatedDisk::new(25);
    let with = |bytes| StoreOptions {
        capacity_bytes: Some(16 << 20),
        cold_capacity_bytes: Some(bytes),
        cramped: false,
        ..tiered()
    };
    let db = Simple::open(&disk, &with(400 * SEGMENT_BYTES));
    write(&db, 1..END);
    db.partition.place(db.space, 1..END, Placement::Cold).unwrap();
    let mut txn = db.begin();
    (1..END).step_by(3).for_each(|seid| txn.delete(db.space, seid).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    settle(&db);
    db.close();
    let bytes = 92 * SEGMENT_BYTES;
    assert!(disk.allocated_bytes("/cold0") > bytes);
    let db = Simple::open(&disk, &with(bytes));
    settle(&db);
    assert!(disk.allocated_bytes("/cold0") <= bytes, "{}", disk.allocated_bytes("/cold0"));
    read(&db, (2..END).step_by(3), true);
    assert_sound(&db.store);
}

#[test]
fn a_capacity_is_checked_against_the_segments_that_the_store_was_made_with() {
    let disk = SimulatedDisk::new(26);
    let capacity_bytes = Some(32 << 20);
    Simple::open(&disk, &StoreOptions { segment_bytes: 1 << 20, capacity_bytes, ..tiered() })
        .close();
    let error = Store::open(Io::simulated(&disk), tiered()).err().unwrap();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("capacity_bytes"));
}
