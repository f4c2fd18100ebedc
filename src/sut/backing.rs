//! Taking space from the file system and the capacity ledger, and giving it back.
//!
//! The ledger is charged for every backed segment and for the table's own files. A crash can leave
//! the table wrong about backing in two ways, and the first call that needs space puts both right:
//! - Holes were filled after the checkpoint. They are filled lowest first, and the files are then
//!   larger than the table says by a *surplus*, so the lowest holes are punched until it is gone.
//! - Free segments were punched after the checkpoint. The root is first told the lowest of them, so
//!   free segments from there on are in *doubt*, and are punched again.

use std::ops::Range;

use super::disk::Durability;
use super::section::{Backing, Position};
use super::section_file::COPIES;
use super::table::NO_DOUBT;
use super::tree::{Kind, Order};
use super::{Address, MAX_SEGMENTS, SegmentId, Sut};
use crate::drives::Tier;
use crate::error::ensure;
use crate::{ErrorKind, Result};

/// A tier grows by a quarter of its size, within these bounds.
const STEP_BYTES: Range<u64> = 4 << 20..64 << 20;
/// The bounds on a step of small segments.
const STEP_SEGMENTS: Range<u64> = 8..1024;
/// The most segments that are backed or given back at once.
const BATCH_SEGMENTS: u64 = 1024;
const ZEROED_AT_ONCE_BYTES: u32 = 1 << 20;

/// What one tier has charged to the ledger, besides its backed segments.
pub struct Charges {
    /// Segments' worth of space that the files occupy though the table calls it holes.
    pub surplus: u64,
    /// For each copy of the sections file.
    pub section_bytes: u64,
}

impl Sut {
    /// How many segments could be allocated: those free, and those that fit under the capacity.
    pub fn available(&self, tier: Tier) -> u64 {
        if self.segments[tier as usize].drive_count() == 0 {
            return 0;
        }
        let mut free = self.free.lock();
        let space = free.tier(tier);
        let (backed, len, spare) = (space.backed, space.segments, space.free() + space.surplus);
        drop(free);
        let room_bytes = self.drives().ledger().room(tier);
        let fitting =
            |bytes: u64| (bytes / u64::from(self.segment_bytes)).min(MAX_SEGMENTS as u64 - backed);
        let longest = len.max((backed + fitting(room_bytes)) as u32);
        let table_bytes = COPIES * (Position::file_bytes(longest) - Position::file_bytes(len));
        spare + fitting(room_bytes.saturating_sub(table_bytes))
    }

    /// Makes sure that `count` segments are free, in a step of many if there is room for that.
    pub(super) fn grow_to(&self, tier: Tier, count: u64) -> Result<()> {
        let drives = self.segments[tier as usize].drive_count() as u64;
        ensure!(drives > 0, Invalid, "the store has no {tier} tier");
        if self.free.lock().tier(tier).has_free(count) {
            return Ok(());
        }
        let mut charges = self.backing[tier as usize].lock();
        self.reconcile(&mut charges, tier)?;
        let mut most = BATCH_SEGMENTS;
        loop {
            let stats = self.stats(tier);
            let missing = count.saturating_sub(stats.free_segments);
            if missing == 0 {
                return Ok(());
            }
            let room = self.available(tier).saturating_sub(stats.free_segments);
            ensure!(
                missing <= room,
                NoSpace,
                "the {tier} tier needs {missing} more segments, and its capacity has room for {room}"
            );
            let segments_in = |bytes| bytes / u64::from(self.segment_bytes);
            let least = segments_in(STEP_BYTES.start).min(STEP_SEGMENTS.start);
            let step = segments_in((stats.backed_bytes / 4).min(STEP_BYTES.end)).max(least);
            let step = step.max(missing).next_multiple_of(drives).min(room / 2);
            let step = step.min(STEP_SEGMENTS.end).max(missing).min(most);
            match self.grow(&mut charges, tier, step) {
                Err(error) if error.kind() == ErrorKind::NoSpace && step > missing => {
                    most = missing.max(step / 4);
                }
                grown => grown?,
            }
        }
    }

    /// The lowest `count` holes, of which there is no end past the table's.
    fn lowest_holes(&self, tier: Tier, mut range: Range<u32>, count: u64) -> Result<Vec<u32>> {
        let mut table = self.table()?;
        let tree = table.tree(tier);
        let past_the_end = tree.len().max(range.start)..range.end;
        let mut holes = Vec::new();
        while (holes.len() as u64) < count && !range.is_empty() {
            let found = tree.find(Kind::Hole, &mut range, Order::LowestFirst)?;
            holes.extend(found.into_iter().map(|(index, _)| index));
        }
        Ok(holes.into_iter().chain(past_the_end).take(count as usize).collect())
    }

    fn grow(&self, charges: &mut Charges, tier: Tier, count: u64) -> Result<()> {
        let holes = self.lowest_holes(tier, 0..MAX_SEGMENTS, count)?;
        let len = holes.last().map_or(0, |last| last + 1);
        self.make_room_for_sections(charges, tier, len)?;
        let uncharged = count.saturating_sub(charges.surplus);
        self.drives().ledger().claim(tier, uncharged * u64::from(self.segment_bytes))?;
        self.set_surplus(charges, tier, charges.surplus + uncharged);
        let files = &self.segments[tier as usize];
        if let Err(error) = files.back(&holes) {
            // Some may have been backed. If they cannot be punched either, they stay as surplus.
            let _ = files.punch(&holes).and_then(|_| self.truncate(tier, &[]));
            self.measure_surplus(charges, tier)?;
            return Err(error);
        }
        self.set_surplus(charges, tier, charges.surplus - count);

        let mut table = self.table()?;
        table.tree(tier).extend(len);
        for &index in &holes {
            self.or_fail(table.tree(tier).entry_mut(index))?.set_backing(Backing::Allocated);
        }
        let mut free = self.free.lock();
        free.tier(tier).segments = table.tree(tier).len();
        free.tier(tier).backed += count;
        holes.iter().for_each(|&index| free.add(SegmentId::new(tier, index), Backing::Allocated));
        Ok(())
    }

    fn make_room_for_sections(&self, charges: &mut Charges, tier: Tier, len: u32) -> Result<()> {
        let needed = Position::file_bytes(len);
        if needed > charges.section_bytes {
            let extra = COPIES * (needed - charges.section_bytes);
            self.drives().ledger().claim(tier, extra)?;
            let grown = self.sections[tier as usize].back(charges.section_bytes..needed);
            grown.inspect_err(|_| self.drives().ledger().release(tier, extra))?;
            charges.section_bytes = needed;
        }
        Ok(())
    }

    /// Accounts for a hole that recovery found in use, so it was filled after the checkpoint.
    pub(super) fn back_adopted(&self, charges: &mut Charges, segment: SegmentId) -> Result<()> {
        let tier = segment.tier();
        if !self.disk.is_read_only() {
            self.segments[tier as usize].back(&[segment.index()])?;
        }
        match charges.surplus.checked_sub(1) {
            Some(rest) => self.set_surplus(charges, tier, rest),
            None => self.drives().ledger().claim_existing(tier, self.segment_bytes.into()),
        }
        Ok(())
    }

    fn set_surplus(&self, charges: &mut Charges, tier: Tier, surplus: u64) {
        charges.surplus = surplus;
        self.free.lock().tier(tier).surplus = surplus;
    }

    /// Makes the surplus, and its charge, what the files show.
    fn measure_surplus(&self, charges: &mut Charges, tier: Tier) -> Result<()> {
        let segment_bytes = u64::from(self.segment_bytes);
        let occupied = self.segments[tier as usize].occupied_bytes()? / segment_bytes;
        let surplus = occupied.saturating_sub(self.free.lock().tier(tier).backed);
        self.drives()
            .ledger()
            .claim_existing(tier, surplus.saturating_sub(charges.surplus) * segment_bytes);
        let gone = charges.surplus.saturating_sub(surplus);
        self.set_surplus(charges, tier, surplus);
        self.release_room(tier, gone)
    }

    /// A crash that undid the punching of segments would pass the capacity, if their room had been reused.
    fn release_room(&self, tier: Tier, segments: u64) -> Result<()> {
        let ledger = self.drives().ledger();
        if segments > 0 && ledger.capacity(tier).is_some() {
            self.segments[tier as usize].sync_giving_back()?;
        }
        ledger.release(tier, segments * u64::from(self.segment_bytes));
        Ok(())
    }

    fn reconcile(&self, charges: &mut Charges, tier: Tier) -> Result<()> {
        if self.free.lock().tier(tier).reconciled {
            return Ok(());
        }
        let doubt_from = self.table()?.doubt_from[tier as usize];
        let mut doubted = doubt_from..MAX_SEGMENTS;
        while !doubted.is_empty() {
            let segments = self.withdraw_highest(tier, &mut doubted, 0)?;
            let punched = self.segments[tier as usize].punch(&segments);
            self.finish_giving_back(charges, tier, &segments, punched)?;
        }
        self.table()?.doubt_from[tier as usize] = NO_DOUBT;

        let mut holes = 0..self.free.lock().tier(tier).segments;
        if doubt_from != NO_DOUBT || charges.surplus > 0 {
            self.truncate(tier, &[])?;
            self.measure_surplus(charges, tier)?;
        }
        while charges.surplus > 0 {
            let before = charges.surplus;
            let lowest = self.lowest_holes(tier, holes.clone(), BATCH_SEGMENTS)?;
            self.segments[tier as usize].punch(&lowest)?;
            self.measure_surplus(charges, tier)?;
            match lowest.last() {
                Some(last) if charges.surplus < before => holes.start = last + 1,
                // The rest cannot be punched, or is the file system's own. Growth uses its charge.
                _ => break,
            }
        }
        self.free.lock().tier(tier).reconciled = true;
        Ok(())
    }

    /// Gives the highest free segments beyond `keep_free` back to the file system and the ledger.
    pub fn trim(&self, tier: Tier, keep_free: u32) -> Result<()> {
        self.disk.check_writable()?;
        if self.segments[tier as usize].drive_count() == 0 {
            return Ok(());
        }
        self.lease_incarnations()?;
        let _upkeep = self.upkeep.lock();
        self.reconcile(&mut self.backing[tier as usize].lock(), tier)?;
        let mut range = 0..MAX_SEGMENTS;
        loop {
            let segments = self.withdraw_highest(tier, &mut range, keep_free.into())?;
            let Some(&lowest) = segments.first() else { return Ok(()) };
            if let Err(error) = self.record_doubt(tier, lowest) {
                self.put_back(tier, &segments, |_| None)?;
                self.table()?.doubt_from[tier as usize] = NO_DOUBT;
                return Err(error);
            }
            let punched = self.segments[tier as usize].punch(&segments);
            let mut charges = self.backing[tier as usize].lock();
            let all_gone = self.finish_giving_back(&mut charges, tier, &segments, punched);
            self.table()?.doubt_from[tier as usize] = NO_DOUBT;
            if !all_gone? {
                return Ok(());
            }
        }
    }

    /// Withdraws a batch of the highest free segments in `range`. Returns them in ascending order.
    fn withdraw_highest(&self, tier: Tier, range: &mut Range<u32>, keep: u64) -> Result<Vec<u32>> {
        let mut table = self.table()?;
        let mut segments = Vec::new();
        while (segments.len() as u64) < BATCH_SEGMENTS && !Range::is_empty(range) {
            if self.free.lock().tier(tier).free() <= keep {
                range.end = range.start;
                break;
            }
            let found =
                self.or_fail(table.tree(tier).find(Kind::Spare, range, Order::HighestFirst))?;
            let mut free = self.free.lock();
            segments.extend(found.into_iter().map(|(index, _)| index).filter(|&index| {
                free.tier(tier).free() > keep && free.withdraw(SegmentId::new(tier, index))
            }));
        }
        segments.reverse();
        Ok(segments)
    }

    /// Records what became of withdrawn `segments`. Returns whether all of them are now holes.
    fn finish_giving_back(
        &self,
        charges: &mut Charges,
        tier: Tier,
        segments: &[u32],
        punched: Result<bool>,
    ) -> Result<bool> {
        let gone_from = punched.and_then(|punched| {
            let end = self.truncate(tier, segments)?;
            Ok(if punched { 0 } else { end })
        });
        // After a failure any of them may be gone, so all count as holes, and what is left as surplus.
        let first = *gone_from.as_ref().unwrap_or(&0);
        self.put_back(tier, segments, |index| (index >= first).then_some(Backing::Hole))?;
        let gone = segments.iter().filter(|&&index| index >= first).count();
        self.release_room(tier, gone as u64)?;
        if gone_from.is_err() {
            self.measure_surplus(charges, tier)?;
        }
        gone_from.map(|_| gone == segments.len())
    }

    /// Cuts the files after the last backed segment that is not `leaving`. Returns the next index.
    fn truncate(&self, tier: Tier, leaving: &[u32]) -> Result<u32> {
        let (mut range, mut end) = (0..MAX_SEGMENTS, None);
        while end.is_none() && !range.is_empty() {
            let found =
                self.table()?.tree(tier).find(Kind::Backed, &mut range, Order::HighestFirst)?;
            let mut indexes = found.into_iter().map(|(index, _)| index);
            end = indexes.find(|index| leaving.binary_search(index).is_err()).map(|last| last + 1);
        }
        let end = end.unwrap_or(0);
        self.segments[tier as usize].truncate(end).map(|()| end)
    }

    /// Ends the withdrawal of `segments`, with the new backing of each that has one.
    fn put_back(
        &self,
        tier: Tier,
        segments: &[u32],
        new_backing: impl Fn(u32) -> Option<Backing>,
    ) -> Result<()> {
        let mut table = self.table()?;
        for &index in segments {
            let entry = self.or_fail(table.tree(tier).entry_mut(index))?;
            entry.set_backing(new_backing(index).unwrap_or(entry.backing()));
            self.free.lock().put_back(SegmentId::new(tier, index), entry.backing());
        }
        Ok(())
    }

    /// Makes sure that `count` free hot segments have been written before, by writing zeros to some.
    /// If there is no room for so many, it zeroes those that there are and returns `NoSpace`.
    pub fn zero_ahead(&self, count: u32) -> Result<()> {
        let grown = match self.ensure_free(Tier::Hot, count) {
            Err(error) if error.kind() != ErrorKind::NoSpace => return Err(error),
            grown => grown,
        };
        loop {
            let _upkeep = self.upkeep.lock();
            let mut free = self.free.lock();
            let space = free.tier(Tier::Hot);
            if !space.reconciled || space.listed_written() >= count.into() {
                return grown;
            }
            match space.lowest_unwritten() {
                Some(index) => {
                    free.withdraw(SegmentId(index));
                    drop(free);
                    let zeroed = self.write_zeros(SegmentId(index));
                    self.put_back(Tier::Hot, &[index], |_| {
                        zeroed.is_ok().then_some(Backing::Written)
                    })?;
                    zeroed?;
                }
                None if space.unlisted == 0 => return grown,
                None => {
                    drop(free);
                    self.list_more(Tier::Hot)?;
                }
            }
        }
    }

    fn write_zeros(&self, segment: SegmentId) -> Result<()> {
        let zeros =
            self.disk.pool.get_zeroed(self.segment_bytes.min(ZEROED_AT_ONCE_BYTES) as usize)?;
        let offsets = (0..self.segment_bytes).step_by(zeros.len());
        let writes: Vec<_> = offsets.map(|at| (Address::new(segment, at), &*zeros)).collect();
        self.write_as(&writes, Durability::Stable)
    }
}
