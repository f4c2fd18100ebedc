//! A checkpoint: the index and the utilisations of one moment, written while commits go on.
//!
//! Each step can be repeated, so one that finds no space is taken up again where it stopped.

use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;
use zerocopy::IntoBytes;

use super::Engine;
use crate::Result;
use crate::checksum::checksum;
use crate::store::entry::Entry;
use crate::store::index::{Image, PageId};
use crate::store::key::Key;
use crate::store::log::{Kind, Packet, Stream};
use crate::store::records::RootRecord;
use crate::store::state::{State, Usage};
use crate::sut::SegmentId;

const PAGES_AT_ONCE: usize = 16;

pub struct Checkpoint {
    record: RootRecord,
    usage: Usage,
    /// Reserved segments whose live bytes are all in `usage`.
    counted: Vec<SegmentId>,
    images: Vec<(PageId, Image)>,
}

impl Engine {
    /// Whether the work of recovery, or the dirty pages, have reached `times` their share.
    #[inline]
    fn checkpoint_debt_reaches(&self, state: &State, times: usize) -> bool {
        let limits = &self.limits;
        state.log.end() - state.captured_position >= times as u64 * limits.checkpoint_log_bytes
            || state.index.dirty_leaves() >= times * limits.checkpoint_leaves
            || state.index.dirty_bytes() >= times * limits.index_bytes / 4
    }

    #[inline]
    pub(super) fn checkpoint_is_due(&self, state: &State) -> bool {
        self.checkpoint_debt_reaches(state, 1)
    }

    #[inline]
    pub(super) fn checkpoints_are_behind(&self, state: &State) -> bool {
        self.checkpoint_debt_reaches(state, 2)
    }
}

impl Checkpoint {
    /// Fixes the moment. `counted` are other segments that it can release.
    pub fn capture(engine: &Engine, state: &mut State, mut counted: Vec<SegmentId>) -> Self {
        let record = RootRecord {
            index: Entry::ABSENT,
            log: state.log.seal(),
            sequence: state.sequence,
            pinned_bytes: state.pinned_bytes,
            next_chunk: engine.next_chunk.load(Relaxed),
            next_number: engine.next_number.load(Relaxed),
        };
        state.index.capture();
        state.captured_position = record.log.position;
        state.counted_live_bytes = state.live_bytes();
        state.counted_cold_bytes = state.cold_live_bytes();
        counted.append(&mut state.log.take_behind());
        counted.append(&mut state.written_through);
        Self { record, usage: std::mem::take(&mut state.usage), counted, images: Vec::new() }
    }

    pub fn complete(&mut self, engine: &Engine, stream: &mut Stream) -> Result<()> {
        self.write_pages(engine, stream)?;
        stream.flush(&engine.sut)?;
        let mut state = engine.lock();
        state.index.placed_pages_written();
        state.counters.index_bytes = stream.written_bytes;
        state.reserve.index_segments = engine.index_segments(&state, 0, 0);
        // A root that is only in memory is a later commit's.
        self.record.index =
            Some(state.index.root()).filter(|root| root.is_piece()).unwrap_or_default();
        engine.fit_memory(&mut state);
        drop(state);

        engine.sync()?;
        engine.sut.adjust(&self.usage.sorted())?;
        self.usage = Usage::default();
        self.counted.append(&mut stream.take_filled());
        self.counted.drain(..).for_each(|segment| engine.sut.release(segment));
        engine.lock().check_sound()?;
        engine.sut.checkpoint(self.record.as_bytes())?;
        engine.lock().counters.checkpoints += 1;
        Ok(())
    }

    fn write_pages(&mut self, engine: &Engine, stream: &mut Stream) -> Result<()> {
        let mut may_yield = true;
        loop {
            may_yield = may_yield && engine.yield_to_committers();
            if self.images.is_empty() {
                self.images = engine.lock().index.next_images(PAGES_AT_ONCE);
            }
            if self.images.is_empty() {
                return Ok(());
            }
            let write = |(id, image): &mut (PageId, Image)| write_image(engine, stream, *id, image);
            let chains = self.images.iter_mut().map(write).collect::<Result<Vec<_>>>()?;
            let before = self.usage.net_bytes;
            let mut state = engine.lock();
            for ((id, image), chain) in self.images.drain(..).zip(chains) {
                chain.iter().for_each(|&piece| self.usage.add(piece));
                let replaced = state.index.placed(id, chain, &image);
                replaced.into_iter().for_each(|piece| self.usage.remove(piece));
            }
            state.counted_live_bytes =
                state.counted_live_bytes.saturating_add_signed(self.usage.net_bytes - before);
        }
    }
}

/// Writes a page's pieces, and returns its new chain.
fn write_image(
    engine: &Engine,
    stream: &mut Stream,
    id: PageId,
    image: &mut Image,
) -> Result<SmallVec<[Entry; 2]>> {
    let mut chain: SmallVec<[Entry; 2]> = image.base.into_iter().collect();
    for piece in &mut image.pieces {
        Image::link(piece, chain.last().copied().unwrap_or_default());
        let address = stream.append(&engine.sut, 0, Packet::new(Key(id.0), Kind::Page, piece))?;
        chain.push(Entry::piece(address, piece.len(), checksum(piece)));
    }
    Ok(chain)
}
