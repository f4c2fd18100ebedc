//! Every state that a run's commits have left, and which of them a crash may go back to.

use std::ops::Range;

use super::model::{PARTITIONS, PartitionModel, World};

/// The earliest states that may be found, as places in the history.
#[derive(Clone, Copy, Debug, Default)]
pub struct Floor {
    /// For store transactions, which have one order across all partitions.
    store: usize,
    /// For each partition as a whole, with its PSpaces.
    partitions: [usize; PARTITIONS.len()],
}

/// What has been promised at some moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Promised {
    pub durable: Floor,
    /// What a later flush vouches for, so that even damage may not undo it in silence.
    pub vouched: Floor,
}

pub struct History {
    worlds: Vec<World>,
    pub promised: Promised,
}

impl History {
    pub fn new() -> Self {
        Self { worlds: vec![World::default()], promised: Promised::default() }
    }

    pub fn latest(&self) -> &World {
        &self.worlds[self.last()]
    }

    fn last(&self) -> usize {
        self.worlds.len() - 1
    }

    /// Records a commit. False if it changed nothing.
    pub fn commit(&mut self, change: impl FnOnce(&mut World)) -> bool {
        let mut world = self.latest().clone();
        change(&mut world);
        let is_changed = world != *self.latest();
        self.worlds.extend(is_changed.then_some(world));
        is_changed
    }

    /// The log is durable, with all that these partitions have committed.
    pub fn acknowledge(&mut self, partitions: impl IntoIterator<Item = usize>) {
        let (last, Promised { durable, vouched }) = (self.last(), &mut self.promised);
        if last > durable.store {
            *vouched = *durable;
        }
        durable.store = last;
        partitions.into_iter().for_each(|index| durable.partitions[index] = last);
    }

    pub fn acknowledge_all(&mut self) {
        self.acknowledge(0..PARTITIONS.len());
    }

    /// Goes on from what an open found, which it has made durable.
    pub fn resume(&mut self, world: World) {
        self.worlds.push(world);
        let last = self.last();
        self.promised.durable = Floor { store: last, partitions: [last; _] };
    }

    /// Checks that `found` is a prefix of the commits, and returns the model of it.
    pub fn explain(&self, found: &World, floor: Floor) -> World {
        let written = |world: &World| world.clone().map(|it| it.map(|it| it.written));
        let is_one_moment =
            self.worlds[floor.store..].iter().any(|it| written(it) == written(found));
        let world = std::array::from_fn(|index| {
            let places = floor.partitions[index]..self.worlds.len();
            self.find(index, &found[index], places).unwrap_or_else(|| {
                let older = self.find(index, &found[index], 0..self.worlds.len());
                assert!(older.is_none(), "partition {index} lost a commit that {floor:?} promises");
                let latest = &self.latest()[index];
                panic!(
                    "no commit left partition {index} as\n{:?}\nThe last left\n{latest:?}",
                    found[index]
                )
            })
        });
        assert!(
            is_one_moment,
            "the partitions are not as any one commit since {floor:?} left them"
        );
        world
    }

    fn find(
        &self,
        index: usize,
        found: &Option<PartitionModel>,
        places: Range<usize>,
    ) -> Option<Option<PartitionModel>> {
        self.worlds[places].iter().map(|world| &world[index]).rfind(|it| *it == found).cloned()
    }
}
