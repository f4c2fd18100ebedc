//! Copies that cannot be read.

use super::*;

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
fn a_check_drops_more_damaged_shadows_than_it_lists() {
    let (disk, end) = (SimulatedDisk::new(24), 1200);
    let db = Simple::open(&disk, &tiered());
    write(&db, 1..end);
    db.partition.place(db.space, 1..end, Placement::Cold).unwrap();
    db.partition.place(db.space, 1..end, Placement::Pinned).unwrap();
    db.store.checkpoint().unwrap();
    for name in disk.file_names("/cold0").iter().filter(|name| name.starts_with("segments")) {
        let path = format!("/cold0/{name}");
        let len = disk.file_bytes(&path).unwrap().len() as u64;
        (0..len).step_by(900).for_each(|offset| _ = disk.flip_bit(&path, offset, 3));
    }
    let report = db.store.check(|_| ()).unwrap();
    assert_eq!((report.damaged, report.damage.len()), (1199, 1000));
    db.partition.place(db.space, 1..end, Placement::Cold).unwrap();
    read(&db, 1..end, true);
    assert_sound(&db.store);
}
