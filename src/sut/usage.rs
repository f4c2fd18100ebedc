//! Reading and changing what the table says about segments.

use std::ops::Range;

use super::section::Entry;
use super::tree::{Kind, Order, Tree};
use super::{MAX_SEGMENTS, Policy, SegmentId, Sut, victims};
use crate::Result;
use crate::drives::Tier;
use crate::error::{ensure, error};

/// What the table says about a segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SegmentInfo {
    /// The sum of its adjustments.
    pub live_bytes: u32,
    /// The stream that it was allocated for.
    pub stream: u8,
    /// The [clock](Sut::clock) at its allocation.
    pub born: u64,
    /// The number of its allocation, which no other allocation shares.
    pub incarnation: u64,
    /// Whether anything has it reserved.
    pub reserved: bool,
}

impl SegmentInfo {
    fn new(Entry { live_bytes, stream, born, incarnation, .. }: Entry, reserved: bool) -> Self {
        Self { live_bytes, stream, born, incarnation, reserved }
    }
}

/// A tier's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TierStats {
    /// Segments that have live bytes, are reserved, or wait for a checkpoint to free them.
    pub used_segments: u64,
    /// Segments that are backed, and ready to be allocated.
    pub free_segments: u64,
    /// The sum of all segments' live bytes.
    pub live_bytes: u64,
    /// What the used and the free segments occupy on the drives.
    pub backed_bytes: u64,
}

impl Sut {
    /// Adds to the live bytes of segments that are in use, which may repeat. Changes nothing if any
    /// total would leave the range from 0 to the segment size.
    pub fn adjust(&self, changes: &[(SegmentId, i64)]) -> Result<()> {
        let mut changes = changes.to_vec();
        changes.sort_unstable_by_key(|&(segment, _)| segment);
        let mut table = self.table()?;
        let mut _checkpoints = None;
        if table.trees.iter().any(|tree| tree.could_overflow(changes.len())) {
            drop(table);
            _checkpoints = Some(self.root.lock());
            table = self.table()?;
        }
        let mut outcomes = Vec::with_capacity(changes.len());
        for run in changes.chunk_by(|left, right| left.0 == right.0) {
            let segment = run[0].0;
            let old = table.entry(segment)?.live_bytes;
            let sum = run.iter().map(|&(_, bytes)| i128::from(bytes)).sum::<i128>();
            let new = u32::try_from(i128::from(old) + sum).ok();
            let new = new.filter(|&new| new <= self.segment_bytes).ok_or_else(|| {
                let limit = self.segment_bytes;
                error!(Invalid, "{segment} has {old} of {limit} bytes live, so cannot take {sum:+}")
            })?;
            if new != old {
                ensure!(
                    old > 0 || self.free.lock().is_owned(segment),
                    Invalid,
                    "{segment} is free"
                );
                outcomes.push((segment, old, new));
            }
        }
        // Backwards, so as to begin with the sections that are still in memory.
        for &(segment, old, new) in outcomes.iter().rev() {
            self.or_fail(table.entry_mut(segment))?.live_bytes = new;
            self.free.lock().live_bytes_changed(segment, old, new);
        }
        Ok(())
    }

    /// What the table says about `segment`. A free one keeps the values of its last use.
    pub fn info(&self, segment: SegmentId) -> Result<SegmentInfo> {
        let entry = self.table()?.entry(segment)?;
        Ok(SegmentInfo::new(entry, self.free.lock().is_reserved(segment)))
    }

    /// Restores the incarnation of an adopted segment that was allocated after the last checkpoint.
    pub fn set_incarnation(&self, segment: SegmentId, incarnation: u64) -> Result<()> {
        self.table()?.entry_mut(segment)?.incarnation = incarnation;
        Ok(())
    }

    /// The first `count` segments with live bytes from `first` on, in order, through both tiers.
    pub fn used_from(
        &self,
        first: SegmentId,
        count: usize,
    ) -> Result<Vec<(SegmentId, SegmentInfo)>> {
        let mut used = Vec::new();
        for tier in Tier::ALL.into_iter().filter(|&tier| tier >= first.tier()) {
            let mut range = first.max(SegmentId::new(tier, 0)).index()..MAX_SEGMENTS;
            while used.len() < count && !range.is_empty() {
                used.extend(self.next_used(tier, &mut range)?);
            }
        }
        used.truncate(count);
        Ok(used)
    }

    /// Visits each segment with live bytes, in order. No lock is held during a visit.
    pub fn for_each_used(
        &self,
        tier: Tier,
        mut visit: impl FnMut(SegmentId, SegmentInfo),
    ) -> Result<()> {
        let mut range = 0..MAX_SEGMENTS;
        while !range.is_empty() {
            self.next_used(tier, &mut range)?
                .into_iter()
                .for_each(|(segment, info)| visit(segment, info));
        }
        Ok(())
    }

    fn next_used(
        &self,
        tier: Tier,
        range: &mut Range<u32>,
    ) -> Result<Vec<(SegmentId, SegmentInfo)>> {
        let found = self.table()?.tree(tier).find(Kind::Used, range, Order::LowestFirst)?;
        Ok(self.with_reservations(tier, found))
    }

    /// Up to `count` unreserved segments with live bytes, the most worth cleaning first.
    pub fn victims(
        &self,
        tier: Tier,
        count: usize,
        policy: Policy,
    ) -> Result<Vec<(SegmentId, SegmentInfo)>> {
        let eligible = |index| !self.free.lock().is_reserved(SegmentId::new(tier, index));
        let best = victims::best(self.table()?.tree(tier), count, policy, eligible)?;
        Ok(self.with_reservations(tier, best))
    }

    fn with_reservations(
        &self,
        tier: Tier,
        found: Vec<(u32, Entry)>,
    ) -> Vec<(SegmentId, SegmentInfo)> {
        let free = self.free.lock();
        let segments = found.into_iter().map(|(index, entry)| (SegmentId::new(tier, index), entry));
        segments.map(|(id, entry)| (id, SegmentInfo::new(entry, free.is_reserved(id)))).collect()
    }

    /// How many segments have been allocated so far.
    pub fn clock(&self) -> u64 {
        self.free.lock().clock
    }

    /// The tier's totals. Waits for no I/O.
    pub fn stats(&self, tier: Tier) -> TierStats {
        let mut free = self.free.lock();
        let space = free.tier(tier);
        TierStats {
            used_segments: space.backed - space.free(),
            free_segments: space.free(),
            live_bytes: space.live_bytes,
            backed_bytes: space.backed * u64::from(self.segment_bytes),
        }
    }

    /// The bytes of sections and roots written since opening.
    pub fn bytes_written(&self) -> u64 {
        self.disk.table_bytes_written()
    }

    /// The memory that the sections and the free set occupy.
    pub fn resident_bytes(&self) -> u64 {
        let sections: u64 = self.table.lock().trees.iter().map(Tree::resident_bytes).sum();
        sections + self.free.lock().resident_bytes()
    }
}
