//! Copying pieces to the other tier.

use super::COLD_RESERVE_SEGMENTS;
use crate::Result;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::maintenance::Maintenance;
use crate::store::entry::Entry;
use crate::store::key::Key;
use crate::store::log::{Kind, Packet};
use crate::store::reserve::Rank;

/// A piece, and its copy.
#[derive(Clone, Copy)]
pub struct Copied {
    pub key: Key,
    pub from: Entry,
    pub to: Entry,
}

impl Maintenance {
    /// Adds the bytes of the piece `from` to what arrives in `tier`, and returns their entry there.
    pub(super) fn append(
        &mut self,
        engine: &Engine,
        tier: Tier,
        (key, from): (Key, Entry),
        bytes: &[u8],
        keep_free: u32,
    ) -> Result<Copied> {
        let packet = Packet::new(key, Kind::Piece, bytes);
        let appended = self.moving.streams[tier as usize].append(&engine.sut, keep_free, packet);
        Ok(Copied { key, from, to: from.at(engine.latch(appended)?) })
    }

    /// Reads pieces and appends them to `tier`, in order, adding to `copies` as it goes. Damage is
    /// copied too: the checksum travels with the entry.
    pub(super) fn copy_pieces(
        &mut self,
        engine: &Engine,
        tier: Tier,
        mut pieces: &[(Key, Entry)],
        copies: &mut Vec<Copied>,
    ) -> Result<()> {
        let keep_free = engine.kept_from_arrivals(tier);
        while !pieces.is_empty() {
            let count = engine.batch_of(pieces.iter().map(|&(_, entry)| entry));
            let batch = pieces.split_off(..count).unwrap_or_default();
            let read = engine.read_pieces(batch.iter().map(|&(_, entry)| entry))?;
            for (position, &piece) in batch.iter().enumerate() {
                copies.push(self.append(
                    engine,
                    tier,
                    piece,
                    read.unverified(position),
                    keep_free,
                )?);
            }
        }
        Ok(())
    }

    /// Writes what was appended to `tier`, and only then runs `point`, which points the index at it.
    pub(super) fn land(
        &mut self,
        engine: &Engine,
        tier: Tier,
        point: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let flushed = engine.latch(self.moving.streams[tier as usize].flush(&engine.sut));
        let result = flushed.and_then(|()| point(self));
        let stream = &mut self.moving.streams[tier as usize];
        stream.discard();
        self.cleaning.filled.append(&mut stream.take_filled());
        result
    }
}

impl Engine {
    /// How many free segments what arrives from the other tier must leave.
    pub(super) fn kept_from_arrivals(&self, tier: Tier) -> u32 {
        match tier {
            Tier::Hot => self.floor(&self.lock(), Rank::Put),
            Tier::Cold => COLD_RESERVE_SEGMENTS,
        }
    }
}
