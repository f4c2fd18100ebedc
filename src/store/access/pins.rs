//! Holding many objects at once.

use super::lens::{ASIDE, Held};
use super::view::View;
use crate::Result;
use crate::store::cache::Reader;
use crate::store::engine::{Scratch, Sight};
use crate::store::key::{Key, Seid, Space};

const PIN_BLOCK_BYTES: usize = 64 << 10;

impl View {
    /// As [`get`](Self::get), but the bytes stay in place until [`unpin_all`](Self::unpin_all).
    pub fn pin(&mut self, space: Space, seid: Seid) -> Result<Option<&[u8]>> {
        let key = Key::new(space, seid);
        let held =
            if self.is_cached(ASIDE, key) { Held::Cell } else { self.hold_whole(ASIDE, key)? };
        let (engine, lens) = (&self.partition.engine, &mut self.lenses[ASIDE]);
        // Each pin may keep a whole arena from being reused, so only so many are made in place.
        let most = engine.limits.shared_bytes / 8 / engine.limits.arena_bytes;
        match (held, &mut lens.reader) {
            (Held::Cell, Some(reader)) if reader.pins() < most => {
                reader.pin_held();
                return Ok(lens.bytes(held));
            }
            (Held::Copy { len }, _) if len > PIN_BLOCK_BYTES => {
                self.pin_blocks.extend(lens.copy.take());
                self.pin_block_used = usize::MAX;
                return Ok(self.pin_blocks.last().map(|block| &block[..len]));
            }
            _ => {}
        }
        let Some(bytes) = lens.bytes(held) else { return Ok(None) };
        let fits = |block: &Scratch| {
            block.len().checked_sub(self.pin_block_used).is_some_and(|room| room >= bytes.len())
        };
        if !self.pin_blocks.last().is_some_and(fits) {
            self.pin_blocks.push(Scratch::within_ceiling(engine, PIN_BLOCK_BYTES)?);
            self.pin_block_used = 0;
        }
        let start = self.pin_block_used;
        self.pin_block_used += bytes.len().next_multiple_of(8);
        Ok(self.pin_blocks.last_mut().map(|block| {
            block[start..][..bytes.len()].copy_from_slice(bytes);
            &block[start..][..bytes.len()]
        }))
    }

    /// Lets go of everything pinned.
    pub fn unpin_all(&mut self) {
        self.lenses[ASIDE].reader.iter_mut().for_each(Reader::unpin_all);
        self.pin_blocks.clear();
    }

    /// Brings objects into the cache, reading together those that are on disk.
    pub fn prefetch(&mut self, space: Space, seids: &[Seid]) -> Result<()> {
        if !self.is_readable(space)? {
            return Ok(());
        }
        self.sequence_for(Key::new(space, 0));
        let keys = seids.iter().map(|&seid| Key::new(space, seid));
        let keys: Vec<Key> = keys.filter(|&key| !self.is_cached(ASIDE, key)).collect();
        self.partition.engine.fetch(Sight { is_ahead: true, ..self.sight }, &keys, |_, _| ())
    }

    /// About the most memory that a [`prefetch`](Self::prefetch) reads into at once.
    pub fn prefetch_bytes(&self) -> usize {
        self.partition.engine.batch_bytes()
    }

    /// Pins many objects, and gives `deliver` each one's position and bytes, in order.
    pub fn pin_many(
        &mut self,
        space: Space,
        seids: &[Seid],
        mut deliver: impl FnMut(usize, Option<&[u8]>),
    ) -> Result<()> {
        const AT_ONCE: usize = 128;
        for (round, seids) in seids.chunks(AT_ONCE).enumerate() {
            self.prefetch(space, seids)?;
            for (position, &seid) in seids.iter().enumerate() {
                deliver(round * AT_ONCE + position, self.pin(space, seid)?);
            }
        }
        Ok(())
    }
}
