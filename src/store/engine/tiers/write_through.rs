//! Writing a large object's chunks straight to the cold tier, so that the log holds only their entries.

use std::sync::Arc;

use super::COLD_RESERVE_SEGMENTS;
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::entry::Entry;
use crate::store::key::Key;
use crate::store::log::{Kind, LOG_STREAM, Packet};
use crate::sut::SegmentId;
use crate::{ErrorKind, Result};

/// Chunks that are stable in the cold tier. It must last until their transaction has ended.
pub struct WrittenThrough {
    pub chunks: Vec<(Key, Entry)>,
    reserved: Vec<SegmentId>,
    engine: Arc<Engine>,
}

impl Drop for WrittenThrough {
    fn drop(&mut self) {
        self.engine.lock().written_through.append(&mut self.reserved);
        self.engine.wakers.maintenance.unpark();
    }
}

impl Engine {
    /// Pins the chunks of the large object `head`, if `key` is pinned, so that none is demoted before
    /// the head reaches the index. Returns what takes that back, for an abort.
    pub fn pin_ahead(&self, key: Key, head: Entry) -> Option<impl FnOnce() + Send + use<>> {
        let heat = self.heat.clone().filter(|heat| heat.lock().is_pinned(key))?;
        heat.lock().pin_chunks(head, true);
        Some(move || heat.lock().pin_chunks(head, false))
    }

    /// Whether a large object of `len` bytes that is not pinned should be written through.
    pub fn should_write_through(&self, len: usize) -> bool {
        self.heat.as_ref().is_some_and(|heat| {
            len as u64 > self.options.tiers.write_through_bytes
                || heat.lock().dice.as_mut().is_some_and(fastrand::Rng::bool)
        })
    }

    /// Writes as many of the first chunks as the cold tier has room for.
    pub fn write_through<'a>(
        self: &Arc<Self>,
        mut chunks: impl Iterator<Item = (Key, &'a [u8])>,
    ) -> Result<WrittenThrough> {
        self.check_sound()?;
        self.pace()?;
        let mut written =
            WrittenThrough { chunks: Vec::new(), reserved: Vec::new(), engine: self.clone() };
        let mut stream = self.write_through.lock();
        let appended = chunks.try_for_each(|(key, bytes)| {
            let packet = Packet::new(key, Kind::Piece, bytes);
            let address = self.latch(stream.append(&self.sut, COLD_RESERVE_SEGMENTS, packet))?;
            if written.reserved.last() != Some(&address.segment()) {
                self.sut.reserve(address.segment())?;
                written.reserved.push(address.segment());
            }
            written.chunks.push((key, Entry::piece(address, bytes.len(), checksum(bytes))));
            Ok(())
        });
        let flushed = self.latch(stream.flush(&self.sut));
        stream.discard();
        // Each transaction has reserved what it wrote to for itself.
        stream.take_filled().into_iter().for_each(|segment| self.sut.release(segment));
        drop(stream);
        if flushed.is_err() {
            written.chunks.clear();
        }
        self.lock().counters.tiers.written_through_bytes +=
            written.chunks.iter().map(|(_, entry)| entry.stored_bytes()).sum::<u64>();
        match flushed.and(appended) {
            Err(error) if error.kind() != ErrorKind::NoSpace => Err(error),
            _ => Ok(written),
        }
    }

    /// In replay: reserves the cold segments that these changes refer to.
    pub(in crate::store::engine) fn adopt_written_through(
        &self,
        changes: &[(Key, Entry)],
    ) -> Result<()> {
        for (_, entry) in changes.iter().filter(|(_, entry)| entry.is_piece_in(Tier::Cold)) {
            let segment = entry.address().segment();
            if self.lock().written_through.last() != Some(&segment) {
                self.sut.adopt(segment, LOG_STREAM)?;
                self.lock().written_through.push(segment);
            }
        }
        Ok(())
    }
}
