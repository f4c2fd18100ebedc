//! Limits, dooms, read-only stores, and PSpaces that come and go.

use bedplate::ErrorKind::{Busy, Invalid, Io, Limit, NotFound};
use bedplate::drives::Access;
use bedplate::io::Fault;
use bedplate::pspace::{self, Oid};
use bedplate::store::{Durability, StoreOptions};

use crate::fixture::{Db, create, get, options, put, refusal};

#[test]
fn a_transaction_holds_a_quarter_of_the_ceiling_and_no_more() {
    let (_disk, db) = Db::fresh();
    let (pspace, quarter) = (db.pspace("p"), options().memory_bytes as usize / 4);
    for len in [100, 33_000, quarter] {
        let (bytes, mut txn) = (vec![1; len], pspace.begin(None).unwrap());
        let first = txn.allocate(100_000).unwrap();
        let oids = || (first.0..).map(Oid);
        let fitting = oids().take_while(|&oid| txn.put(oid, &bytes).is_ok()).count();
        assert!((quarter / 2..=quarter).contains(&(fitting * len)), "{fitting} of {len} bytes");
        assert_eq!(refusal(txn.commit(Durability::Lazy)), Limit);
        assert_eq!(get(&pspace, first), None);

        for _ in 0..2 {
            let mut txn = pspace.begin(None).unwrap();
            txn.allocate(100_000).unwrap();
            oids().take(fitting).for_each(|oid| txn.put(oid, &bytes).unwrap());
            txn.commit(Durability::Lazy).unwrap();
        }
        assert!(oids().take(fitting).all(|oid| get(&pspace, oid).unwrap() == bytes));
    }
}

#[test]
fn writes_are_found_whether_or_not_they_come_in_order() {
    for (stride, out_of_order_at) in [(1, 99), (3, 99), (1, 3), (3, 8), (3, 9), (1, 20)] {
        let (_disk, db) = Db::fresh();
        let (pspace, mut model) = (db.pspace("p"), std::collections::BTreeMap::new());
        let mut txn = pspace.begin(None).unwrap();
        let first = txn.allocate(200).unwrap().0;
        for step in 0..30 {
            let oid = if step == out_of_order_at { first + 1 } else { first + 5 + step * stride };
            for oid in [oid, first + 5] {
                txn.put(Oid(oid), &[step as u8]).unwrap();
                model.insert(oid, [step as u8]);
            }
            for oid in first..first + 100 {
                assert_eq!(txn.get(Oid(oid)).unwrap(), model.get(&oid).map(|it| &it[..]));
            }
        }
        txn.commit(Durability::Lazy).unwrap();
        for oid in first..first + 100 {
            assert_eq!(get(&pspace, Oid(oid)), model.get(&oid).map(|it| it.to_vec()));
        }
    }
}

#[test]
fn small_updates_of_an_object_over_dirty_bytes_start_no_flush() {
    let (_disk, db) = Db::fresh();
    let (pspace, mut bytes) = (db.pspace("p"), vec![0; 1 << 20]);
    put(&pspace, Oid::ROOT, &bytes).unwrap();
    let before = db.store.stats().put_bytes;
    for at in 0..20 {
        let mut txn = pspace.begin(None).unwrap();
        txn.update(Oid::ROOT, at, &[1]).unwrap();
        txn.commit(Durability::Lazy).unwrap();
        db.store.maintain(std::time::Duration::ZERO).unwrap();
    }
    assert!(db.store.stats().put_bytes - before <= 2 << 20);
    bytes[..20].fill(1);
    assert_eq!(get(&pspace, Oid::ROOT).unwrap(), bytes);
}

#[test]
fn an_object_that_keeps_growing_takes_memory_for_its_size() {
    let (_disk, db) = Db::fresh();
    let (pspace, bytes) = (db.pspace("p"), vec![9; 300_000]);
    let mut txn = pspace.begin(None).unwrap();
    (0..=bytes.len()).step_by(1000).for_each(|len| txn.put(Oid::ROOT, &bytes[..len]).unwrap());
    txn.commit(Durability::Lazy).unwrap();
    assert_eq!(get(&pspace, Oid::ROOT).unwrap(), bytes);
}

#[test]
fn updates_of_a_large_dirty_object_take_no_copy_and_survive_a_flush_before_their_commit() {
    let (_disk, db) = Db::fresh();
    let (pspace, mut expected) = (db.pspace("p"), vec![0; 400_000]);
    put(&pspace, Oid::ROOT, &expected).unwrap();
    for (offset, is_flushed_first) in [(7, false), (399_998, true)] {
        let (before, mut txn) = (db.store.stats().memory_bytes, pspace.begin(None).unwrap());
        txn.update(Oid::ROOT, offset, b"ab").unwrap();
        assert_eq!(db.store.stats().memory_bytes, before);
        if is_flushed_first {
            pspace.flush().unwrap();
            assert!(db.flushed("p", Oid::ROOT).unwrap() == expected);
        }
        txn.commit(Durability::Lazy).unwrap();
        expected[offset..][..2].copy_from_slice(b"ab");
        assert!(get(&pspace, Oid::ROOT).unwrap() == expected);
    }
}

#[test]
fn an_update_that_cannot_read_its_object_never_shows_half_of_it() {
    let (disk, db) = Db::fresh();
    put(&db.pspace("p"), Oid::ROOT, &[5; 400_000]).unwrap();
    db.store.checkpoint().unwrap();
    let pspace = db.pspace("p");
    let mut txn = pspace.begin(None).unwrap();
    disk.inject(Fault::ReadError, 5);
    assert_eq!(refusal(txn.update(Oid::ROOT, 0, b"x")), Io);
    assert_eq!(refusal(txn.get(Oid::ROOT)), Io);
    assert_eq!(refusal(txn.commit(Durability::Lazy)), Io);
    assert!(get(&pspace, Oid::ROOT).unwrap() == [5; 400_000]);
}

#[test]
fn a_read_only_store_reads_its_pspaces_and_writes_nothing() {
    let (disk, db) = Db::fresh();
    let oid = create(&db.pspace("p"), b"kept").unwrap();
    db.store.sync().unwrap();
    let db = Db::open(&disk.snapshot(), &StoreOptions { access: Access::ReadOnly, ..options() });
    assert_eq!(refusal(db.pspaces.open(&db.partition, b"new", true, Default::default())), Invalid);
    let pspace = db.pspace("p");
    let mut txn = pspace.begin(None).unwrap();
    assert_eq!((refusal(txn.put(oid, b"")), refusal(txn.allocate(1))), (Invalid, Invalid));
    assert_eq!(txn.get(oid).unwrap().unwrap(), b"kept");
    txn.commit(Durability::Durable).unwrap();
    pspace.export(oid).unwrap();
    db.pspaces.site().unwrap();
}

#[test]
fn a_dropped_pspace_or_partition_leaves_nothing() {
    let (_disk, db) = Db::fresh();
    let [kept, doomed] = ["a", "ab"].map(|name| db.pspace(name));
    put(&kept, Oid::ROOT, b"kept").unwrap();
    put(&doomed, Oid::ROOT, &[1; 200_000]).unwrap();
    assert_eq!(refusal(db.pspaces.drop_pspace(&db.partition, b"ab")), Busy);
    drop(doomed);
    db.pspaces.drop_pspace(&db.partition, b"ab").unwrap();
    assert_eq!(refusal(db.pspaces.drop_pspace(&db.partition, b"ab")), NotFound);
    let mut names = Vec::new();
    pspace::list(&mut db.partition.view().unwrap(), |name| (names.push(name.to_vec()), true).1)
        .unwrap();
    assert_eq!(names, [b"a"]);
    assert!(db.store.stats().live_bytes < 50_000 && get(&db.pspace("ab"), Oid::ROOT).is_none());

    put(&kept, Oid::ROOT, &[1; 200_000]).unwrap();
    let Db { partition, pspaces, store } = db;
    drop(partition);
    assert_eq!(refusal(store.drop_partition(b"main", |_, _| Ok(()))), Busy);
    drop(kept);
    store.drop_partition(b"main", |_, _| Ok(())).unwrap();
    let db = Db { partition: store.partition(b"main", true).unwrap(), pspaces, store };
    assert!(db.store.stats().live_bytes < 50_000 && get(&db.pspace("a"), Oid::ROOT).is_none());
    db.assert_sound();
}
