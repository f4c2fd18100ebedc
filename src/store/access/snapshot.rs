//! Every partition as of one commit, with the Spaces in each.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::names::Namespace;
use super::partition::Partition;
use super::spaces::stored_id;
use super::store::Store;
use super::view::View;
use crate::store::engine::Engine;
use crate::store::key::{Key, Lane, LaneId, Seid, Space};
use crate::store::records::SpaceRecord;
use crate::store::state::{LATEST, State};
use crate::{Error, Result};

/// A whole store as of one commit. Its views promote nothing and leave the caches as they are.
pub struct Snapshot {
    /// That commit.
    pub sequence: u64,
    /// No partition or Space has had this number, or a higher one.
    pub next_number: u32,
    /// In the order of their ids, so the system partition is first.
    pub partitions: Vec<PartitionSnapshot>,
}

/// One partition of a [`Snapshot`].
pub struct PartitionSnapshot {
    /// Its number, which is 0 for the system partition.
    pub id: u32,
    /// Empty for the system partition, or if damage has lost it.
    pub name: Vec<u8>,
    /// All that it holds.
    pub view: View,
}

/// A Space that a host can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpaceListing {
    /// The Space.
    pub space: Space,
    /// Empty for a PSpace's. One that damage has lost is `lost-space-` and the id.
    pub name: Vec<u8>,
    /// `None` if damage has lost it.
    pub frontier: Option<Seid>,
}

impl Store {
    /// Takes a snapshot of every partition at once, after flushing what they have deferred.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let (services, engine) = (self.services(), self.services().engine());
        if services.check_sound().is_ok() {
            services.flush_deferred()?;
        }
        let opening = self.opening.lock();
        let mut names = partition_names(&mut self.system().view()?)?;
        if engine.options.forgives_damage {
            for (_, record) in surviving_records(engine)? {
                names.entry(record.partition).or_default();
            }
        }
        // Opened apart from the host's handles, so that they can still be dropped.
        let open = |(&id, name): (&u32, &Vec<u8>)| Partition::open(services.clone(), id, name);
        let partitions = names.iter().map(open).collect::<Result<Vec<_>>>()?;

        let (mut state, now) = (engine.lock(), Instant::now());
        state.check_readable()?;
        let sequence = state.sequence;
        let hold = |partition: &Partition| {
            let sequences = Lane::BOTH.map(|lane| {
                let lane = state.lane(partition.0.lane(lane));
                lane.hold(lane.visible, now).sequence
            });
            let mut view = View::new(partition.0.clone(), sequences, None);
            (view.sight.is_scanning, view.sight.spares_cache) = (true, true);
            PartitionSnapshot { id: partition.id(), name: partition.name().to_vec(), view }
        };
        let mut partitions: Vec<_> = partitions.iter().map(hold).collect();
        drop(state);
        drop(opening);

        if !engine.is_read_only() {
            let undropped = partition_names(&mut partitions[0].view)?;
            partitions.retain(|partition| undropped.contains_key(&partition.id));
        }
        Ok(Snapshot { sequence, next_number: engine.next_number.load(Relaxed) as u32, partitions })
    }

    /// The damage that a store which [forgives it](crate::store::StoreOptions::forgives_damage) has
    /// gone past so far.
    pub fn forgiven(&self) -> Vec<Error> {
        self.services().engine().forgiven()
    }
}

fn partition_names(system: &mut View) -> Result<BTreeMap<u32, Vec<u8>>> {
    let mut names = BTreeMap::from([(0, Vec::new())]);
    system.surviving_names(Lane::Writer, Namespace::PARTITIONS, |name, id| {
        stored_id(id).map(|id| _ = names.insert(id, name.to_vec()))
    })?;
    Ok(names)
}

/// The committed records of all Spaces, in a store that nothing changes.
fn surviving_records(engine: &Engine) -> Result<Vec<(Space, SpaceRecord)>> {
    let mut records = Vec::new();
    for lane in Lane::BOTH {
        let first = Space::new(0, lane, false).record();
        for id in engine.leaves_between(first, Key::new(first.space(), Seid::MAX), |_| true)? {
            engine.ask(|State { index, lanes, .. }| {
                let Some(leaf) = index.page(id)? else { return Ok(()) };
                let committed = |(slot, entry)| {
                    let record = SpaceRecord::from_entry(entry)?;
                    // A reader cannot undo the transactions that the log ends in.
                    let owner = lanes.get(&LaneId::new(record.partition, lane));
                    let sequence = owner.filter(|it| it.unfinished).map_or(LATEST, |it| it.visible);
                    let space = id.key(slot).recorded_space()?;
                    (leaf.version(slot, sequence).entry == entry).then_some((space, record))
                };
                records.extend(leaf.entries_and_history().filter_map(committed));
                Ok(())
            })?;
        }
    }
    Ok(records)
}

impl View {
    /// Visits a namespace. A store that forgives damage leaves out what it cannot read, and
    /// then answers false.
    fn surviving_names(
        &mut self,
        lane: Lane,
        namespace: Namespace,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<bool> {
        let listed =
            self.names(lane, namespace, b"", |key, value| visit(key, value).map(|()| true));
        let engine = &self.partition.engine;
        if !engine.options.forgives_damage || (listed.is_ok() && engine.forgiven().is_empty()) {
            return listed.map(|()| true);
        }
        self.scan_names(lane, |_, name| match name {
            Ok(name) if name.namespace == namespace => visit(name.key, name.value),
            _ => Ok(()),
        })?;
        Ok(false)
    }
}

impl PartitionSnapshot {
    /// The Spaces that a host can reach, PSpaces' too, in the order of their ids.
    pub fn spaces(&mut self) -> Result<Vec<SpaceListing>> {
        let (view, mut names) = (&mut self.view, BTreeMap::<Space, Vec<u8>>::new());
        // The system partition's records stand for partitions.
        if self.id == 0 {
            return Ok(Vec::new());
        }
        let mut is_doubtful = false;
        for lane in Lane::BOTH {
            is_doubtful |= !view.surviving_names(lane, Namespace::OWNED, |id, name| {
                names.insert(Space::from_stored_id(stored_id(id)?.swap_bytes()), name.to_vec());
                Ok(())
            })?;
        }
        if is_doubtful {
            for (space, record) in surviving_records(&view.partition.engine)? {
                if record.partition == self.id {
                    names.entry(space).or_insert_with(|| match space.lane() {
                        Lane::Writer => format!("lost-space-{}", space.id()).into(),
                        Lane::Deferred => Vec::new(),
                    });
                }
            }
        }
        let public = names.into_iter().filter(|(space, _)| Space::from_id(space.id()).is_ok());
        let listing = |(space, name): (Space, _)| {
            let record = SpaceRecord::from_entry(view.entry(space.record())?);
            Ok(SpaceListing { space, name, frontier: record.map(|record| record.frontier) })
        };
        public.map(listing).collect()
    }
}
