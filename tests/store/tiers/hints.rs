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
