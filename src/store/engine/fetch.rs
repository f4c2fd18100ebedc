//! Finding what a snapshot sees when the lock-free look in the cache did not: through the index, to
//! the log's tail or the disk.

use smallvec::SmallVec;

use super::Engine;
use super::pieces::BATCH_PIECES;
use crate::Result;
use crate::store::cache::Label;
use crate::store::entry::Entry;
use crate::store::index::{PageId, Version};
use crate::store::key::Key;

/// Which versions a reader sees: a partition, and a sequence number for each of its lanes.
#[derive(Clone, Copy)]
pub struct Sight {
    pub partition: u32,
    pub sequences: [u64; 2],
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
                let (key, sequence) = (keys[position], sight.sequence_for(keys[position]));
                if let Some(bytes) = state.cache.get(key, sight.partition, sequence) {
                    deliver(position, Found::Bytes(bytes));
                    state.counters.locked_hits += 1;
                    return false;
                }
                let version = state.index.version(key, sequence).map_err(|page| missing.push(page));
                let Ok(Version { entry, .. }) = version else { return true };
                if !entry.is_piece() {
                    deliver(position, Found::Inline(entry));
                } else if let Some(bytes) = state.log.unwritten_piece(entry) {
                    deliver(position, Found::Bytes(bytes));
                } else {
                    on_disk.push((position, entry));
                }
                false
            });
        })?;
        Ok(on_disk)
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
        let pieces = self.read_pieces(batch.iter().map(|&(_, entry)| entry))?;
        let mut read: SmallVec<[_; 1]> = (0..batch.len()).map(|at| pieces.verified(at)).collect();
        let leaves = batch.iter().map(|&(position, _)| PageId::leaf_of(keys[position]));
        let mut state = self.lock_with(leaves)?;
        state.counters.disk_reads += batch.len() as u64;
        for (&(position, entry), bytes) in batch.iter().zip(&mut read) {
            let (key, sequence) = (keys[position], sight.sequence_for(keys[position]));
            let version = state.index.version(key, sequence).ok();
            let Some(Version { born, until, .. }) = version.filter(|now| now.entry == entry) else {
                *bytes = None;
                pending.push(position);
                continue;
            };
            let bytes = bytes.ok_or_else(|| self.damaged(key, entry))?;
            state.cache.admit(Label { key, partition: sight.partition, born, until }, bytes);
        }
        drop(state);
        for (&(position, _), bytes) in batch.iter().zip(read) {
            bytes.into_iter().for_each(|bytes| deliver(position, Found::Bytes(bytes)));
        }
        Ok(())
    }
}
