//! Writing objects. Changes gather in a batch; one that outgrows it logs the batch and goes on.

use std::sync::Arc;

use super::own::Own;
use super::view::View;
use crate::error::ensure;
use crate::store::engine::{Engine, Scratch};
use crate::store::entry::Entry;
use crate::store::key::{Key, Lane, MAX_OBJECT_BYTES, Seid, Space};
use crate::store::log::INLINE_BYTES;
use crate::store::records::SpaceRecord;
use crate::store::reserve::Rank;
use crate::store::state::EXPECTED_AHEAD;
use crate::{Error, ErrorKind, Result};

/// Told the sequence number of its transaction's commit, or `None` if there was none.
pub(super) type Ending = Box<dyn FnOnce(Option<u64>) + Send>;

/// The one writer of a lane. Dropping it aborts it.
#[repr(C)]
pub struct Txn {
    pub(super) view: View,
    pub(super) lane: Lane,
    /// Some of it has been logged and applied, unseen by views.
    pub(super) has_parts: bool,
    pub(super) has_committed: bool,
    pub(super) doom: Option<Error>,
    /// How far into the reserve it may dig. It falls to `Put` once it adds anything.
    pub(super) rank: Rank,
    /// Its puts are the bookkeeping of a delete, and leave its rank alone.
    is_freeing: bool,
    pub(super) endings: Vec<Ending>,
    /// Records that go in its last batch, whatever the limits.
    pub(super) last_deletes: Vec<Key>,
}

impl Txn {
    pub(super) fn new(view: View, lane: Lane) -> Self {
        Self {
            view,
            lane,
            has_parts: false,
            has_committed: false,
            doom: None,
            rank: Rank::Delete,
            is_freeing: false,
            endings: Vec::new(),
            last_deletes: Vec::new(),
        }
    }

    /// Sees the transaction's writes.
    #[inline]
    pub fn view(&mut self) -> &mut View {
        &mut self.view
    }

    /// The number of the last commit in its partition that it sees.
    pub fn last_seen(&self) -> u64 {
        self.view.sequence()
    }

    #[inline]
    pub(super) fn own(&mut self) -> &mut Own {
        self.view.own.as_mut().expect("a transaction's view holds its lane")
    }

    #[inline]
    pub(super) fn engine(&self) -> &Arc<Engine> {
        &self.view.partition.engine
    }

    /// Runs a write. If it fails for more than a wrong argument, the transaction can only abort.
    #[inline]
    pub fn write<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(doom) = &self.doom {
            return Err(doom.clone());
        }
        self.finish_filling().and_then(|()| write(self)).inspect_err(|error| {
            if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Exists | ErrorKind::Invalid)
            {
                self.doom = Some(error.clone());
            }
        })
    }

    /// Runs writes that are only the bookkeeping of a delete, so that a full store still takes them.
    pub fn freeing<T>(&mut self, writes: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was_freeing = std::mem::replace(&mut self.is_freeing, true);
        let result = self.write(writes);
        self.is_freeing = was_freeing;
        result
    }

    /// Lets the transaction use the disk that a [`Promise`](crate::store::Promise) has set aside.
    pub fn use_promised_space(&mut self) {
        self.rank = Rank::Promised;
    }

    /// Calls `ending` with the commit's sequence number, or with `None` if there is no commit. That
    /// is after the commit is visible, before it is durable, and while the lane is still held.
    pub fn on_end(&mut self, ending: impl FnOnce(Option<u64>) + Send + 'static) {
        self.endings.push(Box::new(ending));
    }

    /// Writes an object at a Seid that has been handed out.
    #[inline]
    pub fn put(&mut self, space: Space, seid: Seid, bytes: &[u8]) -> Result<()> {
        self.write(|txn| {
            let key = txn.prepare_put(space, seid, bytes.len())?;
            txn.put_prepared(key, bytes)
        })
    }

    /// Writes an object of `len` zeros, for the caller to fill before its next write or the commit.
    pub fn put_to_fill(&mut self, space: Space, seid: Seid, len: usize) -> Result<&mut [u8]> {
        let is_large = len > self.engine().limits.piece_bytes;
        let key = self.write(|txn| {
            let key = txn.prepare_put(space, seid, len)?;
            if is_large {
                let mut bytes = Scratch::new(txn.engine(), len)?;
                bytes.fill(0);
                txn.own().filling = Some((key, bytes));
            } else {
                txn.make_room(len + 8)?;
            }
            Ok(key)
        })?;
        let Own { filling, batch, .. } = self.own();
        Ok(filling.as_mut().map_or_else(|| batch.put_to_fill(key, len), |(_, bytes)| bytes))
    }

    #[inline]
    pub(super) fn finish_filling(&mut self) -> Result<()> {
        match self.own().filling.take() {
            Some((key, bytes)) => self.put_prepared(key, &bytes),
            None => Ok(()),
        }
    }

    /// Checks a put, and deletes the chunks of what it replaces.
    #[inline]
    pub(super) fn prepare_put(&mut self, space: Space, seid: Seid, len: usize) -> Result<Key> {
        let (key, record) = self.writable_key(space, seid)?;
        ensure!(
            len <= MAX_OBJECT_BYTES,
            Limit,
            "an object of {len} bytes is over the limit of 1 GiB"
        );
        if self.rank == Rank::Delete && !self.is_freeing {
            self.rank = Rank::Put;
        }
        if record.has_large {
            self.delete_chunks(key)?;
        } else if len > self.engine().limits.piece_bytes {
            self.own().change_space(space, SpaceRecord { has_large: true, ..record });
        }
        Ok(key)
    }

    #[inline]
    fn writable_key(&mut self, space: Space, seid: Seid) -> Result<(Key, SpaceRecord)> {
        let key = Key::new(space, seid);
        if self.own().batch.changes().len() < EXPECTED_AHEAD {
            self.engine().expect_change(key);
        }
        let record = self.writable(space)?;
        let frontier = record.frontier;
        ensure!(
            (1..frontier).contains(&seid),
            Invalid,
            "{key} has not been allocated: the frontier is {frontier}"
        );
        Ok((key, record))
    }

    #[inline]
    fn put_prepared(&mut self, key: Key, bytes: &[u8]) -> Result<()> {
        if bytes.len() > self.engine().limits.piece_bytes {
            return self.put_chunks(key, bytes);
        }
        self.make_room(bytes.len())?;
        self.own().batch.put(key, bytes);
        Ok(())
    }

    /// Deletes an object, if there is one. Its Seid stays handed out.
    pub fn delete(&mut self, space: Space, seid: Seid) -> Result<()> {
        self.write(|txn| {
            let (key, record) = txn.writable_key(space, seid)?;
            if record.has_large {
                txn.delete_chunks(key)?;
            }
            txn.set(key, Entry::ABSENT)
        })
    }

    /// Deletes the objects from `first` up to but not including `end`, and returns how many. It
    /// takes time for each object, not for each Seid.
    pub fn delete_range(&mut self, space: Space, mut first: Seid, end: Seid) -> Result<u64> {
        self.write(|txn| {
            ensure!(first <= end, Invalid, "the range starts at {first}, after its end at {end}");
            txn.writable(space)?;
            let (mut seids, mut deleted) = ([0; 1024], 0);
            while first < end {
                let listed = txn.view.list_range(space, first..=end - 1, &mut seids)?;
                seids[..listed].iter().try_for_each(|&seid| txn.delete(space, seid))?;
                deleted += listed as u64;
                first = if listed == seids.len() { seids[listed - 1] + 1 } else { end };
            }
            Ok(deleted)
        })
    }

    /// Sets a key to an entry that is not a piece.
    pub(super) fn set(&mut self, key: Key, entry: Entry) -> Result<()> {
        self.make_room(INLINE_BYTES)?;
        self.own().batch.set(key, entry);
        Ok(())
    }

    /// Makes sure that the batch can take a change of `len` bytes.
    #[inline]
    pub(super) fn make_room(&mut self, len: usize) -> Result<()> {
        let View { partition, own: Some(own), .. } = &self.view else { return Ok(()) };
        if own.batch.has_room_for(len, &partition.engine.limits) && !own.batch.must_grow_for(len) {
            return Ok(());
        }
        self.spill_or_grow(len)
    }

    #[cold]
    fn spill_or_grow(&mut self, len: usize) -> Result<()> {
        let limits = self.engine().limits;
        let Own { batch, charge, .. } = self.own();
        if !batch.has_room_for(len, &limits)
            || charge.resize(2 * batch.memory_bytes() + len).is_err()
        {
            self.spill()?;
        }
        let Own { batch, charge, .. } = self.own();
        batch.grow_for(len);
        charge.insist(batch.memory_bytes());
        Ok(())
    }
}
