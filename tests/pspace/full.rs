//! A full store refuses the commit, never the flush, and still takes deletes.

use bedplate::ErrorKind;
use bedplate::io::SimulatedDisk;
use bedplate::pspace::{Oid, PSpace, PSpaceOptions};
use bedplate::store::{Durability, StoreOptions};

use crate::fixture::{Db, SEGMENT_BYTES, create, get, options, put};

const BYTES: u64 = 128 * SEGMENT_BYTES;

fn fill(pspace: &PSpace, len: usize) -> Vec<Oid> {
    let next = || {
        let result = create(pspace, &vec![len as u8; len]);
        result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::NoSpace, "{error}")).ok()
    };
    std::iter::from_fn(next).collect()
}

fn fill_delete_half_and_write_again(disk: &SimulatedDisk, options: &StoreOptions, len: usize) {
    let db = Db::open(disk, options);
    let pspace = db.pspace("p");
    let oids = fill(&pspace, len);
    assert!((oids.len() * len) as u64 > BYTES / 2, "only {} objects fit", oids.len());
    pspace.sync().unwrap();
    let recovered = Db::open(&disk.after_losing_unsynced(), options);
    assert!(oids.iter().all(|&oid| recovered.flushed("p", oid) == Some(vec![len as u8; len])));

    for some in oids.chunks(100) {
        let mut txn = pspace.begin(None).unwrap();
        some.iter().step_by(2).for_each(|&oid| txn.delete(oid).unwrap());
        txn.commit(Durability::Lazy).unwrap();
    }
    let refilled = fill(&pspace, len);
    assert!(refilled.len() > oids.len() / 3, "{} of {} fit again", refilled.len(), oids.len());
    assert_eq!(refilled[0].seid(), oids.last().unwrap().seid() + 1);
    assert!(get(&pspace, oids[0]).is_none() && get(&pspace, oids[1]).is_some());
    pspace.sync().unwrap();
    assert!(disk.total_allocated_bytes() <= BYTES);
    db.assert_sound();
}

#[test]
fn at_its_capacity() {
    let options = StoreOptions { capacity_bytes: Some(BYTES), ..options() };
    for len in [1000, 7000, 50_000] {
        fill_delete_half_and_write_again(&SimulatedDisk::new(1), &options, len);
    }
}

#[test]
fn on_a_full_disk() {
    let disk = SimulatedDisk::new(2);
    disk.set_size_limit(Some(BYTES));
    fill_delete_half_and_write_again(&disk, &options(), 3000);
}

#[test]
fn another_partition_cannot_take_what_was_promised() {
    let (disk, options) =
        (SimulatedDisk::new(3), StoreOptions { capacity_bytes: Some(BYTES), ..options() });
    let db = Db::open(&disk, &options);
    let pspace =
        db.pspace_with("p", PSpaceOptions { dirty_bytes: Some(1 << 20), flush_interval: None });
    let mut txn = pspace.begin(None).unwrap();
    txn.allocate(100_000).unwrap();
    txn.commit(Durability::Lazy).unwrap();
    let scattered = || (1..=80).map(|step| Oid::new(0, step * 1000));
    scattered().for_each(|oid| put(&pspace, oid, &[3; 8190]).unwrap());

    let other = db.store.partition(b"other", true).unwrap();
    let add = || {
        let mut txn = other.begin(None)?;
        let space = txn.open_space(b"filler", true)?;
        let seid = txn.allocate(space, 1)?;
        txn.put(space, seid, &[0; 4000]).and_then(|()| txn.commit(Durability::Lazy))
    };
    assert_eq!(
        std::iter::repeat_with(add).find_map(Result::err).unwrap().kind(),
        ErrorKind::NoSpace
    );
    assert!(db.flushed("p", Oid::new(0, 1000)).is_none());
    pspace.sync().unwrap();
    assert!(scattered().all(|oid| db.flushed("p", oid).unwrap() == [3; 8190]));
}

#[test]
fn a_delete_of_large_objects_that_was_taken_can_be_flushed() {
    // Their chunks are in the cold tier, so the hot one's reserve is small beside their count.
    let options = StoreOptions {
        capacity_bytes: Some(BYTES),
        cold_dirs: vec!["/cold".into()],
        cold_capacity_bytes: Some(32 << 20),
        ..options()
    };
    let disk = SimulatedDisk::new(4);
    let db = Db::open(&disk, &options);
    let pspace = db.pspace("p");
    let oids = fill(&pspace, 600_000);
    fill(&pspace, 4000);
    pspace.sync().unwrap();
    let delete = |oids: &[Oid]| {
        let mut txn = pspace.begin(None)?;
        oids.iter().try_for_each(|&oid| txn.delete(oid))?;
        txn.commit(Durability::Lazy)
    };
    if let Err(error) = delete(&oids) {
        assert_eq!(error.kind(), ErrorKind::NoSpace);
        oids.chunks(1).for_each(|one| delete(one).unwrap());
    }
    pspace.sync().unwrap();
    assert!(oids.iter().all(|&oid| db.flushed("p", oid).is_none()));
    db.assert_sound();
}
