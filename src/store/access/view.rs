//! Reading objects as of a snapshot.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{ArcMutexGuard, RawMutex};

use super::lens::{ASIDE, GET, Held, Lens};
use super::own::Own;
use super::partition::{Partition, Shared};
use crate::Result;
use crate::error::ensure;
use crate::store::cache::Reader;
use crate::store::engine::{Found, Scratch, Sight};
use crate::store::entry::Entry;
use crate::store::key::{Key, Lane, LaneId, MAX_OBJECT_BYTES, Seid, Space};
use crate::store::state::LATEST;

/// In place of a sequence number: the lane's snapshot is taken when it is first needed.
pub(super) const NOT_YET: u64 = u64::MAX;

/// A partition as of one moment. It never changes, and never waits for a transaction.
pub struct View {
    pub(super) partition: Arc<Shared>,
    pub(super) sight: Sight,
    /// The sight's, but in a transaction `NOT_YET`, which sees nothing, as its changes come first.
    pub(super) quick_sequences: [u64; 2],
    /// A transaction's view sees that transaction's writes.
    pub(super) own: Option<ArcMutexGuard<RawMutex, Own>>,
    /// The last Space that was found to be the partition's.
    pub(super) checked: Option<Space>,
    pub(super) lenses: [Lens; 2],
    /// The key that would miss the cache next, if it is reading in order.
    next_in_order: Key,
    /// Copies of pinned objects, and how much of the last block they fill.
    pub(super) pin_blocks: Vec<Scratch>,
    pub(super) pin_block_used: usize,
}

/// The outcome of a ranged read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RangeRead {
    /// The bytes that were copied, fewer than asked only at the object's end.
    pub copied: usize,
    /// The size of the whole object.
    pub size: usize,
}

impl RangeRead {
    /// Copies what `object` has from `offset` on, as far as it fits.
    pub(crate) fn copy(object: &[u8], offset: usize, into: &mut [u8]) -> Self {
        let rest = &object[offset.min(object.len())..];
        let copied = into.len().min(rest.len());
        into[..copied].copy_from_slice(&rest[..copied]);
        Self { copied, size: object.len() }
    }
}

impl View {
    /// `sequences` are held already, or are `LATEST` or `NOT_YET`.
    pub(super) fn new(partition: Arc<Shared>, sequences: [u64; 2], reader: Option<Reader>) -> Self {
        Self {
            sight: Sight {
                partition: partition.id,
                sequences,
                is_scanning: false,
                is_ahead: false,
                spares_cache: false,
            },
            partition,
            quick_sequences: sequences,
            own: None,
            checked: None,
            lenses: [Lens { reader, copy: None }, Lens::default()],
            next_in_order: Key(0),
            pin_blocks: Vec::new(),
            pin_block_used: 0,
        }
    }

    /// Another view of the same snapshot. A transaction's view has none to share.
    pub fn duplicate(&self) -> Result<Self> {
        ensure!(self.own.is_none(), Invalid, "a transaction's view cannot be shared");
        let (mut state, now) = (self.partition.engine.lock(), Instant::now());
        for (lane, sequence) in self.snapshots() {
            state.lane(lane).hold(sequence, now);
        }
        Ok(Self::new(self.partition.clone(), self.sight.sequences, None))
    }

    fn snapshots(&self) -> impl Iterator<Item = (LaneId, u64)> + use<> {
        let lanes = Lane::BOTH.map(|lane| LaneId::new(self.sight.partition, lane));
        lanes.into_iter().zip(self.sight.sequences).filter(|&(_, sequence)| sequence < LATEST)
    }

    /// The number of the last commit in its partition that it sees.
    pub fn sequence(&self) -> u64 {
        let of_lane = |lane: Lane| match self.sight.sequences[lane as usize] {
            LATEST.. => self.partition.engine.lock().lane(self.partition.lane(lane)).visible,
            sequence => sequence,
        };
        of_lane(Lane::Writer).max(of_lane(Lane::Deferred))
    }

    /// An object's bytes, aligned to 8. They stay in place until the next `get`.
    #[inline]
    pub fn get(&mut self, space: Space, seid: Seid) -> Result<Option<&[u8]>> {
        let key = Key::new(space, seid);
        if self.is_cached(GET, key) {
            return Ok(self.lenses[GET].bytes(Held::Cell));
        }
        self.get_uncached(GET, key)
    }

    /// The usual case of [`get`](Self::get), which cannot fail or panic. After `None`, call that.
    #[inline(always)]
    pub fn get_quickly(&mut self, space: Space, seid: Seid) -> Option<&[u8]> {
        let reader = self.lenses[GET].reader.as_mut()?;
        reader.find_quickly(Key::new(space, seid), &self.sight.partition, &self.quick_sequences)
    }

    /// As [`get`](Self::get), but it leaves the bytes of the last `get` in place.
    #[inline]
    pub fn peek(&mut self, space: Space, seid: Seid) -> Result<Option<&[u8]>> {
        let key = Key::new(space, seid);
        if self.is_cached(ASIDE, key) {
            return Ok(self.lenses[ASIDE].bytes(Held::Cell));
        }
        self.get_uncached(ASIDE, key)
    }

    /// Whether a [`get`](Self::get) would find the object in the cache. Like one, it ends the life
    /// of the last one's bytes.
    #[inline]
    pub fn is_resident(&mut self, space: Space, seid: Seid) -> bool {
        self.is_cached(GET, Key::new(space, seid))
    }

    /// The partition that it is a view of.
    pub fn partition(&self) -> Partition {
        Partition(self.partition.clone())
    }

    /// Ends the life of the bytes that `get` and `peek` returned, and keeps no buffer over
    /// `kept_bytes`. For a view that is idle for long.
    #[inline]
    pub fn rest(&mut self, kept_bytes: usize) {
        for lens in &mut self.lenses {
            lens.reader.iter_mut().for_each(Reader::rest);
            lens.copy.take_if(|copy| copy.len() > kept_bytes);
        }
    }

    /// The whole of a warm read. A cell knows its partition, so the Space needs no check.
    #[inline]
    pub(super) fn is_cached(&mut self, lens: usize, key: Key) -> bool {
        let Sight { partition, .. } = self.sight;
        let sequence = self.sight.sequence_for(key);
        !self.own.as_ref().is_some_and(|own| own.has_changes())
            && self.lenses[lens]
                .reader
                .as_mut()
                .is_some_and(|reader| reader.find(key, partition, sequence))
    }

    #[inline(never)]
    fn get_uncached(&mut self, lens: usize, key: Key) -> Result<Option<&[u8]>> {
        let held = self.hold_whole(lens, key)?;
        Ok(self.lenses[lens].bytes(held))
    }

    pub(super) fn hold_whole(&mut self, lens: usize, key: Key) -> Result<Held> {
        match self.hold_object(lens, key)? {
            Held::Inline(head) if head.is_large() => {
                ensure!(head.len() <= MAX_OBJECT_BYTES, Corrupt, "{key} has an impossible size");
                self.lenses[lens].room(&self.partition.engine, head.len())?;
                let mut copy = self.lenses[lens].copy.take().expect("room was just made");
                let read = self.read_chunks(key, head, 0, &mut copy[..head.len()]);
                self.lenses[lens].copy = Some(copy);
                read.map(|()| Held::Copy { len: head.len() })
            }
            held => Ok(held),
        }
    }

    fn hold_object(&mut self, lens: usize, key: Key) -> Result<Held> {
        if self.is_readable(key.space())? {
            self.hold(lens, key)
        } else {
            Ok(Held::Inline(Entry::ABSENT))
        }
    }

    /// The bytes of one of the store's own objects, which need no check of their Space.
    pub(super) fn peek_key(&mut self, key: Key) -> Result<Option<&[u8]>> {
        self.checked = Some(key.space());
        self.peek(key.space(), key.seid())
    }

    /// What the index has for a key, with no read of a piece.
    pub(super) fn entry(&mut self, key: Key) -> Result<Entry> {
        if let Some(change) = self.own.as_mut().and_then(|own| own.batch.find(key)) {
            return Ok(change.entry);
        }
        let sequence = self.sequence_for(key);
        Ok(self.partition.engine.ask(|state| state.index.version(key, sequence))?.entry)
    }

    /// The sequence number at which `key` is read, taking that snapshot if it was put off.
    pub(super) fn sequence_for(&mut self, key: Key) -> u64 {
        let sequence = &mut self.sight.sequences[key.lane() as usize];
        if *sequence == NOT_YET {
            let mut state = self.partition.engine.lock();
            let lane = state.lane(self.partition.lane(key.lane()));
            *sequence = lane.hold(lane.visible, Instant::now()).sequence;
        }
        *sequence
    }

    fn hold(&mut self, lens: usize, key: Key) -> Result<Held> {
        let sequence = self.sequence_for(key);
        let (engine, lens) = (&self.partition.engine, &mut self.lenses[lens]);
        if let Some(own) = &mut self.own {
            own.batch.finish_filling();
            if let Some((_, bytes)) = own.filling.as_ref().filter(|(filled, _)| *filled == key) {
                return lens.copy(engine, bytes);
            }
            match own.batch.find(key) {
                Some(change) if change.entry.is_piece() => {
                    return lens.copy(engine, own.batch.body(&change));
                }
                Some(change) => return Ok(Held::Inline(change.entry)),
                None => {}
            }
        }
        let reader = lens.reader.get_or_insert_with(|| engine.lock().cache.readers.lend_reader());
        if reader.find(key, self.sight.partition, sequence) {
            return Ok(Held::Cell);
        }
        self.next_in_order = engine.fetch_neighbours(self.sight, key, key == self.next_in_order);
        // The copy may be made under the store's lock, where no memory can be charged.
        let mut len = 0;
        loop {
            lens.room(engine, len)?;
            let room = lens.copy.as_deref_mut().unwrap_or_default();
            let mut held = None;
            engine.fetch(self.sight, &[key], |_, found| match found {
                Found::Inline(entry) => held = Some(Held::Inline(entry)),
                Found::Bytes(bytes) => {
                    len = bytes.len();
                    held = room
                        .get_mut(..len)
                        .map(|room| room.copy_from_slice(bytes))
                        .map(|()| Held::Copy { len });
                }
            })?;
            if let Some(held) = held {
                return Ok(held);
            }
        }
    }

    /// An object's size, from the index alone.
    pub fn size(&mut self, space: Space, seid: Seid) -> Result<Option<usize>> {
        let key = Key::new(space, seid);
        if let Some((_, bytes)) = self
            .own
            .as_ref()
            .and_then(|own| own.filling.as_ref())
            .filter(|(filled, _)| *filled == key)
        {
            return Ok(Some(bytes.len()));
        }
        let entry = if self.is_readable(space)? { self.entry(key)? } else { Entry::ABSENT };
        Ok((!entry.is_absent()).then(|| entry.len()))
    }

    /// Copies part of an object, which may be larger than memory. `None` if there is no object.
    pub fn read(
        &mut self,
        space: Space,
        seid: Seid,
        offset: usize,
        into: &mut [u8],
    ) -> Result<Option<RangeRead>> {
        let key = Key::new(space, seid);
        let held =
            if self.is_cached(ASIDE, key) { Held::Cell } else { self.hold_object(ASIDE, key)? };
        match held {
            Held::Inline(head) if head.is_large() => {
                let (size, offset) = (head.len(), offset.min(head.len()));
                let copied = into.len().min(size - offset);
                self.read_chunks(key, head, offset, &mut into[..copied])?;
                Ok(Some(RangeRead { copied, size }))
            }
            _ => Ok(self.lenses[ASIDE].bytes(held).map(|it| RangeRead::copy(it, offset, into))),
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let has_readers = self.lenses.iter().any(|lens| lens.reader.is_some());
        if !has_readers && self.snapshots().next().is_none() {
            return;
        }
        let engine = &self.partition.engine;
        let mut state = engine.lock();
        if state.is_poisoned {
            return;
        }
        let readers = self.lenses.iter_mut().filter_map(|lens| lens.reader.take());
        readers.for_each(|reader| state.cache.readers.return_reader(reader));
        let released = self.snapshots().filter(|&(lane, sequence)| state.release(lane, sequence));
        if released.count() > 0 {
            engine.after_change(&mut state, 4);
        }
    }
}
