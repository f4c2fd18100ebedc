//! One seeded run: random transactions, views, upkeep, reopenings and crashes, checked as it goes.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bedplate::drives::{Access, Tier};
use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Placement, Seid, Store, StoreOptions, Txn, View};
use bedplate::{ErrorKind, Result};
use fastrand::Rng;

use crate::fixture::{Value, assert_sound, open};
use crate::model::{PartitionModel, SpaceModel, World, compare_one, compare_store, compare_view};

pub struct Run {
    rng: Rng,
    disk: SimulatedDisk,
    options: StoreOptions,
    txns: BTreeMap<Vec<u8>, (Txn, PartitionModel)>,
    views: Vec<(View, Rc<PartitionModel>)>,
    store: Option<Store>,
    /// The world after each commit that a crash could still go back to, by sequence number.
    worlds: BTreeMap<u64, World>,
    /// The last commit that was acknowledged as durable.
    acknowledged: u64,
    /// The disk in the middle of each of its changes since the last step.
    crash_points: Arc<Mutex<Vec<SimulatedDisk>>>,
    /// One crash point in so many is examined.
    crash_point_stride: u64,
    pub totals: Totals,
}

/// Evidence that a run met what it was meant to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub crash_points: u64,
    pub lost_commits: u64,
    pub cleaned_segments: u64,
    pub page_reads: u64,
    pub refusals: u64,
    pub promoted_bytes: u64,
    pub demoted_bytes: u64,
    pub written_through_bytes: u64,
    pub cold_cleaned_segments: u64,
}

impl Run {
    pub fn new(seed: u64, options: StoreOptions, crash_point_stride: u64) -> Self {
        let mut run = Self {
            rng: Rng::with_seed(seed),
            disk: SimulatedDisk::new(seed),
            options,
            txns: BTreeMap::new(),
            views: Vec::new(),
            store: None,
            worlds: BTreeMap::from([(0, World::new())]),
            acknowledged: 0,
            crash_points: Arc::default(),
            crash_point_stride,
            totals: Totals::default(),
        };
        run.start();
        run
    }

    fn start(&mut self) {
        let points = self.crash_points.clone();
        self.disk.observe(move |operation, disk| {
            if operation.kind.changes_disk() {
                points.lock().unwrap().push(disk.clone());
            }
        });
        let store = open(&self.disk, &self.options);
        // As files might, so that a run's little data fills the smallest cold tier.
        let taken = self.options.cold_capacity_bytes.unwrap_or(0) / 3 * 2;
        store.services().drives().ledger().claim_existing(Tier::Cold, taken);
        let sequence = self.recovered_sequence(&store, self.acknowledged);
        self.worlds = BTreeMap::from([(sequence, self.worlds[&sequence].clone())]);
        self.store = Some(store);
        // A crash in the middle of this open may go back as far as the one before it could.
        self.crash_points.lock().unwrap().retain(|_| sequence == self.acknowledged);
        self.acknowledged = sequence;
    }

    /// Checks that a reopened store is as it was after some commit, no earlier than `acknowledged`.
    fn recovered_sequence(&self, store: &Store, acknowledged: u64) -> u64 {
        let sequence = store.stats().sequence;
        assert!(sequence >= acknowledged, "commit {acknowledged} was lost: the last is {sequence}");
        compare_store(store, &self.worlds[&sequence]);
        sequence
    }

    fn store(&self) -> &Store {
        self.store.as_ref().unwrap()
    }

    fn world(&self) -> &World {
        self.worlds.values().next_back().unwrap()
    }

    fn committed(&mut self, change: impl FnOnce(&mut World)) {
        let mut world = self.world().clone();
        change(&mut world);
        self.worlds.insert(self.store().stats().sequence, world);
    }

    fn total_capacity(&self) -> Option<u64> {
        let StoreOptions { capacity_bytes, cold_dirs, cold_capacity_bytes, .. } = &self.options;
        Some((*capacity_bytes)? + if cold_dirs.is_empty() { 0 } else { (*cold_capacity_bytes)? })
    }

    /// `None` for a refusal for lack of space, which only a store with a capacity may give.
    fn unless_full<T>(&mut self, result: Result<T>) -> Option<T> {
        let is_full = |error: &bedplate::Error| error.kind() == ErrorKind::NoSpace;
        if self.total_capacity().is_some() && result.as_ref().is_err_and(is_full) {
            self.totals.refusals += 1;
            return None;
        }
        Some(result.unwrap())
    }

    pub fn step(&mut self) {
        let acknowledged = self.acknowledged;
        let name = vec![b'p', self.rng.u8(b'0'..b'3')];
        match self.rng.u32(..1000) {
            0..20 if self.options.tiers.stress => self.place(name),
            0..420 => self.write(name),
            420..620 => self.commit(name),
            620..650 => drop(self.txns.remove(&name)),
            650..720 => self.open_or_close_view(name),
            720..900 => self.read(name),
            900..960 => _ = self.store().maintain(Duration::ZERO).unwrap(),
            960..970 => self.store().checkpoint().unwrap(),
            970..973 => self.store().compact().unwrap(),
            973..978 => assert_sound(self.store()),
            978..980 => self.drop_partition(name),
            980..988 => {
                self.store().sync().unwrap();
                self.acknowledged = self.store().stats().sequence;
            }
            ending => {
                self.restart(ending);
                return;
            }
        }
        if let Some(capacity) = self.total_capacity() {
            assert!(self.disk.total_allocated_bytes() <= capacity);
        }
        self.examine_crash_points(acknowledged);
    }

    fn examine_crash_points(&mut self, acknowledged: u64) {
        let points = std::mem::take(&mut *self.crash_points.lock().unwrap());
        for point in points {
            if self.rng.u64(..self.crash_point_stride) == 0 {
                let disk = point.after_power_loss(self.rng.u64(..));
                let is_read_only = acknowledged > 0 && self.rng.u8(..4) == 0;
                let access = if is_read_only { Access::ReadOnly } else { Access::Create };
                let store = open(&disk, &StoreOptions { access, ..self.options.clone() });
                let sequence = self.recovered_sequence(&store, acknowledged);
                assert_sound(&store);
                self.totals.crash_points += 1;
                self.totals.lost_commits += self.worlds.range(sequence + 1..).count() as u64;
            }
        }
        self.worlds = self.worlds.split_off(&self.acknowledged);
    }

    fn restart(&mut self, ending: u32) {
        let (acknowledged, stats) = (self.acknowledged, self.store().stats());
        self.totals.cleaned_segments += stats.cleaned_segments;
        self.totals.page_reads += stats.index_page_reads;
        let moved = self.store().tier_stats().counters;
        self.totals.promoted_bytes += moved.promoted_bytes;
        self.totals.demoted_bytes += moved.demoted_bytes;
        self.totals.written_through_bytes += moved.written_through_bytes;
        self.totals.cold_cleaned_segments += moved.cold_cleaned_segments;
        let survivor = match ending % 3 {
            0 => None,
            1 => Some(self.disk.after_power_loss(self.rng.u64(..))),
            _ => Some(self.disk.snapshot()),
        };
        self.txns.clear();
        self.views.clear();
        let store = self.store.take().unwrap();
        if survivor.is_none() {
            store.close().unwrap();
            self.acknowledged = stats.sequence;
        }
        self.examine_crash_points(acknowledged);
        self.disk.stop_observing();
        self.disk = survivor.unwrap_or_else(|| self.disk.after_losing_unsynced());
        self.start();
    }

    /// Closes, reopens and compares once more.
    pub fn finish(mut self) -> Totals {
        self.restart(0);
        assert_sound(self.store());
        assert_eq!(self.store().stats().pinned_bytes, 0);
        self.disk.stop_observing();
        self.totals
    }

    fn write(&mut self, name: Vec<u8>) {
        let (mut txn, mut model) = match self.txns.remove(&name) {
            Some(open) => open,
            None => {
                let Some(partition) = self.unless_full(self.store().partition(&name, true)) else {
                    return;
                };
                self.committed(|world| _ = world.entry(name.clone()).or_default());
                (partition.begin(None).unwrap(), PartitionModel::clone(&self.world()[&name]))
            }
        };
        let count = if self.rng.u8(..12) == 0 { self.rng.u32(..80) } else { self.rng.u32(1..5) };
        let written = (0..count).try_for_each(|_| change(&mut txn, &mut model, &mut self.rng));
        if self.unless_full(written).is_some() {
            self.txns.insert(name, (txn, model));
        }
    }

    fn commit(&mut self, name: Vec<u8>) {
        let names =
            if self.rng.u8(..5) == 0 { self.txns.keys().cloned().collect() } else { vec![name] };
        let open = names.into_iter().filter_map(|name| self.txns.remove_entry(&name));
        let (txns, models): (Vec<Txn>, Vec<_>) =
            open.map(|(name, (txn, model))| (txn, (name, Rc::new(model)))).unzip();
        if txns.is_empty() {
            return;
        }
        let durability = if self.rng.u8(..3) == 0 { Durability::Durable } else { Durability::Lazy };
        if let Some(sequence) = self.unless_full(Txn::commit_together(txns, durability)) {
            self.committed(|world| world.extend(models));
            if durability == Durability::Durable {
                self.acknowledged = self.acknowledged.max(sequence);
            }
        }
    }

    fn drop_partition(&mut self, name: Vec<u8>) {
        self.txns.remove(&name);
        self.views.clear();
        if self.world().contains_key(&name)
            && self.unless_full(self.store().drop_partition(&name, |_, _| Ok(()))).is_some()
        {
            self.committed(|world| drop(world.remove(&name)));
            self.acknowledged = self.store().stats().sequence;
        }
    }

    fn place(&mut self, name: Vec<u8>) {
        let Some(model) = self.world().get(&name).cloned() else { return };
        let Some(space) = self.rng.choice(model.values()) else { return };
        let first = some_seid(space, &mut self.rng);
        let seids = first..first.saturating_add(self.rng.u32(..1000));
        let placement =
            [Placement::Pinned, Placement::Cold, Placement::ByHeat][self.rng.usize(..3)];
        let placed =
            self.store().partition(&name, false).unwrap().place(space.id, seids, placement);
        // A pin may be refused while the cold tier has room.
        if !placed.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoSpace) {
            placed.unwrap();
        }
    }

    fn open_or_close_view(&mut self, name: Vec<u8>) {
        if self.views.len() > self.rng.usize(..10) {
            let (mut view, model) = self.views.swap_remove(self.rng.usize(..self.views.len()));
            compare_view(&mut view, &model);
        } else if let Some(model) = self.world().get(&name).cloned() {
            self.views.push((self.store().partition(&name, false).unwrap().view().unwrap(), model));
        }
    }

    fn read(&mut self, name: Vec<u8>) {
        let views = self.views.iter_mut().map(|(view, model)| (view, &**model));
        let own = self.txns.get_mut(&name).map(|(txn, model)| (txn.view(), &*model));
        for (view, model) in views.chain(own) {
            for space in model.values() {
                let seid = some_seid(space, &mut self.rng);
                compare_one(view, space, seid, &mut self.rng);
            }
        }
    }
}

/// Usually one that has an object, so that the data stays small and is overwritten often.
fn some_seid(space: &SpaceModel, rng: &mut Rng) -> Seid {
    let existing = space.objects.keys().nth(rng.usize(..60)).copied();
    let end = if rng.bool() { space.frontier.min(600) } else { space.frontier };
    existing.unwrap_or_else(|| rng.u32(1..end))
}

/// Makes one random change, to the transaction and to its model.
fn change(txn: &mut Txn, model: &mut PartitionModel, rng: &mut Rng) -> Result<()> {
    let name = vec![b's', rng.u8(b'0'..b'2')];
    let id = txn.open_space(&name, true)?;
    let space = model.entry(name.clone()).or_insert(SpaceModel {
        id,
        frontier: 2,
        objects: BTreeMap::new(),
    });
    assert_eq!(space.id, id);
    let seid = some_seid(space, rng);
    match rng.u32(..1000) {
        0..720 => {
            let len = match rng.u8(..40) {
                0 => rng.usize(8000..40_000),
                1 => [0, 8128, 8192, 8193, 16_256][rng.usize(..5)],
                2..12 => rng.usize(..4000),
                _ => rng.usize(..200),
            };
            let value = Value { len, stamp: rng.u64(..) };
            if rng.u8(..6) == 0 {
                txn.put_to_fill(id, seid, len)?.copy_from_slice(&value.bytes());
            } else {
                txn.put(id, seid, &value.bytes())?;
            }
            space.objects.insert(seid, value);
        }
        720..850 => {
            txn.delete(id, seid)?;
            space.objects.remove(&seid);
        }
        850..920 => {
            let count = if rng.u8(..20) == 0 { rng.u32(1..1 << 20) } else { rng.u32(1..100) };
            assert_eq!(txn.allocate(id, count)?, space.frontier);
            space.frontier += count;
        }
        920..928 => {
            let range = seid..seid.saturating_add(rng.u32(..300));
            let deleted = space.objects.range(range.clone()).count();
            space.objects.retain(|seid, _| !range.contains(seid));
            assert_eq!(txn.delete_range(id, range.start, range.end)?, deleted as u64);
        }
        928..930 => {
            txn.drop_space(id)?;
            model.remove(&name);
        }
        _ => compare_one(txn.view(), space, seid, rng),
    }
    Ok(())
}
