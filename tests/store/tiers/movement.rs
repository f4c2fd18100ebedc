//! What moves by itself.

use super::*;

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
