//! Which segments may be handed out, and what holds the others. All in memory; no I/O.
//!
//! A backed segment with no live bytes is free unless it is reserved, waiting or withdrawn. A bounded
//! number of the free ones are *listed* here. The rest are only counted, and the table finds them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::section::{Backing, Summary};
use super::{Allocated, Request, SegmentId};
use crate::Result;
use crate::drives::{Stripe, Tier};
use crate::error::error;

/// About what one segment costs in any of the collections here.
pub const BYTES_PER_SEGMENT: u64 = 32;

/// An allocation that the table has yet to record.
#[derive(Clone, Copy)]
pub struct Birth {
    pub segment: SegmentId,
    pub stream: u8,
    pub born: u64,
    pub incarnation: u64,
}

pub struct TierSpace {
    stripe: Stripe,
    /// For each drive, the listed segments that are only allocated, and those that are written.
    listed: Vec<[BTreeSet<u32>; 2]>,
    listed_count: u64,
    next_drive: usize,
    pub unlisted: u64,
    pub backed: u64,
    /// A copy of `Charges::surplus`, for callers that must not wait for its lock.
    pub surplus: u64,
    pub live_bytes: u64,
    /// The table's length.
    pub segments: u32,
    /// What a crash may have left unrecorded has been put right, so the counts can be trusted.
    pub reconciled: bool,
}

impl TierSpace {
    pub fn new(stripe: Stripe, summary: &Summary, segments: u32, surplus: u64) -> Self {
        Self {
            stripe,
            listed: vec![Default::default(); stripe.drive_count()],
            listed_count: 0,
            next_drive: 0,
            unlisted: summary.spare.into(),
            backed: (summary.used + summary.spare).into(),
            surplus,
            live_bytes: summary.live_bytes,
            segments,
            reconciled: false,
        }
    }

    pub fn free(&self) -> u64 {
        self.listed_count + self.unlisted
    }

    pub fn has_free(&self, count: u64) -> bool {
        self.reconciled && self.free() >= count
    }

    pub fn listed(&self) -> u64 {
        self.listed_count
    }

    pub fn listed_written(&self) -> u64 {
        self.listed.iter().map(|[_, written]| written.len() as u64).sum()
    }

    pub fn lowest_unwritten(&self) -> Option<u32> {
        self.listed.iter().filter_map(|[unwritten, _]| unwritten.first().copied()).min()
    }

    fn lists_of(&mut self, index: u32) -> &mut [BTreeSet<u32>; 2] {
        &mut self.listed[self.stripe.locate(u64::from(index) * self.stripe.unit_bytes()).drive]
    }

    /// Whether it was not listed before.
    fn list(&mut self, index: u32, backing: Backing) -> bool {
        let lists = self.lists_of(index);
        let new = !lists.iter().any(|list| list.contains(&index));
        if new {
            lists[usize::from(backing == Backing::Written)].insert(index);
            self.listed_count += 1;
        }
        new
    }

    /// Takes out a segment that is known to be free.
    fn remove(&mut self, index: u32) {
        if self.lists_of(index).iter_mut().any(|list| list.remove(&index)) {
            self.listed_count -= 1;
        } else {
            self.unlisted = self.unlisted.saturating_sub(1);
        }
    }

    /// The lowest segment on the next drive that has one, and whether it is written.
    fn pop(&mut self, prefer_written: bool) -> Option<(u32, bool)> {
        let (start, count) = (self.next_drive, self.listed.len());
        let drive = (start..start + count)
            .map(|drive| drive % count)
            .find(|&drive| self.listed[drive].iter().any(|list| !list.is_empty()))?;
        let lists = &mut self.listed[drive];
        let written = prefer_written != lists[usize::from(prefer_written)].is_empty();
        self.next_drive = drive + 1;
        self.listed_count -= 1;
        Some((lists[usize::from(written)].pop_first()?, written))
    }
}

pub struct FreeSet {
    pub tiers: [TierSpace; 2],
    list_limit: u64,
    reserved: FxHashMap<SegmentId, u32>,
    /// Unreserved segments that may be empty, each with the round in which it began to wait.
    waiting: FxHashMap<SegmentId, u64>,
    /// Being punched or zeroed.
    withdrawn: FxHashSet<SegmentId>,
    /// How many snapshots have been taken.
    round: u64,
    pub births: Vec<Birth>,
    pub clock: u64,
    pub next_incarnation: u64,
}

impl FreeSet {
    pub fn new(tiers: [TierSpace; 2], memory_bytes: u64, clock: u64, incarnation: u64) -> Self {
        Self {
            tiers,
            list_limit: (memory_bytes / BYTES_PER_SEGMENT / 2).max(16),
            reserved: FxHashMap::default(),
            waiting: FxHashMap::default(),
            withdrawn: FxHashSet::default(),
            round: 0,
            births: Vec::new(),
            clock,
            next_incarnation: incarnation,
        }
    }

    pub fn tier(&mut self, tier: Tier) -> &mut TierSpace {
        &mut self.tiers[tier as usize]
    }

    pub fn resident_bytes(&self) -> u64 {
        let held = self.reserved.len() + self.waiting.len() + self.withdrawn.len();
        let listed: u64 = self.tiers.iter().map(TierSpace::listed).sum();
        (listed + (held + self.births.len()) as u64) * BYTES_PER_SEGMENT
    }

    /// Allocates a listed segment, if that leaves enough free.
    pub fn take(&mut self, request: Request) -> Option<Allocated> {
        let space = self.tier(request.tier);
        if !space.has_free(u64::from(request.keep_free) + 1) {
            return None;
        }
        let (index, written) = space.pop(request.prefer_written)?;
        let segment = SegmentId::new(request.tier, index);
        let (born, incarnation) = (self.clock, self.next_incarnation);
        self.clock += 1;
        self.next_incarnation += 1;
        self.births.push(Birth { segment, stream: request.stream, born, incarnation });
        self.reserved.insert(segment, 1);
        Some(Allocated { segment, incarnation, born, written })
    }

    pub fn is_reserved(&self, segment: SegmentId) -> bool {
        self.reserved.contains_key(&segment)
    }

    /// Whether it is still its client's, even with no live bytes.
    pub fn is_owned(&self, segment: SegmentId) -> bool {
        self.is_reserved(segment) || self.waiting.contains_key(&segment)
    }

    fn is_held(&self, segment: SegmentId) -> bool {
        self.is_owned(segment) || self.withdrawn.contains(&segment)
    }

    /// Adds a reservation to a segment that is not free.
    pub fn reserve(&mut self, segment: SegmentId) -> Result<()> {
        let count = self.reserved.entry(segment).or_default();
        *count = (count.checked_add(1))
            .ok_or_else(|| error!(Limit, "{segment} has too many reservations"))?;
        self.waiting.remove(&segment);
        Ok(())
    }

    /// Whether there was a reservation to drop.
    pub fn release(&mut self, segment: SegmentId) -> bool {
        let Some(count) = self.reserved.get_mut(&segment) else { return false };
        *count -= 1;
        if *count == 0 {
            self.reserved.remove(&segment);
            self.waiting.insert(segment, self.round);
        }
        true
    }

    pub fn live_bytes_changed(&mut self, segment: SegmentId, old: u32, new: u32) {
        let space = self.tier(segment.tier());
        space.live_bytes = space.live_bytes - u64::from(old) + u64::from(new);
        if new > 0 {
            self.waiting.remove(&segment);
        } else if old > 0 && !self.is_reserved(segment) {
            self.waiting.insert(segment, self.round);
        }
    }

    /// Starts a snapshot. Returns its round, and the segments that wait for it.
    pub fn end_round(&mut self) -> (u64, Vec<SegmentId>) {
        self.round += 1;
        self.waiting.shrink_to(4 * self.waiting.len() + 256);
        self.reserved.shrink_to(4 * self.reserved.len() + 256);
        (self.round - 1, self.waiting.keys().copied().collect())
    }

    /// Ends a segment's wait, unless it has been reserved or used since `round`.
    pub fn stop_waiting(&mut self, segment: SegmentId, round: u64) -> bool {
        let untouched = self.waiting.get(&segment).is_some_and(|&since| since <= round);
        untouched && self.waiting.remove(&segment).is_some()
    }

    /// Makes free a segment that nothing holds.
    pub fn add(&mut self, segment: SegmentId, backing: Backing) {
        let limit = self.list_limit;
        let space = self.tier(segment.tier());
        if space.listed_count < limit {
            space.list(segment.index(), backing);
        } else {
            space.unlisted += 1;
        }
    }

    /// Lists a spare segment that the table found, if it is free and unlisted.
    pub fn list(&mut self, segment: SegmentId, backing: Backing) {
        if !self.is_held(segment) && self.tier(segment.tier()).list(segment.index(), backing) {
            // A table that counts too few must not make the count wrap.
            let unlisted = &mut self.tier(segment.tier()).unlisted;
            *unlisted = unlisted.saturating_sub(1);
        }
    }

    /// Takes a spare segment out of the free set. False if it was not free.
    pub fn remove(&mut self, segment: SegmentId) -> bool {
        let free = !self.is_held(segment);
        if free {
            self.tier(segment.tier()).remove(segment.index());
        }
        free
    }

    /// As [`remove`](Self::remove), until [`put_back`](Self::put_back).
    pub fn withdraw(&mut self, segment: SegmentId) -> bool {
        self.remove(segment) && self.withdrawn.insert(segment)
    }

    pub fn put_back(&mut self, segment: SegmentId, backing: Backing) {
        self.withdrawn.remove(&segment);
        let space = self.tier(segment.tier());
        match backing {
            Backing::Hole => space.backed = space.backed.saturating_sub(1),
            Backing::Allocated => self.add(segment, backing),
            Backing::Written => _ = space.list(segment.index(), backing),
        }
    }
}
