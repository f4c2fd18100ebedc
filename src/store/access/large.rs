//! Objects that are too large for one piece: a head in the index, and chunks under keys of their own.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::lens::{ASIDE, Held};
use super::txn::Txn;
use super::view::View;
use crate::Result;
use crate::error::ensure;
use crate::store::engine::Found;
use crate::store::entry::Entry;
use crate::store::key::{Key, Seid, Space};
use crate::store::records::SpaceRecord;

impl View {
    /// Whether an object was ever put in chunks in one of its Spaces.
    pub(crate) fn may_have_large(&mut self, space: Space) -> Result<bool> {
        Ok(SpaceRecord::from_entry(self.entry(space.record())?).is_some_and(|it| it.has_large))
    }

    /// The numbers of the chunks of an object in one of its Spaces, if it is large.
    pub(crate) fn chunk_numbers(&mut self, space: Space, seid: Seid) -> Result<Range<u64>> {
        let head = self.entry(Key::new(space, seid))?;
        let first = Key(head.value).chunk_number().unwrap_or(0);
        Ok(first..first + head.chunks(self.partition.engine.limits.chunk_bytes).count() as u64)
    }

    pub(super) fn read_chunks(
        &mut self,
        key: Key,
        head: Entry,
        offset: usize,
        into: &mut [u8],
    ) -> Result<()> {
        let chunk_bytes = self.partition.engine.limits.chunk_bytes;
        let range = offset..offset + into.len();
        let (wanted, mut copied) = (into.len(), 0);
        let mut place = |number: usize, bytes: &[u8]| {
            let start = number * chunk_bytes;
            let (from, to) = (range.start.max(start), range.end.min(start + chunk_bytes));
            if let Some(part) = bytes.get(from - start..to - start) {
                into[from - offset..to - offset].copy_from_slice(part);
                copied += part.len();
            }
        };
        let (mut numbers, mut keys) = (Vec::new(), Vec::new());
        for number in
            (range.start / chunk_bytes..range.end.div_ceil(chunk_bytes)).filter(|_| wanted > 0)
        {
            let chunk = Key(head.value.wrapping_add(number as u64));
            if let Some(own) = &mut self.own
                && let Some(change) = own.batch.find(chunk)
            {
                place(number, own.batch.body(&change));
            } else if self.is_cached(ASIDE, chunk) {
                place(number, self.lenses[ASIDE].bytes(Held::Cell).unwrap_or_default());
            } else {
                numbers.push(number);
                keys.push(chunk);
            }
        }
        self.partition.engine.fetch(self.sight, &keys, |position, found| {
            if let Found::Bytes(bytes) = found {
                place(numbers[position], bytes);
            }
        })?;
        ensure!(copied == wanted, Corrupt, "part of {key} is missing from the index");
        Ok(())
    }
}

impl Txn {
    /// The entry of a new large object, with keys for its chunks that no other has had.
    pub(super) fn new_head(&self, len: usize) -> Entry {
        let count = len.div_ceil(self.engine().limits.chunk_bytes) as u64;
        Entry::large(Key::chunk(self.lane, self.engine().next_chunk.fetch_add(count, Relaxed)), len)
    }

    pub(super) fn put_chunks(&mut self, key: Key, bytes: &[u8]) -> Result<()> {
        let chunk_bytes = self.engine().limits.chunk_bytes;
        let head = self.new_head(bytes.len());
        let written = self.write_through(key, head, bytes)?;
        for (chunk, bytes) in head.chunks(chunk_bytes).zip(bytes.chunks(chunk_bytes)).skip(written)
        {
            self.make_room(bytes.len())?;
            self.own().batch.put(chunk, bytes);
        }
        self.set(key, head)
    }

    pub(super) fn delete_chunks(&mut self, key: Key) -> Result<()> {
        let mut chunks = self.view.entry(key)?.chunks(self.engine().limits.chunk_bytes);
        chunks.try_for_each(|chunk| self.set(chunk, Entry::ABSENT))
    }
}
