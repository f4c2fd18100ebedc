//! What the handles offer to a store with two tiers.

use std::ops::Range;

use super::{Partition, Store, Txn, View};
use crate::Result;
use crate::error::ensure;
use crate::store::engine::{Placement, TierStats};
use crate::store::entry::Entry;
use crate::store::key::{Key, Seid, Space};

impl Store {
    /// Each tier's figures now.
    pub fn tier_stats(&self) -> TierStats {
        self.services().engine().tier_stats()
    }
}

impl Partition {
    /// Places the buckets that hold a range of Seids, and returns when they have moved. Without a
    /// cold tier it does nothing. After `NoSpace`, part may have moved, and none of it is pinned.
    pub fn place(&self, space: Space, seids: Range<Seid>, placement: Placement) -> Result<()> {
        let (engine, Range { start, end }) = (&self.0.engine, seids);
        engine.check_writable()?;
        ensure!(start <= end, Invalid, "the range starts at {start}, after its end at {end}");
        self.view()?.next_seid(space)?;
        if start == end {
            return Ok(());
        }
        engine.place(Key::new(space, start), Key::new(space, end - 1), placement)
    }
}

impl View {
    /// While it is scanning, what it reads from disk gains no heat and is not promoted.
    pub fn set_scanning(&mut self, is_scanning: bool) {
        self.sight.is_scanning = is_scanning;
    }
}

impl Txn {
    /// Puts the first chunks of a large object in the cold tier, if it belongs there and they fit.
    /// Returns how many.
    pub(super) fn write_through(&mut self, key: Key, head: Entry, bytes: &[u8]) -> Result<usize> {
        let engine = self.engine();
        if let Some(unpin) = engine.pin_ahead(key, head) {
            self.on_end(|commit| commit.is_none().then(unpin).unwrap_or_default());
            return Ok(0);
        }
        if !engine.should_write_through(bytes.len()) {
            return Ok(0);
        }
        let chunk_bytes = engine.limits.chunk_bytes;
        let mut written =
            engine.write_through(head.chunks(chunk_bytes).zip(bytes.chunks(chunk_bytes)))?;
        let chunks = std::mem::take(&mut written.chunks);
        self.on_end(move |_| drop(written));
        for &(chunk, entry) in &chunks {
            self.make_room(size_of::<Entry>())?;
            self.own().batch.place(chunk, entry);
        }
        // The batch lacks their bytes, so the transaction must read them through the index.
        self.spill().map(|()| chunks.len())
    }
}
