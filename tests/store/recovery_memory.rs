//! Recovery that cannot write, and so cannot evict what it changes.

use bedplate::ErrorKind;
use bedplate::drives::Access;
use bedplate::io::{Io, SimulatedDisk};
use bedplate::store::{Durability, Seid, Store, StoreOptions};

use crate::fixture::{Simple, Value, assert_sound, options};

const OLD: Value = Value { len: 8, stamp: 1 };
/// With one object in each leaf, their index is larger than the least memory.
const LEAVES: Seid = 30_000;

fn with(access: Access, memory_bytes: u64) -> StoreOptions {
    StoreOptions { access, memory_bytes, cramped: false, ..options(1) }
}

fn seids() -> impl Iterator<Item = Seid> {
    (1..=LEAVES).map(|leaf| leaf << 8)
}

#[test]
fn a_reader_hides_an_unfinished_transaction_that_is_larger_than_its_memory() {
    let disk = SimulatedDisk::new(1);
    let db = Simple::open(&disk, &with(Access::Create, 8 << 20));
    let mut txn = db.begin();
    seids().for_each(|seid| txn.put(db.space, seid, &OLD.bytes()).unwrap());
    txn.commit(Durability::Durable).unwrap();
    let mut txn = db.begin();
    seids().for_each(|seid| txn.put(db.space, seid + seid / 256 % 2, b"new").unwrap());
    db.store.sync().unwrap();

    let reader = Simple::open(&disk.after_losing_unsynced(), &with(Access::ReadOnly, 8 << 20));
    assert!(reader.store.stats().index_bytes < 3 << 20, "{:?}", reader.store.stats());
    let is_as_before = |seid| reader.holds(seid, Some(OLD)) && reader.holds(seid + 1, None);
    assert!(seids().step_by(101).all(is_as_before));
    assert_sound(&reader.store);
}

#[test]
fn a_reader_refuses_a_log_whose_changes_do_not_fit_in_its_memory() {
    let disk = SimulatedDisk::new(2);
    let db = Simple::open(&disk, &with(Access::Create, 1 << 30));
    let mut txn = db.begin();
    seids().for_each(|seid| txn.put(db.space, seid, &OLD.bytes()).unwrap());
    txn.commit(Durability::Durable).unwrap();

    let crashed = disk.after_losing_unsynced();
    let refused = Store::open(Io::simulated(&crashed), with(Access::ReadOnly, 8 << 20));
    let error = refused.err().unwrap();
    assert!(error.kind() == ErrorKind::NoMemory && error.to_string().contains("memory_bytes"));
    assert!(Simple::open(&crashed, &with(Access::ReadOnly, 64 << 20)).holds(256, Some(OLD)));
}
