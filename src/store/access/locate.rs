//! Reading an object without waiting for a drive: from memory, or by a task that someone else runs.

use super::lens::{ASIDE, Held};
use super::view::{RangeRead, View};
use crate::Result;
use crate::io::Task;
use crate::store::engine::{Charge, Found, verified};
use crate::store::entry::Entry;
use crate::store::key::{Key, Seid, Space};
use crate::store::records::SpaceRecord;
use crate::sut::Address;

/// How far a read got without waiting.
#[allow(clippy::large_enum_variant, reason = "it is taken apart as soon as it is returned")]
pub enum Lookup {
    /// It is over. `None` if there is no object.
    Done(Option<RangeRead>),
    /// Run the task, and give its buffer to [`View::finish_read`].
    OnDisk(Task, PendingPiece),
    /// Only [`View::read`] will do: an index page is on disk, or the object is in chunks.
    WouldBlock,
}

/// A piece that a task is reading.
pub struct PendingPiece {
    key: Key,
    entry: Entry,
    /// Where it starts in the task's buffer.
    start: usize,
    charge: Charge,
}

impl PendingPiece {
    /// The size of the task's buffer.
    pub fn memory_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl View {
    /// As [`read`](Self::read), if this is no transaction's view and the object is in the cache.
    pub fn read_if_cached(
        &mut self,
        space: Space,
        seid: Seid,
        offset: usize,
        into: &mut [u8],
    ) -> Option<RangeRead> {
        let engine = &self.partition.engine;
        self.lenses[ASIDE].reader.get_or_insert_with(|| engine.lock().cache.readers.lend_reader());
        let is_cached = self.own.is_none() && self.is_cached(ASIDE, Key::new(space, seid));
        let bytes = is_cached.then(|| self.lenses[ASIDE].bytes(Held::Cell))??;
        Some(RangeRead::copy(bytes, offset, into))
    }

    /// As much of a [`read`](Self::read) as needs no wait.
    pub fn try_read(
        &self,
        space: Space,
        seid: Seid,
        offset: usize,
        into: &mut [u8],
    ) -> Result<Lookup> {
        let (engine, key) = (&self.partition.engine, Key::new(space, seid));
        let mut state = engine.lock();
        state.check_readable()?;
        let record = state.index.version(space.record(), self.sight.sequence_for(space.record()));
        let record = record.ok().and_then(|version| SpaceRecord::from_entry(version.entry));
        if self.own.is_some() || record.is_none_or(|it| it.partition != self.sight.partition) {
            return Ok(Lookup::WouldBlock);
        }
        let mut lookup = Lookup::WouldBlock;
        let on_disk = engine.look_up(&mut state, self.sight, key, |found| match found {
            Found::Bytes(bytes) => {
                lookup = Lookup::Done(Some(RangeRead::copy(bytes, offset, into)))
            }
            Found::Inline(head) if head.is_large() => {}
            Found::Inline(_) => lookup = Lookup::Done(None),
        });
        drop(state);
        let Ok(Some(entry)) = on_disk else { return Ok(lookup) };

        let (address, extent) = (entry.address(), engine.extent_of(entry)?);
        let (file, file_offset) =
            engine.sut.locate(Address::new(address.segment(), extent.start as u32))?;
        let mut charge = Charge::new(engine.clone());
        charge.insist(extent.len());
        let start = address.offset() as usize - extent.start;
        let task = Task::with_buffer(engine.pool.get(extent.len().max(1))?);
        let task =
            task.read(file, file_offset, std::iter::once(0..extent.len()), start + entry.len());
        Ok(Lookup::OnDisk(task, PendingPiece { key, entry, start, charge }))
    }

    /// Verifies, caches and copies what a task has read. `None` if the piece has moved or is damaged,
    /// which only [`read`](Self::read) can settle.
    pub fn finish_read(
        &self,
        piece: PendingPiece,
        buffer: &[u8],
        offset: usize,
        into: &mut [u8],
    ) -> Option<RangeRead> {
        let engine = &self.partition.engine;
        let bytes = verified(piece.entry, &buffer[piece.start..]);
        let mut state = engine.lock();
        state.check_readable().ok()?;
        let bytes = engine.accept(&mut state, self.sight, piece.key, piece.entry, bytes).ok()??;
        drop(state);
        Some(RangeRead::copy(bytes, offset, into))
    }
}
