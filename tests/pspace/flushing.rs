//! When commits reach the store, what they may hold meanwhile, and what a failure does.

use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::time::Duration;

use bedplate::ErrorKind;
use bedplate::io::{Fault, OperationKind, SimulatedDisk};
use bedplate::pspace::{Oid, PSpaceOptions, find_space};
use bedplate::store::{Durability, StoreOptions};

use crate::fixture::{Db, create, get, options, put, record_crash_points, refusal};

#[test]
fn an_object_updated_a_thousand_times_is_written_once() {
    let (disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    put(&pspace, Oid::ROOT, &[0; 1000]).unwrap();
    let (before, operations) = (db.store.stats(), disk.operation_count());
    let mut txn = pspace.begin(None).unwrap();
    txn.allocate(1_000_000).unwrap();
    txn.commit(Durability::Lazy).unwrap();
    (1..=1000).for_each(|round| put(&pspace, Oid::ROOT, &[round as u8; 1000]).unwrap());
    assert_eq!((disk.operation_count(), db.flushed("p", Oid::ROOT)), (operations, None));
    pspace.flush().unwrap();
    let after = db.store.stats();
    assert_eq!((after.commits - before.commits, after.put_bytes - before.put_bytes), (1, 1000));
    assert_eq!(db.flushed("p", Oid::ROOT), Some(vec![1000_u32 as u8; 1000]));
}

#[test]
fn no_survivor_refers_to_what_was_lost() {
    let (disk, db) = Db::fresh();
    let (names, mut last) = (["a", "b"], Oid(0));
    let (pspaces, space) = (names.map(|name| db.pspace(name)), db.space());
    let points = record_crash_points(&disk);
    // A chain in which each object refers to the one before: a, b, the store, a, b and so on.
    for link in 0..30 {
        let bytes = last.0.to_le_bytes().repeat(700);
        last = Oid::new(0, 2 + link / 3);
        if let Some(pspace) = pspaces.get(link as usize % 3) {
            assert_eq!(create(pspace, &bytes).unwrap(), last);
        } else {
            let mut txn = db.partition.begin(None).unwrap();
            txn.put(space, last.seid(), &bytes).unwrap();
            txn.commit(if link % 4 == 0 { Durability::Durable } else { Durability::Lazy }).unwrap();
        }
    }
    let mut lengths = std::collections::BTreeSet::new();
    for (seed, point) in (0..).zip(points.lock().unwrap().iter()) {
        let db = Db::open(&point.after_power_loss(seed), &options());
        let survives = |&link: &u32| match names.get(link as usize % 3) {
            Some(name) => db.flushed(name, Oid::new(0, 2 + link / 3)).is_some(),
            None => db.partition.view().unwrap().get(space, 2 + link / 3).unwrap().is_some(),
        };
        let length = (0..30).take_while(survives).count() as u32;
        assert!(!(length..30).any(|link| survives(&link)));
        assert_eq!(create(&db.pspace("a"), b"").unwrap().seid(), 2 + length.div_ceil(3));
        lengths.insert(length);
    }
    assert!(lengths.len() > 3, "{lengths:?}");
}

#[test]
fn transactions_go_on_while_a_flush_writes() {
    let (disk, db) = Db::fresh();
    let pspace =
        db.pspace_with("p", PSpaceOptions { dirty_bytes: Some(1 << 20), flush_interval: None });
    let oids: Vec<_> = (0..30).map(|_| create(&pspace, &[0; 5000]).unwrap()).collect();
    pspace.sync().unwrap();
    oids.iter().for_each(|&oid| put(&pspace, oid, &[1; 5000]).unwrap());
    let ((stopped, has_stopped), (resume, may_resume)) = (channel(), channel::<()>());
    let may_resume = Mutex::new(may_resume);
    disk.observe(move |operation, _| {
        if std::thread::current().name() == Some("flusher")
            && operation.kind == OperationKind::Write
        {
            _ = (stopped.send(()), may_resume.lock().unwrap().recv());
        }
    });
    std::thread::scope(|scope| {
        let flusher = std::thread::Builder::new().name("flusher".into());
        flusher.spawn_scoped(scope, || pspace.flush().unwrap()).unwrap();
        has_stopped.recv().unwrap();
        let _resume = resume;
        put(&pspace, oids[0], b"later").unwrap();
        assert_eq!(get(&pspace, oids[0]).unwrap(), b"later");
        assert!(oids[1..].iter().all(|&oid| get(&pspace, oid).unwrap() == [1; 5000]));
        assert!(oids.iter().all(|&oid| db.flushed("p", oid).unwrap() == [0; 5000]));
    });
    assert_eq!(db.flushed("p", oids[0]).unwrap(), [1; 5000]);
    assert_eq!(get(&pspace, oids[0]).unwrap(), b"later");
}

#[test]
fn a_flush_leaves_the_bytes_that_a_view_holds() {
    let (_disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    // Enough for the flush to be logged in parts, and few enough to stay in the cache.
    let oids: Vec<_> = (0..60).map(|_| create(&pspace, &[0; 100]).unwrap()).collect();
    let rewrite = |byte| {
        oids.iter().for_each(|&oid| put(&pspace, oid, &[byte; 100]).unwrap());
        pspace.flush().unwrap();
    };
    rewrite(1);
    rewrite(2);
    let mut view = db.partition.view().unwrap();
    let space = find_space(&mut view, b"p", 0).unwrap().unwrap();
    let held = view.get(space, oids[0].seid()).unwrap().unwrap();
    rewrite(3);
    assert_eq!((held, get(&pspace, oids[0]).unwrap()), (&[2; 100][..], vec![3; 100]));
}

#[test]
fn dirty_bytes_start_a_flush_in_the_background() {
    let (_disk, db) = Db::fresh();
    let pspace =
        db.pspace_with("p", PSpaceOptions { dirty_bytes: Some(100_000), flush_interval: None });
    let is_flushed = || {
        db.store.maintain(Duration::ZERO).unwrap();
        db.flushed("p", Oid::new(0, 2)).is_some()
    };
    is_flushed();
    let held = (1..).find(|_| create(&pspace, &[7; 1000]).is_ok_and(|_| is_flushed())).unwrap();
    assert!((50..=100).contains(&held), "{held}");
}

#[test]
fn a_pspace_may_have_a_shorter_interval_than_its_store() {
    let disk = SimulatedDisk::new(1);
    let db = Db::open(&disk, &StoreOptions { background_threads: true, ..options() });
    let flush_interval = Some(Duration::from_millis(1));
    let pspace = db.pspace_with("p", PSpaceOptions { dirty_bytes: None, flush_interval });
    for round in 0..3 {
        put(&pspace, Oid::ROOT, &[round]).unwrap();
        let is_durable = |_| {
            std::thread::sleep(Duration::from_millis(5));
            Db::after_crash(&disk).flushed("p", Oid::ROOT) == Some(vec![round])
        };
        assert!((0..2000).any(is_durable));
    }
}

#[test]
fn without_threads_memory_stays_under_the_ceiling() {
    let (disk, options) = (SimulatedDisk::new(1), StoreOptions { cramped: false, ..options() });
    let db = Db::open(&disk, &options);
    let partitions = [b"x", b"y", b"z"].map(|name| db.store.partition(name, true).unwrap());
    let open = |number: u8| {
        db.pspaces
            .open(&partitions[usize::from(number % 3)], &[number], true, Default::default())
            .unwrap()
    };
    let pspaces: Vec<_> = (0..24).map(open).collect();
    for round in 0..200 {
        for pspace in &pspaces {
            create(pspace, &[round; 4000]).unwrap();
        }
        assert!(db.store.stats().memory_bytes <= options.memory_bytes);
    }
    assert!(pspaces.iter().all(|pspace| get(pspace, Oid::new(0, 101)).unwrap() == [99; 4000]));
}

#[test]
fn a_flush_that_fails_at_any_write_loses_nothing() {
    let mut failures = 0;
    for skipped in 0.. {
        let (disk, db) = Db::fresh();
        let pspace = db.pspace("p");
        let mut txn = pspace.begin(None).unwrap();
        txn.allocate(u32::MAX - 2).unwrap();
        txn.commit(Durability::Lazy).unwrap();
        let oids: Vec<_> = (0..30).map(|_| create(&pspace, &[1; 5000]).unwrap()).collect();
        disk.inject(Fault::NoSpace, skipped);
        failures += u32::from(pspace.sync().is_err());
        let has_struck = disk.clear_faults() == 0;
        put(&pspace, oids[0], b"later").unwrap();
        pspace.sync().unwrap();
        let recovered = Db::after_crash(&disk);
        for pspace in [pspace, recovered.pspace("p")] {
            assert_eq!(get(&pspace, oids[0]).unwrap(), b"later");
            assert!(oids[1..].iter().all(|&oid| get(&pspace, oid).unwrap() == [1; 5000]));
        }
        recovered.assert_sound();
        if !has_struck {
            return assert!(failures > 0, "{skipped} writes");
        }
    }
}

#[test]
fn a_failed_sync_leaves_its_commit_in_doubt_and_stops_later_ones() {
    let (disk, db) = Db::fresh();
    let pspace = db.pspace("p");
    put(&pspace, Oid::ROOT, b"first").unwrap();
    let mut txn = pspace.begin(None).unwrap();
    txn.put(Oid::ROOT, b"doubtful").unwrap();
    disk.inject(Fault::SyncFailure, 0);
    assert_eq!(refusal(txn.commit(Durability::Durable)), ErrorKind::InDoubt);
    assert_eq!(refusal(put(&pspace, Oid::ROOT, b"refused")), ErrorKind::Failed);
    assert_eq!(get(&pspace, Oid::ROOT).unwrap(), b"doubtful");
}
