//! Handing segments out, and holding on to them.

use super::section::Backing;
use super::tree::{Kind, Order};
use super::{MAX_SEGMENTS, SegmentId, Sut};
use crate::drives::Tier;
use crate::error::ensure;
use crate::{ErrorKind, Result};

/// How many more free segments one search of the table lists, if there are so many.
const LISTED_AT_ONCE: u64 = 16;

/// What to allocate.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The tier to take it from.
    pub tier: Tier,
    /// A label for the client's use, which the table keeps.
    pub stream: u8,
    /// Fail unless this many backed free segments remain afterwards.
    pub keep_free: u32,
    /// Take one that has been written before, where small syncs are faster, if the drive has one.
    pub prefer_written: bool,
}

/// A segment that is reserved, backed and has no live bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocated {
    /// Which it is. It may hold old bytes.
    pub segment: SegmentId,
    /// A number that no other allocation in the store's life shares. Never 0.
    pub incarnation: u64,
    /// The [clock](Sut::clock) at this allocation.
    pub born: u64,
    /// Whether it has been zeroed or used before. Only a hint about speed.
    pub written: bool,
}

impl Sut {
    /// Takes a free segment from the next drive in turn, growing the tier if need be.
    pub fn allocate(&self, request: Request) -> Result<Allocated> {
        self.disk.check_writable()?;
        loop {
            if let Some(allocated) = self.free.lock().take(request) {
                return Ok(allocated);
            }
            self.provide(request.tier, u64::from(request.keep_free) + 1)?;
        }
    }

    /// Grows the tier until it has `count` backed free segments.
    pub fn ensure_free(&self, tier: Tier, count: u32) -> Result<()> {
        self.disk.check_writable()?;
        let enough = self.free.lock().tier(tier).has_free(count.into());
        if enough { Ok(()) } else { self.provide(tier, count.into()) }
    }

    fn provide(&self, tier: Tier, count: u64) -> Result<()> {
        self.lease_incarnations()?;
        match self.grow_to(tier, count) {
            Err(error) if error.kind() == ErrorKind::NoSpace => {
                // Segments that were being punched or zeroed are room again once that is over.
                let _upkeep = self.upkeep.lock();
                self.grow_to(tier, count)?;
            }
            grown => grown?,
        }
        if self.free.lock().tier(tier).listed() == 0 {
            self.list_more(tier)?;
        }
        Ok(())
    }

    /// Has the table find free segments that are not listed.
    pub(super) fn list_more(&self, tier: Tier) -> Result<()> {
        let mut table = self.table()?;
        let target = self.free.lock().tier(tier).unlisted.saturating_sub(LISTED_AT_ONCE);
        let mut range = 0..MAX_SEGMENTS;
        while self.free.lock().tier(tier).unlisted > target {
            let found = table.tree(tier).find(Kind::Spare, &mut range, Order::LowestFirst)?;
            ensure!(!found.is_empty(), Corrupt, "the table counts free segments that it lacks");
            let mut free = self.free.lock();
            for (index, entry) in found {
                free.list(SegmentId::new(tier, index), entry.backing());
            }
        }
        Ok(())
    }

    /// Keeps a segment that is in use from becoming free, until a matching [`release`](Self::release).
    pub fn reserve(&self, segment: SegmentId) -> Result<()> {
        let mut free = self.free.lock();
        if free.is_owned(segment) {
            return free.reserve(segment);
        }
        drop(free);
        let mut table = self.table()?;
        let used = table.entry(segment)?.live_bytes > 0;
        let mut free = self.free.lock();
        ensure!(used || free.is_owned(segment), Invalid, "{segment} is free");
        free.reserve(segment)
    }

    /// Drops one reservation, if there is one.
    pub fn release(&self, segment: SegmentId) {
        self.free.lock().release(segment);
    }

    /// As [`release`](Self::release), but it is an error if there is none.
    pub fn try_release(&self, segment: SegmentId) -> Result<()> {
        ensure!(self.free.lock().release(segment), Invalid, "{segment} is not reserved");
        Ok(())
    }

    /// Reserves a segment that recovery found in use, whatever the table says. The next
    /// [`sync`](Self::sync) covers what it holds.
    pub fn adopt(&self, segment: SegmentId, stream: u8) -> Result<()> {
        let tier = segment.tier();
        let _upkeep = self.upkeep.lock();
        let mut charges = self.backing[tier as usize].lock();
        let len = self.free.lock().tier(tier).segments;
        ensure!(segment.index() < len, Corrupt, "the log names {segment}, but the tier has {len}");
        let was_hole = self.table()?.entry(segment)?.backing() == Backing::Hole;
        if was_hole {
            self.back_adopted(&mut charges, segment)?;
        }
        self.segments[tier as usize].find(segment.index())?.0.await_sync();

        let mut table = self.table()?;
        let empty = table.entry(segment)?.live_bytes == 0;
        let mut free = self.free.lock();
        let was_free = was_hole || empty && free.remove(segment);
        free.tier(tier).backed += u64::from(was_hole);
        free.reserve(segment)?;
        if was_free {
            let born = free.clock;
            free.clock += 1;
            drop(free);
            let entry = self.or_fail(table.entry_mut(segment))?;
            (entry.stream, entry.born) = (stream, born);
            entry.set_backing(Backing::Written);
        }
        Ok(())
    }
}
