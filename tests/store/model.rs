//! What a store should hold, as plain maps, and how to compare the two.

use std::collections::BTreeMap;
use std::rc::Rc;

use bedplate::store::{Seid, Space, Store, View};
use fastrand::Rng;

use crate::fixture::Value;

#[derive(Clone, Debug)]
pub struct SpaceModel {
    pub id: Space,
    pub frontier: Seid,
    pub objects: BTreeMap<Seid, Value>,
}

/// A partition's Spaces, by name.
pub type PartitionModel = BTreeMap<Vec<u8>, SpaceModel>;

/// A store's partitions, by name.
pub type World = BTreeMap<Vec<u8>, Rc<PartitionModel>>;

pub fn compare_store(store: &Store, world: &World) {
    let mut names = Vec::new();
    let listed = store.partitions(b"", |name| {
        names.push(name.to_vec());
        true
    });
    listed.unwrap();
    assert!(names.iter().eq(world.keys()), "partitions {names:?}");
    for (name, model) in world {
        compare_view(&mut store.partition(name, false).unwrap().view().unwrap(), model);
    }
}

pub fn compare_view(view: &mut View, model: &PartitionModel) {
    let mut spaces = Vec::new();
    let listed = view.spaces(b"", |name, space| {
        spaces.push((name.to_vec(), space));
        true
    });
    listed.unwrap();
    assert_eq!(spaces, Vec::from_iter(model.iter().map(|(name, space)| (name.clone(), space.id))));
    for space in model.values() {
        assert_eq!(view.next_seid(space.id).unwrap(), space.frontier);
        let mut seids = vec![0; space.objects.len() + 1];
        let count = view.list(space.id, 0, &mut seids).unwrap();
        assert_eq!(seids[..count], Vec::from_iter(space.objects.keys().copied()));
        for (&seid, value) in &space.objects {
            assert!(view.get(space.id, seid).unwrap() == Some(&value.bytes()), "{seid}: {value:?}");
        }
    }
}

/// Compares one Seid, through one of the ways to read.
pub fn compare_one(view: &mut View, space: &SpaceModel, seid: Seid, rng: &mut Rng) {
    let expected = space.objects.get(&seid).map(|value| value.bytes());
    match rng.u8(..6) {
        0 => assert!(view.pin(space.id, seid).unwrap() == expected.as_deref(), "pin {seid}"),
        1 => assert_eq!(view.size(space.id, seid).unwrap(), expected.map(|bytes| bytes.len())),
        2 => {
            let size = expected.as_ref().map_or(0, Vec::len);
            let (offset, mut into) = (rng.usize(..size + 9), vec![0; rng.usize(..size + 9)]);
            let read = view.read(space.id, seid, offset, &mut into).unwrap();
            let wanted = expected
                .as_ref()
                .map(|bytes| &bytes[offset.min(size)..size.min(offset + into.len())]);
            assert!(read.map(|read| &into[..read.copied]) == wanted, "read {seid} at {offset}");
        }
        3 => {
            let mut seids = vec![0; rng.usize(..9)];
            let count = view.list(space.id, seid, &mut seids).unwrap();
            let wanted = space.objects.range(seid..).map(|(&seid, _)| seid).take(seids.len());
            assert_eq!(seids[..count], Vec::from_iter(wanted));
        }
        4 => {
            let seids: Vec<Seid> =
                (0..rng.u32(..12)).map(|step| seid.saturating_add(step)).collect();
            let compare = |position: usize, bytes: Option<&[u8]>| {
                assert!(
                    bytes
                        == space
                            .objects
                            .get(&seids[position])
                            .map(|value| value.bytes())
                            .as_deref()
                );
            };
            view.pin_many(space.id, &seids, compare).unwrap();
            view.unpin_all();
        }
        _ => assert!(view.get(space.id, seid).unwrap() == expected.as_deref(), "get {seid}"),
    }
}
