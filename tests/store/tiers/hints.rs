//! Ranges that the host places.

use super::*;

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

/// The cold reads that it takes to check a large object.
fn cold_chunks(db: &Simple, seid: Seid, value: Value) -> u64 {
    read(db, END - 400..END, true);
    let (before, mut view) = (moved(db).cold_reads, db.view());
    view.set_scanning(true);
    assert!(view.get(db.space, seid).unwrap() == Some(&value.bytes()));
    moved(db).cold_reads - before
}

#[test]
fn a_pin_leaves_the_chunks_of_an_object_that_is_replaced_deleted_or_never_committed() {
    // Each of the two has a part of the same bucket of chunks.
    let [pinned, neighbour] = [1, 2].map(|stamp| Value { len: 30_000, stamp });
    for ending in ["replaced", "deleted", "aborted", "kept"] {
        let db = Simple::open(&SimulatedDisk::new(19), &tiered());
        db.partition.place(db.space, 1..BUCKET, Placement::Pinned).unwrap();
        let mut txn = db.begin();
        txn.put(db.space, 1, &pinned.bytes()).unwrap();
        if ending == "aborted" {
            drop(txn);
        } else {
            txn.commit(Durability::Lazy).unwrap();
        }
        db.put(BUCKET, neighbour, Durability::Lazy).unwrap();
        let mut txn = db.begin();
        match ending {
            "replaced" => txn.put(db.space, 1, b"small").unwrap(),
            "aborted" => {}
            _ => txn.delete(db.space, 1).unwrap(),
        }
        if ending == "kept" {
            (100..200).for_each(|seid| txn.put(db.space, seid, &value(seid).bytes()).unwrap());
            drop(txn);
        } else {
            txn.commit(Durability::Lazy).unwrap();
        }
        write(&db, 100..END);
        let expected = if ending == "kept" { 0 } else { 4 };
        assert_eq!(cold_chunks(&db, BUCKET, neighbour), expected, "{ending}");
    }
}

#[test]
fn placing_a_large_object_leaves_the_pin_of_one_whose_chunks_are_beside_its_own() {
    let [pinned, neighbour] = [1, 2].map(|stamp| Value { len: 30_000, stamp });
    for placement in [Placement::ByHeat, Placement::Cold] {
        let db = Simple::open(&SimulatedDisk::new(20), &tiered());
        db.partition.place(db.space, 1..BUCKET, Placement::Pinned).unwrap();
        db.put(1, pinned, Durability::Lazy).unwrap();
        db.put(BUCKET, neighbour, Durability::Lazy).unwrap();
        db.partition.place(db.space, BUCKET..BUCKET + 1, placement).unwrap();
        write(&db, 100..END);
        assert_eq!(cold_chunks(&db, 1, pinned), 0, "{placement:?}");
    }
}

#[test]
fn a_pin_that_found_no_space_to_be_saved_in_is_saved_later() {
    for is_closed_at_once in [false, true] {
        let disk = SimulatedDisk::new(21);
        let db = loaded(&disk);
        db.store.checkpoint().unwrap();
        db.partition.place(db.space, END..END + 10 * BUCKET, Placement::Pinned).unwrap();
        disk.inject(Fault::NoSpace, 0);
        if !is_closed_at_once {
            settle(&db);
        }
        db.close();
        assert_eq!(disk.clear_faults(), 0);
        let db = Simple::open(&disk, &tiered());
        write(&db, END..2 * END);
        assert_eq!(cold_count(&db, END..END + 10 * BUCKET), 0);
    }
}

#[test]
fn a_pin_is_saved_when_both_tiers_are_full() {
    let disk = SimulatedDisk::new(22);
    let full = StoreOptions { cold_capacity_bytes: Some(40 * SEGMENT_BYTES), ..tiered() };
    let db = Simple::open(&disk, &full);
    let fill = |db: &Simple, first| {
        (first..END).find(|&seid| db.put(seid, value(seid), Durability::Lazy).is_err()).unwrap()
    };
    let end = fill(&db, 1);
    db.close();
    let db = Simple::open(&disk, &full);
    let end = fill(&db, end);
    db.partition.place(db.space, END..END + 10 * BUCKET, Placement::Pinned).unwrap();
    db.close();
    let db = Simple::open(&disk, &tiered());
    write(&db, end..3 * END);
    assert_eq!(cold_count(&db, END..END + 10 * BUCKET), 0);
}

#[test]
fn a_large_range_is_placed_cold_in_short_steps() {
    let disk = SimulatedDisk::new(23);
    let mut options = StoreOptions { capacity_bytes: Some(64 << 20), cramped: false, ..tiered() };
    options.segment_bytes = 256 << 10;
    let db = Arc::new(Simple::open(&disk, &options));
    let large = Value { len: 60_000, stamp: 0 };
    (1..300).for_each(|seid| _ = db.put(seid, large, Durability::Lazy).unwrap());
    db.store.checkpoint().unwrap();
    // The count moves once in a step.
    let counts = Arc::new(Mutex::new(vec![0]));
    let (seen, observed) = (counts.clone(), db.clone());
    disk.observe(move |operation, _| {
        if operation.kind == OperationKind::Read {
            seen.lock().unwrap().push(moved(&observed).demotion_written_bytes);
        }
    });
    db.partition.place(db.space, 1..300, Placement::Cold).unwrap();
    disk.stop_observing();
    let mut counts = counts.lock().unwrap();
    counts.push(moved(&db).demotion_written_bytes);
    assert_eq!(counts.last(), Some(&(299 * 60_012)));
    assert!(counts.windows(2).all(|pair| pair[1] - pair[0] < 9 << 20));
}

#[test]
fn the_pins_of_a_space_end_when_its_drop_commits() {
    let db = Simple::open(&SimulatedDisk::new(30), &tiered());
    let other_bytes = || {
        let stats = db.store.stats();
        stats.memory_bytes - stats.cache_bytes - stats.index_bytes
    };
    let drop_space = || {
        let mut txn = db.begin();
        txn.drop_space(db.space).unwrap();
        txn
    };
    for first in (0..4000).map(|range| range * 2 * BUCKET) {
        db.partition.place(db.space, first..first + 1, Placement::Pinned).unwrap();
    }
    let unpinned_bytes = other_bytes() - 4000 * size_of::<[u64; 2]>() as u64;
    drop(drop_space());
    assert!(other_bytes() > unpinned_bytes);
    drop_space().commit(Durability::Durable).unwrap();
    assert!(other_bytes() < unpinned_bytes);
}
