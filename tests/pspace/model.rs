//! A partition with two PSpaces and a Space of its own, as plain maps.

use std::collections::BTreeMap;
use std::rc::Rc;

use bedplate::pspace::{self, Oid, SpaceInfo};
use bedplate::store::{Seid, Space, View};

use crate::fixture::Db;

pub const NAMES: [&str; 2] = ["p", "p2"];

pub type Bytes = Rc<Vec<u8>>;

#[derive(Clone, Default, PartialEq)]
pub struct Replica {
    pub spaces: Vec<SpaceInfo>,
    pub objects: BTreeMap<Oid, Bytes>,
}

#[derive(Clone, Default, PartialEq)]
pub struct World {
    pub replicas: [Replica; 2],
    pub objects: BTreeMap<Seid, Bytes>,
}

fn objects_of(view: &mut View, space: Space) -> Vec<(Seid, Bytes)> {
    let mut seids = vec![0; 4096];
    let count = view.list(space, 0, &mut seids).unwrap();
    assert!(count < seids.len());
    let object = |&seid: &Seid| (seid, Rc::new(view.get(space, seid).unwrap().unwrap().to_vec()));
    seids[..count].iter().map(object).collect()
}

impl World {
    /// All that a view sees. The PSpaces say which site each Space belongs to.
    pub fn flushed(db: &Db) -> Self {
        let pspaces = NAMES.map(|name| (name, db.pspace(name)));
        let mut view = db.partition.view().unwrap();
        let replicas = pspaces.map(|(name, pspace)| {
            let (txn, mut replica) = (pspace.begin(None).unwrap(), Replica::default());
            for index in 0.. {
                let found = pspace::find_space(&mut view, name.as_bytes(), index).unwrap();
                let Some(space) = found else { break };
                let frontier = view.next_seid(space).unwrap();
                replica.spaces.push(SpaceInfo { frontier, ..txn.space(index).unwrap() });
                let objects = objects_of(&mut view, space).into_iter();
                replica.objects.extend(objects.map(|(seid, it)| (Oid::new(index, seid), it)));
            }
            replica
        });
        Self { replicas, objects: objects_of(&mut view, db.space()).into_iter().collect() }
    }
}

impl Replica {
    /// Where the next allocation must start, or `None` if it needs a new Space.
    pub fn next_oid(&self, count: u32) -> Option<Oid> {
        let index = self.spaces.iter().rposition(|space| space.is_local)?;
        let frontier = self.spaces[index].frontier;
        frontier.checked_add(count).map(|_| Oid::new(index as u32, frontier))
    }

    pub fn has_allocated(&self, oid: Oid) -> bool {
        let space = self.spaces.get(oid.index() as usize);
        space.is_some_and(|space| (1..space.frontier).contains(&oid.seid()))
    }
}
