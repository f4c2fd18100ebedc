//! Filling a new store with partitions and Spaces that keep the ids they had in another.

use std::sync::atomic::Ordering::Relaxed;

use super::commit::Durability;
use super::names::{Namespace, check_name};
use super::partition::Partition;
use super::store::Store;
use super::txn::Txn;
use crate::error::ensure;
use crate::store::key::{Lane, NUMBER_LIMIT, Seid, Space};
use crate::{ErrorKind, Result};

/// How many chunks of a large object are asked for at once.
const CHUNKS_AT_ONCE: usize = 16;

impl Partition {
    /// On the system partition, when the store is opened.
    pub(super) fn refuse_unfinished_copy(&self) -> Result<()> {
        // Damage to the names is for whoever needs them to report.
        let mark = self.view()?.name(Lane::Writer, Namespace::UNFINISHED, b"");
        ensure!(
            !matches!(mark, Ok(Some(_))),
            Corrupt,
            "{} holds a backup, salvage or import that never finished: delete it and make it again",
            self.services().options().dirs[0].display()
        );
        Ok(())
    }
}

impl Store {
    /// Sets aside the numbers below `next_number` in a store that was just made. It cannot be opened
    /// again until [`end_restore`](Self::end_restore).
    pub fn begin_restore(&self, next_number: u32) -> Result<()> {
        ensure!(self.services().drives().is_new(), Exists, "the target already holds a store");
        ensure!(next_number <= NUMBER_LIMIT, Invalid, "no store has {next_number} Spaces");
        self.services().engine().next_number.fetch_max(next_number.into(), Relaxed);
        let mut txn = self.system().begin(None)?;
        txn.set_name(Namespace::UNFINISHED, b"", b"")?;
        txn.commit(Durability::Durable).map(drop)
    }

    /// Makes a partition with an id that was set aside.
    pub fn restore_partition(&self, id: u32, name: &[u8]) -> Result<Partition> {
        check_name("partition", name)?;
        ensure!(id <= NUMBER_LIMIT, Invalid, "{id} is not the id of a partition");
        let mut txn = self.system().begin(None)?;
        txn.take_number(Space::from_id(id)?)?;
        txn.add_name(Namespace::PARTITIONS, name, id)?;
        txn.commit(Durability::Lazy)?;
        self.partition(name, false)
    }

    /// Makes all that was restored durable, and the store one like any other.
    pub fn end_restore(&self) -> Result<()> {
        // The log does not hold the numbers that were set aside and not used.
        self.checkpoint()?;
        let mut txn = self.system().begin(None)?;
        txn.remove_name(Namespace::UNFINISHED, b"")?;
        txn.commit(Durability::Durable).map(drop)
    }
}

impl Txn {
    fn take_number(&mut self, space: Space) -> Result<()> {
        let is_free = u64::from(space.number()) < self.engine().next_number.load(Relaxed)
            && !self.own().spaces.contains_key(&space)
            && self.view.entry(space.record())?.is_absent();
        ensure!(is_free, Invalid, "the id {} is taken, or was not set aside", space.id());
        self.record_space(space)
    }

    fn add_name(&mut self, namespace: Namespace, name: &[u8], id: u32) -> Result<()> {
        let is_new = self.view.name(self.lane, namespace, name)?.is_none();
        ensure!(is_new, Exists, "the name {} is used twice", name.escape_ascii());
        self.set_name(namespace, name, &id.to_le_bytes())
    }

    /// Makes a Space of this lane with an id that was set aside. `name` is empty if it has none.
    pub fn restore_space(&mut self, space: Space, name: &[u8]) -> Result<()> {
        self.write(|txn| {
            ensure!(space.lane() == txn.lane, Invalid, "Space {} is another lane's", space.id());
            txn.take_number(space)?;
            if !name.is_empty() {
                check_name("Space", name)?;
                txn.add_name(Namespace::SPACES, name, space.id())?;
            }
            txn.set_name(Namespace::OWNED, &space.id().to_be_bytes(), name)
        })
    }

    /// Writes an object that need not fit in memory. `fill` is asked for its `len` bytes in order.
    pub fn put_from(
        &mut self,
        space: Space,
        seid: Seid,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        // Whatever the cause, half an object must doom the transaction.
        let mut fill = |into: &mut [u8]| {
            fill(into).map_err(|error| match error.kind() {
                ErrorKind::NotFound | ErrorKind::Exists | ErrorKind::Invalid => {
                    error.caused(ErrorKind::Io, "cannot read an object")
                }
                _ => error,
            })
        };
        let limits = self.engine().limits;
        self.write(|txn| {
            if len <= limits.piece_bytes {
                return fill(txn.put_to_fill(space, seid, len)?);
            }
            let key = txn.prepare_put(space, seid, len)?;
            let head = txn.new_head(len);
            let mut chunks = head.chunks(limits.chunk_bytes);
            let mut buffer = vec![0; len.min(CHUNKS_AT_ONCE * limits.chunk_bytes)];
            for offset in (0..len).step_by(buffer.len()) {
                buffer.truncate(len - offset);
                fill(&mut buffer)?;
                for (bytes, chunk) in buffer.chunks(limits.chunk_bytes).zip(&mut chunks) {
                    txn.make_room(bytes.len())?;
                    txn.own().batch.put(chunk, bytes);
                }
            }
            txn.set(key, head)
        })
    }
}
