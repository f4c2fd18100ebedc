//! The new store of a backup, a salvage or an import.

use super::content::Content;
use super::copy::Location;
use super::walk::{Receiver, is_carried};
use crate::drives::{Access, DriveOptions, Drives};
use crate::error::{ensure, error};
use crate::files::{FileOptions, Files};
use crate::store::{Durability, Lane, Name, Partition, Seid, Space, SpaceListing, Store, Txn};
use crate::{ErrorKind, Result};

/// A transaction is committed once it has this much, counting each change as `CHANGE_BYTES` more.
const COMMIT_BYTES: u64 = 512 << 10;
const CHANGE_BYTES: u64 = 256;

/// An object over this size has a transaction of its own, which aborts if its content fails.
const SHARED_OBJECT_BYTES: u64 = 64 << 10;

pub struct Restore {
    txn: Option<(Lane, Txn)>,
    uncommitted_bytes: u64,
    buffer: Vec<u8>,
    partition: Partition,
    files: Files,
    store: Store,
}

impl Restore {
    pub fn begin(target: &Location, next_number: u32) -> Result<Self> {
        refuse_existing(target)?;
        let (store, files) = target.open(Access::Create)?;
        store.begin_restore(next_number)?;
        let partition = store.system().clone();
        Ok(Self { txn: None, uncommitted_bytes: 0, buffer: Vec::new(), partition, files, store })
    }

    pub fn finish(mut self) -> Result<()> {
        self.commit()?;
        self.files.close()?;
        self.store.end_restore()?;
        self.store.close()
    }

    fn commit(&mut self) -> Result<()> {
        self.uncommitted_bytes = 0;
        self.txn.take().map_or(Ok(()), |(_, txn)| txn.commit(Durability::Lazy).map(drop))
    }

    /// The transaction for a change of `bytes`.
    fn txn(&mut self, lane: Lane, bytes: u64) -> Result<&mut Txn> {
        let is_other_lane = self.txn.as_ref().is_some_and(|&(open, _)| open != lane);
        if is_other_lane || self.uncommitted_bytes >= COMMIT_BYTES {
            self.commit()?;
        }
        self.uncommitted_bytes += bytes + CHANGE_BYTES;
        let (_, txn) = match &mut self.txn {
            Some(open) => open,
            none => none.insert((lane, self.partition.begin_in(lane, None)?)),
        };
        Ok(txn)
    }

    fn refuse_system(&self) -> Result<()> {
        ensure!(self.partition.id() != 0, Invalid, "a Space or a file is in no partition");
        Ok(())
    }
}

/// A writable open would change a store that is there, so this looks first.
fn refuse_existing(target: &Location) -> Result<()> {
    let (hot, cold) = (target.store.dirs.clone(), target.store.cold_dirs.clone());
    let options = DriveOptions { hot, cold, access: Access::ReadOnly, ..DriveOptions::default() };
    match Drives::open(target.io.clone(), &options) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error.caused(error.kind(), "the target is no place for a new store")),
        Ok(_) => Err(error!(Exists, "{} already holds a store", options.hot[0].display())),
    }
}

impl Receiver for Restore {
    fn partition(&mut self, id: u32, name: &[u8]) -> Result<()> {
        self.commit()?;
        self.partition = match id {
            0 => self.store.system().clone(),
            _ => self.store.restore_partition(id, name)?,
        };
        Ok(())
    }

    fn space(&mut self, listing: &SpaceListing) -> Result<()> {
        self.refuse_system()?;
        let txn = self.txn(listing.space.lane(), 0)?;
        txn.restore_space(listing.space, &listing.name)?;
        txn.reserve_before(listing.space, listing.frontier.unwrap_or(0))
    }

    fn object(&mut self, space: Space, seid: Seid, content: &mut Content<'_, '_>) -> Result<()> {
        let len = content.len;
        // It moves only a frontier that was lost, or that an imported object is past.
        self.txn(space.lane(), 0)?.reserve_before(space, seid.saturating_add(1))?;
        if len > SHARED_OBJECT_BYTES {
            self.commit()?;
            let mut txn = self.partition.begin_in(space.lane(), None)?;
            txn.put_from(space, seid, len as usize, |into| content.fill(into))?;
            return txn.commit(Durability::Lazy).map(drop);
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.resize(len as usize, 0);
        content.fill(&mut buffer)?;
        self.txn(space.lane(), len)?.put(space, seid, &buffer)?;
        self.buffer = buffer;
        Ok(())
    }

    fn name(&mut self, Name { lane, namespace, key, value }: Name<'_>) -> Result<()> {
        ensure!(is_carried(namespace), Invalid, "no record is of kind {}", namespace.0);
        self.txn(lane, 0)?.set_name(namespace, key, value)
    }

    fn file(&mut self, key: &[u8], content: &mut Content<'_, '_>) -> Result<()> {
        self.refuse_system()?;
        let options = FileOptions { expected_bytes: content.len, ..FileOptions::default() };
        let files = self.files.clone();
        let mut writer = files.create(&self.partition, key, options)?;
        content.pour(|bytes| writer.append(bytes))?;
        files.publish(self.txn(Lane::Writer, content.len)?, writer)
    }

    fn link(&mut self, from: &[u8], to: &[u8]) -> Result<()> {
        self.files.clone().link(self.txn(Lane::Writer, 0)?, from, to)
    }
}
