//! A host that does one random thing at a time, and checks every answer against the model.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use bedplate::drives::Tier;
use bedplate::files::{self, File, FileOptions, FileWriter};
use bedplate::pspace::{self, PSpace, PSpaceOptions};
use bedplate::store::{Durability, Partition, Placement, Txn, View};
use bedplate::{ErrorKind, Result};
use fastrand::Rng;

use super::changes::{change_key, change_object, change_pspace, hoard, some_key};
use super::history::History;
use super::model::{
    Bytes, PARTITIONS, PartitionModel, Reader, SpaceModel, World, Written, compare_one,
};
use super::scenario::Db;

const PSPACES: [&[u8]; 2] = [b"a", b"b"];

struct HeldView {
    view: View,
    model: PartitionModel,
    /// The PSpaces were flushed before it was opened, so it sees them as the model has them.
    is_flushed: bool,
}

/// What is held open in one partition.
#[derive(Default)]
struct Handles {
    txn: Option<(Txn, Written)>,
    views: Vec<HeldView>,
    pspaces: BTreeMap<&'static [u8], PSpace>,
    /// With all that it is to hold, of which it may have only the first part.
    writer: Option<(FileWriter, Bytes)>,
    files: Vec<(File, Bytes)>,
}

pub struct Host {
    handles: [Handles; PARTITIONS.len()],
    rng: Rng,
    pub db: Db,
    /// Damage has hidden whether something was created, so the model cannot go on.
    pub has_lost_track: bool,
}

/// Records the outcome of a commit in these partitions. One that fails has not happened, unless it
/// says that it is in doubt.
fn record<T>(
    history: &mut History,
    outcome: Result<T>,
    durability: Durability,
    change: impl FnOnce(&mut World),
) -> Result<()> {
    if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::InDoubt) {
        return outcome.map(drop);
    }
    let before = history.latest().clone();
    if history.commit(change) && outcome.is_ok() && durability == Durability::Durable {
        let after = history.latest().clone();
        history.acknowledge((0..PARTITIONS.len()).filter(|&index| before[index] != after[index]));
    }
    outcome.map(drop)
}

fn model_mut(world: &mut World, index: usize) -> &mut PartitionModel {
    world[index].as_mut().expect("the partition exists")
}

impl Host {
    pub fn new(db: Db, rng: Rng) -> Self {
        Self { handles: Default::default(), rng, db, has_lost_track: false }
    }

    pub fn into_db(self) -> Db {
        self.db
    }

    pub fn act(&mut self, history: &mut History) -> Result<()> {
        let index = self.rng.usize(..PARTITIONS.len());
        let Some(model) = history.latest()[index].clone() else {
            return self.create_partition(index, history);
        };
        let store = &self.db.store;
        match self.rng.u32(..1000) {
            0..15 => self.place(index, &model),
            15..300 => self.write(index, &model),
            300..450 => self.commit(index, history),
            450..465 => self.abandon(index),
            465..545 => self.write_file(index, &model),
            545..680 => self.use_pspace(index, &model, history),
            680..690 => self.close_or_drop_pspace(index, &model, history),
            690..750 => self.open_or_close_view(index, model),
            750..890 => self.read(index),
            890..958 => store.maintain(Duration::ZERO).map(drop),
            958..965 => self.db.files.tidy(),
            965..977 => store.checkpoint(),
            977..982 => store.compact(),
            982..987 => self.db.check(),
            987..990 => self.drop_partition(index, history),
            _ => store.sync().map(|()| history.acknowledge_all()),
        }
    }

    /// What a host does when a commit is in doubt for want of space: it waits a little, and syncs.
    pub fn retry(&mut self, history: &mut History) -> Result<()> {
        self.db.store.maintain(Duration::ZERO)?;
        self.db.store.sync().map(|()| history.acknowledge_all())
    }

    pub fn hoard(&mut self, history: &mut History) -> Result<()> {
        let index = self.rng.usize(..PARTITIONS.len());
        let Some(model) = history.latest()[index].clone() else { return Ok(()) };
        let (mut txn, mut written) = self.take_txn(index, &model)?;
        hoard(&mut txn, &mut written, &mut self.rng)?;
        self.handles[index].txn = Some((txn, written));
        self.commit(index, history)
    }

    /// Lengthens the segment table of each tier that has no ceiling, by a section or two.
    pub fn grow_table(&mut self) -> Result<()> {
        let (services, count) = (self.db.store.services(), self.rng.u32(150..400));
        let drives = services.drives();
        let is_boundless =
            |&tier: &Tier| drives.drive_count(tier) > 0 && drives.ledger().capacity(tier).is_none();
        let mut tiers = Tier::ALL.into_iter().filter(is_boundless);
        tiers.try_for_each(|tier| services.sut().ensure_free(tier, count))
    }

    fn partition(&self, index: usize) -> Result<Partition> {
        self.db.store.partition(PARTITIONS[index], false)
    }

    fn durability(&mut self, one_in: u8) -> Durability {
        if self.rng.u8(..one_in) == 0 { Durability::Durable } else { Durability::Lazy }
    }

    /// Looks at what a creation did, since it may fail after its commit. A fault strikes only once.
    fn look<T>(&mut self, look: impl Fn(&Self) -> Result<Option<T>>) -> Result<Option<T>> {
        look(self).or_else(|_| look(self)).inspect_err(|_| self.has_lost_track = true)
    }

    fn create_partition(&mut self, index: usize, history: &mut History) -> Result<()> {
        let created = self.db.store.partition(PARTITIONS[index], true);
        let found = self.look(|host| match host.partition(index) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        })?;
        assert!(found.is_some() || created.is_err());
        history.commit(|world| world[index] = found.map(|_| PartitionModel::default()));
        created.map(drop)
    }

    fn drop_partition(&mut self, index: usize, history: &mut History) -> Result<()> {
        self.handles[index] = Handles::default();
        let Db { store, files, .. } = &self.db;
        let dropped = store.drop_partition(PARTITIONS[index], |_, txn| files.prepare_drop(txn));
        record(history, dropped, Durability::Durable, |world| world[index] = None)
    }

    fn take_txn(&mut self, index: usize, model: &PartitionModel) -> Result<(Txn, Written)> {
        match self.handles[index].txn.take() {
            Some(open) => Ok(open),
            None => Ok((self.partition(index)?.begin(None)?, Written::clone(&model.written))),
        }
    }

    fn write(&mut self, index: usize, model: &PartitionModel) -> Result<()> {
        let (mut txn, mut written) = self.take_txn(index, model)?;
        let rng = &mut self.rng;
        for _ in 0..if rng.u8(..12) == 0 { rng.u32(..80) } else { rng.u32(1..5) } {
            match rng.u8(..40) {
                0 => change_key(&self.db.files, &mut txn, &mut written, rng)?,
                _ => change_object(&mut txn, &mut written, rng)?,
            }
        }
        self.handles[index].txn = Some((txn, written));
        Ok(())
    }

    fn commit(&mut self, index: usize, history: &mut History) -> Result<()> {
        let chosen = if self.rng.u8(..5) == 0 { 0..PARTITIONS.len() } else { index..index + 1 };
        let open = chosen.filter_map(|index| Some((index, self.handles[index].txn.take()?)));
        let (txns, models): (Vec<Txn>, Vec<_>) =
            open.map(|(index, (txn, written))| (txn, (index, Rc::new(written)))).unzip();
        if txns.is_empty() {
            return Ok(());
        }
        let durability = self.durability(3);
        record(history, Txn::commit_together(txns, durability), durability, |world| {
            models
                .into_iter()
                .for_each(|(index, written)| model_mut(world, index).written = written);
        })
    }

    fn abandon(&mut self, index: usize) -> Result<()> {
        (self.handles[index].txn, self.handles[index].writer) = (None, None);
        Ok(())
    }

    /// Starts a file, or ends the one that was started and publishes it in the open transaction.
    fn write_file(&mut self, index: usize, model: &PartitionModel) -> Result<()> {
        let Some((mut writer, bytes)) = self.handles[index].writer.take() else {
            use files::Placement::*;
            let (partition, rng) = (self.partition(index)?, &mut self.rng);
            let len = [5000, 5001, rng.usize(..5000), rng.usize(..20_000), rng.usize(..70_000)];
            let bytes = Bytes::random(len[rng.usize(..5)], rng);
            let placement = [Split, Hot, Cold][rng.usize(..3)];
            let options = FileOptions { expected_bytes: rng.u64(..2) * 30_000, placement };
            let mut writer = self.db.files.create(&partition, &some_key(rng), options)?;
            writer.append(bytes.part(0, rng.usize(..60_000)))?;
            self.handles[index].writer = Some((writer, bytes));
            return Ok(());
        };
        writer.append(&bytes.get()[writer.size() as usize..])?;
        let (mut txn, mut written) = self.take_txn(index, model)?;
        written.files.insert(writer.key().to_vec(), bytes);
        self.db.files.publish(&mut txn, writer)?;
        self.handles[index].txn = Some((txn, written));
        Ok(())
    }

    fn use_pspace(
        &mut self,
        index: usize,
        model: &PartitionModel,
        history: &mut History,
    ) -> Result<()> {
        let name = PSPACES[self.rng.usize(..PSPACES.len())];
        let Some(pspace) = self.handles[index].pspaces.get(name).cloned() else {
            return self.open_pspace(index, name, history);
        };
        let (mut txn, mut space) = (pspace.begin(None)?, model.pspaces[name].clone());
        for _ in 0..if self.rng.u8(..12) == 0 { 30 } else { self.rng.u8(1..5) } {
            change_pspace(&mut txn, &mut space, &mut self.rng)?;
        }
        if self.rng.u8(..10) == 0 {
            return Ok(());
        }
        let durability = self.durability(10);
        record(history, txn.commit(durability), durability, |world| {
            Rc::make_mut(&mut model_mut(world, index).pspaces).insert(name.to_vec(), space);
        })
    }

    fn open_pspace(
        &mut self,
        index: usize,
        name: &'static [u8],
        history: &mut History,
    ) -> Result<()> {
        let dirty_bytes = [None, Some(1), Some(20_000)][self.rng.usize(..3)];
        let options = PSpaceOptions { dirty_bytes, flush_interval: None };
        // One that was closed after writes had stopped could not flush, so it is behind the model.
        self.db.store.services().check_sound()?;
        let partition = self.partition(index)?;
        let opened = self.db.pspaces.open(&partition, name, true, options);
        if let Some(id) = self.look(|_| pspace::find_space(&mut partition.view()?, name, 0))? {
            history.commit(|world| {
                let pspaces = Rc::make_mut(&mut model_mut(world, index).pspaces);
                assert_eq!(pspaces.entry(name.to_vec()).or_insert(SpaceModel::new(id)).id, id);
            });
        }
        self.handles[index].pspaces.insert(name, opened?);
        Ok(())
    }

    fn close_or_drop_pspace(
        &mut self,
        index: usize,
        model: &PartitionModel,
        history: &mut History,
    ) -> Result<()> {
        let name = PSPACES[self.rng.usize(..PSPACES.len())];
        self.handles[index].pspaces.remove(name);
        if self.rng.u8(..3) > 0 || !model.pspaces.contains_key(name) {
            return Ok(());
        }
        let dropped = self.db.pspaces.drop_pspace(&self.partition(index)?, name);
        record(history, dropped, Durability::Durable, |world| {
            Rc::make_mut(&mut model_mut(world, index).pspaces).remove(name);
        })
    }

    fn place(&mut self, index: usize, model: &PartitionModel) -> Result<()> {
        use Placement::*;
        let Some(space) = self.rng.choice(model.written.spaces.values()) else { return Ok(()) };
        let first = space.some_seid(&mut self.rng);
        let seids = first..first.saturating_add(self.rng.u32(..1000));
        let placement = [Pinned, Cold, ByHeat][self.rng.usize(..3)];
        self.partition(index)?.place(space.id, seids, placement)
    }

    fn open_or_close_view(&mut self, index: usize, model: PartitionModel) -> Result<()> {
        let views = &mut self.handles[index].views;
        if views.len() <= self.rng.usize(..4) {
            let is_flushed = self.rng.bool() && self.db.store.services().check_sound().is_ok();
            if is_flushed {
                self.db.store.services().flush_deferred()?;
            }
            let view = self.partition(index)?.view()?;
            self.handles[index].views.push(HeldView { view, model, is_flushed });
            return Ok(());
        }
        let HeldView { mut view, model, is_flushed } =
            views.swap_remove(self.rng.usize(..views.len()));
        let reader = Reader { files: &self.db.files, may_be_damaged: false };
        assert_eq!(reader.written(&mut view)?, *model.written);
        if is_flushed {
            assert_eq!(reader.pspaces(&mut view)?, *model.pspaces);
        }
        Ok(())
    }

    fn read(&mut self, index: usize) -> Result<()> {
        let (Handles { txn, views, files, .. }, rng) = (&mut self.handles[index], &mut self.rng);
        for HeldView { view, model, .. } in views.iter_mut().filter(|held| held.is_flushed) {
            model.pspaces.values().try_for_each(|space| compare_one(view, space, rng))?;
        }
        let views = views.iter_mut().map(|held| (&mut held.view, &*held.model.written));
        for (view, written) in views.chain(txn.as_mut().map(|(txn, it)| (txn.view(), &*it))) {
            written.spaces.values().try_for_each(|space| compare_one(view, space, rng))?;
            let key = some_key(rng);
            if let Some(bytes) = written.files.get(&key).filter(|_| rng.u8(..3) == 0) {
                files.push((self.db.files.open_file(view, &key)?, bytes.clone()));
            }
        }
        files.retain(|_| rng.u8(..4) > 0);
        for (file, bytes) in files {
            let size = bytes.get().len();
            let (offset, mut into) = (rng.usize(..size + 9), vec![0; rng.usize(..size + 9)]);
            let copied = file.read(offset as u64, &mut into)?;
            assert!(into[..copied] == *bytes.part(offset, into.len()), "a file at {offset}");
        }
        Ok(())
    }
}
