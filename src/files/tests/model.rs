//! Random transactions, views and restarts, against a plain map.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Rig, Setup, kind, pattern, whole};
use crate::ErrorKind;
use crate::store::{Durability, View};

type Model = BTreeMap<Vec<u8>, Vec<u8>>;

fn assert_matches(rig: &Rig, view: &mut View, model: &Model, prefix: &[u8], from: &[u8]) {
    let mut listed = Vec::new();
    let visit = |key: &[u8], info: crate::files::FileInfo| {
        listed.push((key.to_vec(), info.size as usize));
        true
    };
    rig.files.list(view, prefix, from, visit).unwrap();
    let expected = model.iter().filter(|(key, _)| key.starts_with(prefix) && ***key >= *from);
    assert_eq!(listed, Vec::from_iter(expected.map(|(key, bytes)| (key.clone(), bytes.len()))));
    for (key, _) in listed {
        assert!(whole(&rig.files.open_file(view, &key).unwrap()).unwrap() == model[&key]);
    }
}

fn transact(rig: &Rig, model: &mut Model, rng: &mut fastrand::Rng) {
    let (mut txn, mut changed) = (rig.begin(), model.clone());
    for _ in 0..rng.usize(1..5) {
        let [key, other] = [0; 2].map(|_| vec![b'a' + rng.u8(..3), b'a' + rng.u8(..3)]);
        match rng.u8(..6) {
            0 => assert_eq!(
                rig.files.delete(&mut txn, &key).unwrap(),
                changed.remove(&key).is_some()
            ),
            1 => {
                let moved = changed.remove(&key).map(|bytes| changed.insert(other.clone(), bytes));
                let outcome = kind(rig.files.rename(&mut txn, &key, &other));
                assert_eq!(outcome, moved.is_none().then_some(ErrorKind::NotFound));
            }
            2 => {
                let linked = changed.get(&key).cloned().map(|it| changed.insert(other.clone(), it));
                let outcome = kind(rig.files.link(&mut txn, &key, &other));
                assert_eq!(outcome, linked.is_none().then_some(ErrorKind::NotFound));
            }
            _ => {
                let len = [0, 5000, 5001, rng.usize(..5000), rng.usize(..90_000)][rng.usize(..5)];
                let bytes = pattern(rng.u64(..), len);
                let writer = rig.write(str::from_utf8(&key).unwrap(), &bytes).unwrap();
                rig.files.publish(&mut txn, writer).unwrap();
                assert_eq!(rig.files.stat(txn.view(), &key).unwrap().generation == 0, len <= 5000);
                changed.insert(key, bytes);
            }
        }
    }
    assert_matches(rig, txn.view(), &changed, &[b'a' + rng.u8(..3)], b"ab");
    if rng.u8(..4) > 0 {
        txn.commit(if rng.bool() { Durability::Lazy } else { Durability::Durable }).unwrap();
        *model = changed;
    }
}

#[test]
fn files_behave_as_a_map_with_snapshots() {
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut setup = Setup::new(rng.usize(1..=3));
        setup.store.descriptor_budget = Some(3);
        let mut rig = if seed % 2 == 0 { setup } else { setup.with_cold(2) }.create();
        let mut model = Model::new();
        for _ in 0..4 {
            let mut views = Vec::new();
            for _ in 0..20 {
                transact(&rig, &mut model, &mut rng);
                views.push((rig.partition.view().unwrap(), model.clone()));
                views.retain(|_| rng.u8(..3) > 0);
                rig.store.maintain(Duration::ZERO).unwrap();
            }
            rig.files.tidy().unwrap();
            for (mut view, seen) in views {
                assert_matches(&rig, &mut view, &seen, b"", b"");
            }
            rig.store.sync().unwrap();
            rig = if rng.bool() { rig.reopen() } else { rig.after_power_loss(seed) };
            assert_matches(&rig, &mut rig.partition.view().unwrap(), &model, b"", b"");
        }
        rig.assert_tidy();
    }
}
