//! Emptying one segment: its live pieces are copied to a stream, and the index is pointed at them.
//!
//! The moves are not logged. The old copies stay until a checkpoint has recorded the new ones.

use super::Engine;
use super::commit::LEAVES_AT_ONCE;
use crate::Result;
use crate::drives::Tier;
use crate::pool::Buffer;
use crate::store::entry::Entry;
use crate::store::index::PageId;
use crate::store::key::Key;
use crate::store::log::{Kind, Packet, StoredFrame, Stream};
use crate::store::reserve::Rank;
use crate::store::state::State;
use crate::sut::{Address, BLOCK_BYTES, SegmentId};

/// The most pieces that are looked at under one hold of the lock.
const PIECES_AT_ONCE: usize = 512;

/// A live piece of a victim, and what will take its place.
#[derive(Clone, Copy)]
pub enum Move {
    Piece {
        key: Key,
        from: Entry,
        to: Entry,
    },
    /// The next checkpoint writes the page anew.
    Page {
        id: PageId,
        from: Entry,
    },
}

impl Move {
    fn page(self) -> PageId {
        match self {
            Self::Piece { key, .. } => PageId::leaf_of(key),
            Self::Page { id, .. } => id,
        }
    }
}

/// A segment that is being emptied.
pub struct Victim {
    segment: SegmentId,
    bytes: Buffer,
}

impl Victim {
    pub fn read(engine: &Engine, segment: SegmentId) -> Result<Self> {
        let mut bytes = engine.pool.get(engine.limits.segment_bytes)?;
        engine.sut.read_segment(segment, &mut bytes)?;
        Ok(Self { segment, bytes })
    }

    /// Everything that looks like a piece, in key order. Frames are not verified: a piece counts
    /// only if the index points at it, and its checksum travels with its entry.
    fn candidates(&self) -> Vec<(PageId, Address, Packet<'_>)> {
        let mut candidates = Vec::new();
        let mut offset = 0;
        while offset < self.bytes.len() {
            let frame = StoredFrame::at(&self.bytes, Address::new(self.segment, offset as u32));
            let mut is_whole = true;
            for packet in frame.iter().flat_map(StoredFrame::packets) {
                is_whole = packet.is_some();
                let Some((address, packet)) = packet else { break };
                let page = match packet.kind {
                    Kind::Piece => PageId::leaf_of(packet.key),
                    Kind::Page if PageId(packet.key.0).is_valid() => PageId(packet.key.0),
                    _ => continue,
                };
                candidates.push((page, address, packet));
            }
            offset += frame.filter(|_| is_whole).map_or(BLOCK_BYTES, |frame| frame.padded_bytes());
        }
        candidates.sort_unstable_by_key(|(page, _, packet)| (*page, packet.key));
        candidates
    }

    /// Copies the live pieces to `stream`, adding to `moves` as it goes.
    pub fn copy(&self, engine: &Engine, stream: &mut Stream, moves: &mut Vec<Move>) -> Result<()> {
        for run in runs(&self.candidates(), |&(page, ..)| page) {
            run.iter().for_each(|(.., packet)| engine.leaf_hints.expect(packet.key));
            let mut state = engine.lock_with(run.iter().map(|&(page, ..)| page))?;
            let live_entry = |&(page, address, packet): &(PageId, Address, Packet<'_>)| {
                let page = state.index.page(page).ok()??;
                let is_it = |entry: &Entry| {
                    entry.is_piece()
                        && entry.address() == address
                        && entry.len() == packet.body.len()
                };
                match packet.kind {
                    Kind::Page => page.chain().iter().copied().find(is_it),
                    _ => page.all_versions(packet.key.0 as u8).find(is_it),
                }
            };
            let entries: Vec<Option<Entry>> = run.iter().map(live_entry).collect();
            let keep_free = match self.segment.tier() {
                Tier::Hot => engine.floor(&state, Rank::Cleaner),
                Tier::Cold => 0,
            };
            drop(state);
            for (&(id, _, Packet { key, kind, body, .. }), entry) in run.iter().zip(entries) {
                let Some(from) = entry else { continue };
                moves.push(if kind == Kind::Page {
                    Move::Page { id, from }
                } else {
                    let address =
                        stream.append(&engine.sut, keep_free, Packet::new(key, kind, body))?;
                    Move::Piece { key, from, to: from.at(address) }
                });
            }
        }
        Ok(())
    }
}

/// Points the index at copies that are on disk, calling `between` after each few leaves.
pub fn relocate(
    engine: &Engine,
    moves: &[Move],
    between: impl FnMut() -> Result<()>,
) -> Result<()> {
    edit_in_runs(engine, moves, |step| step.page(), |state, &step| apply(state, step), between)
}

/// Edits the page of each item, in page order, calling `between` after each few leaves.
pub fn edit_in_runs<T>(
    engine: &Engine,
    items: &[T],
    page_of: impl Fn(&T) -> PageId + Copy,
    mut edit: impl FnMut(&mut State, &T),
    mut between: impl FnMut() -> Result<()>,
) -> Result<()> {
    for run in runs(items, page_of) {
        let mut state = engine.lock_with(run.iter().map(page_of))?;
        run.iter().for_each(|item| edit(&mut state, item));
        engine.fit_memory(&mut state);
        drop(state);
        between()?;
    }
    Ok(())
}

/// Makes a move, unless its piece has died since it was copied.
fn apply(state: &mut State, step: Move) {
    let Ok(Some(page)) = state.index.page(step.page()) else { return };
    match step {
        Move::Piece { key, from, to } => _ = state.relocate(key, from, to),
        Move::Page { id, from } => match page.chain().iter().position(|&piece| piece == from) {
            Some(0) => state.index.edit(id, |page| page.abandon_base()),
            Some(_) => state.index.edit(id, |_| ()),
            None => {}
        },
    }
}

/// Cuts items that are in page order into runs short enough for one hold of the lock.
pub fn runs<T>(mut items: &[T], page_of: impl Fn(&T) -> PageId) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let pages =
            items[..items.len().min(PIECES_AT_ONCE)].chunk_by(|a, b| page_of(a) == page_of(b));
        let count: usize = pages.take(LEAVES_AT_ONCE).map(<[T]>::len).sum();
        items.split_off(..count).filter(|run| !run.is_empty())
    })
}
