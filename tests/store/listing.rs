//! Listing and deleting ranges: right under every view, and with few reads.

use std::collections::BTreeSet;

use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Seid, Space, View};

use crate::fixture::{Simple, options};

const SEIDS: Seid = 24 * 256;

#[track_caller]
fn assert_lists(view: &mut View, space: Space, model: &BTreeSet<Seid>, rng: &mut fastrand::Rng) {
    for from in [0, rng.u32(..SEIDS)] {
        let mut seids = vec![0; rng.usize(1..40)];
        let expected = Vec::from_iter(model.range(from..).take(seids.len()).copied());
        let count = view.list(space, from, &mut seids).unwrap();
        assert_eq!(seids[..count], expected);
    }
}

/// Most leaves are empty at any time, and are filled again by puts, by aborts and in old views.
#[test]
fn leaves_that_were_found_empty_hide_nothing() {
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let db = Simple::open(&SimulatedDisk::new(seed), &options(1));
        let (mut committed, mut views) = (BTreeSet::new(), Vec::new());
        for _ in 0..150 {
            let (mut txn, mut model) = (db.begin(), committed.clone());
            for _ in 0..rng.usize(1..30) {
                let seid = rng.u32(1..SEIDS);
                match rng.u8(..8) {
                    0 => {
                        let range = seid..seid + rng.u32(..SEIDS);
                        let before = model.len();
                        model.retain(|seid| !range.contains(seid));
                        let deleted = txn.delete_range(db.space, range.start, range.end).unwrap();
                        assert_eq!(deleted as usize, before - model.len());
                        continue;
                    }
                    1 => _ = txn.put_to_fill(db.space, seid, rng.usize(..12_000)).unwrap(),
                    _ => txn.put(db.space, seid, b"x").unwrap(),
                }
                model.insert(seid);
                assert_lists(txn.view(), db.space, &model, &mut rng);
            }
            assert_lists(txn.view(), db.space, &model, &mut rng);
            views.push((db.view(), committed.clone()));
            if rng.u8(..4) == 0 {
                drop(txn);
            } else {
                txn.commit(Durability::Lazy).unwrap();
                committed = model;
            }
            views.push((db.view(), committed.clone()));
            views.retain(|_| rng.u8(..4) != 0);
            for (view, model) in &mut views {
                assert_lists(view, db.space, model, &mut rng);
            }
        }
    }
}

#[test]
fn a_small_range_reads_no_leaves_past_its_end() {
    let disk = SimulatedDisk::new(1);
    let db = Simple::open(&disk, &options(1));
    let mut txn = db.begin();
    (1..200).for_each(|leaf| txn.put(db.space, leaf * 256, b"x").unwrap());
    txn.commit(Durability::Lazy).unwrap();
    db.close();

    let db = Simple::open(&disk, &options(1));
    let before = db.store.stats().index_page_reads;
    assert_eq!(db.begin().delete_range(db.space, 256, 512).unwrap(), 1);
    let reads = db.store.stats().index_page_reads - before;
    assert!(reads < 20, "{reads} pages were read");
}
