//! Finding what a snapshot sees when the lock-free look in the cache did not: through the index, to
//! the log's tail or the disk.

use smallvec::SmallVec;

use super::Engine;
use super::pieces::BATCH_PIECES;
use crate::Result;
use crate::store::cache::Label;
use crate::store::entry::Entry;
use crate::store::index::{PageId, Resident, Version};
use crate::store::key::Key;
use crate::store::state::State;

/// Which versions a reader sees: a partition, and a sequence number for each of its lanes.
#[derive(Clone, Copy)]
pub struct Sight {
    pub partition: u32,
    pub sequences: [u64; 2],
    /// Its reads add no heat, and promote nothing.
    pub is_scanning: bool,
    /// It fetches for reads that are still to come.
    pub is_ahead: bool,
    /// What it reads from disk is not cached either.
    pub spares_cache: bool,
}

impl Sight {
    #[inline]
    pub fn sequence_for(&self, key: Key) -> u64 {
        self.sequences[key.lane() as usize]
    }
}

pub enum Found<'a> {
    Bytes(&'a [u8]),
    /// Absent, a record, or a large object.
    Inline(Entry),
}

type Positions = SmallVec<[usize; 1]>;

impl Engine {
    /// Gives `deliver` each key's position and what is there, in any order. It may be called under
    /// the store's lock. The keys must be the partition's own.
    pub fn fetch(
        &self,
        sight: Sight,
        keys: &[Key],
        mut deliver: impl FnMut(usize, Found<'_>),
    ) -> Result<()> {
        // A round copies under the lock, so it is kept short.
        let round_keys = BATCH_PIECES.min(self.limits.batch_leaves);
        for first in (0..keys.len()).step_by(round_keys) {
            let mut pending: Positions = (first..keys.len().min(first + round_keys)).collect();
            while !pending.is_empty() {
                let mut on_disk =
                    &self.fetch_from_memory(sight, keys, &mut pending, &mut deliver)?[..];
                while !on_disk.is_empty() {
                    let count = self.batch_of(on_disk.iter().map(|&(_, entry)| entry));
                    let batch = on_disk.split_off(..count).unwrap_or_default();
                    self.fetch_from_disk(sight, keys, batch, &mut pending, &mut deliver)?;
                }
            }
        }
        Ok(())
    }

    /// Delivers what needs no read, and returns the rest.
    fn fetch_from_memory(
        &self,
        sight: Sight,
        keys: &[Key],
        pending: &mut Positions,
        deliver: &mut impl FnMut(usize, Found<'_>),
    ) -> Result<SmallVec<[(usize, Entry); 1]>> {
        let mut on_disk = SmallVec::new();
        self.until_resident(|state, missing| {
            pending.retain(|&mut position| {
                match self.look_up(state, sight, keys[position], |found| deliver(position, found)) {
                    Ok(entry) => on_disk.extend(entry.map(|entry| (position, entry))),
                    Err(page) => {
                        missing.push(page);
                        return true;
                    }
                }
                false
            });
        })?;
        Ok(on_disk)
    }

    /// Delivers what is at `key` if that needs no read, and otherwise returns the piece to read.
    #[inline]
    pub fn look_up(
        &self,
        state: &mut State,
        sight: Sight,
        key: Key,
        deliver: impl FnOnce(Found<'_>),
    ) -> Resident<Option<Entry>> {
        let sequence = sight.sequence_for(key);
        if let Some(bytes) = state.cache.get(key, sight.partition, sequence) {
            deliver(Found::Bytes(bytes));
            state.counters.locked_hits += 1;
            return Ok(None);
        }
        let Version { entry, .. } = state.index.version(key, sequence)?;
        if !entry.is_piece() {
            deliver(Found::Inline(entry));
            return Ok(None);
        }
        state.cache.note_miss();
        let Some(bytes) = state.log.unwritten_piece(entry) else { return Ok(Some(entry)) };
        deliver(Found::Bytes(bytes));
        Ok(None)
    }

    /// Ends the read of a piece, whose bytes are `verified` if they matched its checksum. They are
    /// cached and returned if the index still points at them. `None` means look it up again.
    pub fn accept<'a>(
        &self,
        state: &mut State,
        sight: Sight,
        key: Key,
        entry: Entry,
        verified: Option<&'a [u8]>,
    ) -> Result<Option<&'a [u8]>> {
        state.counters.disk_reads += 1;
        let version = state.index.version(key, sight.sequence_for(key)).ok();
        let Some(Version { born, until, .. }) = version.filter(|now| now.entry == entry) else {
            return Ok(None);
        };
        let bytes = verified.ok_or_else(|| self.damaged(key, entry))?;
        if !sight.spares_cache {
            let label = Label { key, partition: sight.partition, born, until };
            state.cache.admit(label, bytes);
            if sight.is_ahead {
                state.cache.mark_awaited(label);
            }
        }
        self.note_read(state, sight, key, entry);
        Ok(Some(bytes))
    }

    /// Reads, caches and delivers pieces. Any that moved meanwhile go back to `pending`.
    fn fetch_from_disk(
        &self,
        sight: Sight,
        keys: &[Key],
        batch: &[(usize, Entry)],
        pending: &mut Positions,
        deliver: &mut impl FnMut(usize, Found<'_>),
    ) -> Result<()> {
        let pieces = match self.read_pieces(batch.iter().map(|&(_, entry)| entry)) {
            Ok(pieces) => pieces,
            // The failed read may be the cold tier's, and a sound hot copy must not give way for that.
            Err(_) if self.heat.is_some() && batch.len() > 1 => {
                let mut alone = batch.chunks(1);
                return alone
                    .try_for_each(|it| self.fetch_from_disk(sight, keys, it, pending, deliver));
            }
            Err(error) => {
                pending.extend(batch.iter().map(|&(position, _)| position));
                let pieces = batch.iter().map(|&(position, entry)| (keys[position], entry));
                return self.fall_back_on_shadows(pieces, error);
            }
        };
        let mut damaged = Vec::new();
        let mut read: SmallVec<[_; 1]> = (0..batch.len()).map(|at| pieces.verified(at)).collect();
        let leaves = batch.iter().map(|&(position, _)| PageId::leaf_of(keys[position]));
        let mut state = self.lock_with(leaves)?;
        for (&(position, entry), bytes) in batch.iter().zip(&mut read) {
            let key = keys[position];
            *bytes = self.accept(&mut state, sight, key, entry, *bytes).unwrap_or_else(|error| {
                damaged.push(((key, entry), error));
                None
            });
            pending.extend(bytes.is_none().then_some(position));
        }
        drop(state);
        for (piece, error) in damaged {
            self.fall_back_on_shadows([piece].into_iter(), error)?;
        }
        for (&(position, _), bytes) in batch.iter().zip(read) {
            bytes.into_iter().for_each(|bytes| deliver(position, Found::Bytes(bytes)));
        }
        Ok(())
    }
}
