//! A pool's pages. Freed ones merge and serve any class, and stay resident as far as the budget goes.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::budget::Lease;
use super::central::Central;
use super::ladder::Class;
use super::mapping::HUGE_PAGE_BYTES;
use super::options::MAX_ALIGNMENT;
use super::region::{Address, CAPACITY_BYTES, RECORD_LINE_BYTES, Region};
use super::runs::{Run, RunId, Runs, State};
use crate::Error;

/// A pool this large takes its further memory in huge pages.
const HUGE_FROM_BYTES: usize = 6 << 20;
/// How many dirty runs are tried as the start of a buffer that none holds alone.
const EXTENSION_TRIES: usize = 8;
/// A review visits every shard, so the pool grows by at least this much for each before the next.
const REVIEW_BYTES_PER_SHARD: usize = 32 << 10;

/// Whether a request may make more memory resident without a look at what is cached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Cautious,
    Forced,
}

/// Why the heap gave nothing.
pub enum Shortage {
    /// The pool is large for what it has been seen to hold: reclaim, then force.
    Review,
    /// The hard limit is reached.
    Limit,
    /// The system refused.
    System(Error),
}

#[derive(Default)]
pub struct Heap {
    regions: FxHashMap<usize, Region>,
    runs: Runs,
    /// Covers `dirty_bytes`, from the large slice.
    lease: Lease,
    /// Counts the runs given back.
    clock: u64,
    /// Pages that are held, cached or in slabs.
    pub out_bytes: usize,
    /// Free pages that are resident.
    pub dirty_bytes: usize,
    /// Buffers that are mappings of their own.
    pub bypass_bytes: usize,
    /// The most that holders have been seen to have.
    peak_held_bytes: usize,
    /// The footprint past which growth needs a review, if that is more than the peak allows.
    reviewed_bytes: usize,
    /// Until the clock reads this, large buffers come here rather than to the depot.
    pub depot_paused_until: u64,
    /// The pool has closed, so nothing is kept.
    pub closed: bool,
}

impl Heap {
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// What the heap has made resident, or allowed to be.
    pub fn footprint_bytes(&self) -> usize {
        self.out_bytes + self.dirty_bytes
    }

    /// Notes what is held now, and says whether the footprint is in proportion to the peak.
    pub fn review(&mut self, held_bytes: usize, wanted_bytes: usize) -> bool {
        self.peak_held_bytes = self.peak_held_bytes.max(held_bytes + wanted_bytes);
        self.footprint_bytes() + wanted_bytes <= self.proportionate_bytes()
    }

    /// Past this, cached buffers are merged for other classes before the pool grows.
    fn proportionate_bytes(&self) -> usize {
        self.peak_held_bytes + self.peak_held_bytes / 4 + (6 << 20)
    }

    /// Past this, the pool gives back as many scattered pages as it takes. Classes round sizes up by
    /// a tenth on average, so this is within one and a half times the bytes asked for.
    fn tolerable_bytes(&self) -> usize {
        self.peak_held_bytes + self.peak_held_bytes / 3 + (7 << 20)
    }

    #[inline]
    pub fn take(
        &mut self,
        central: &'static Central,
        class: Class,
        growth: Growth,
    ) -> Result<Address, Shortage> {
        let bytes = class.bytes();
        let Some(id) = self.runs.fitting(State::Dirty, class) else {
            return self.grow(central, class, growth);
        };
        let run = self.runs.remove(id);
        if let Some(rest) = run.after(bytes) {
            self.runs.insert(rest);
        }
        self.dirty_bytes -= bytes;
        self.out_bytes += bytes;
        self.lease.cover(&central.large_slice, self.dirty_bytes);
        Ok(run.start)
    }

    /// Takes `bytes` whose records fill cache lines of their own, if that needs no review.
    pub fn take_lines(&mut self, central: &'static Central, bytes: usize) -> Option<Address> {
        let padded = Class::holding(bytes + RECORD_LINE_BYTES);
        let start = self.take(central, padded, Growth::Cautious).ok()?;
        let skipped_bytes = start.get().next_multiple_of(RECORD_LINE_BYTES) - start.get();
        if skipped_bytes > 0 {
            self.give(start, skipped_bytes);
        }
        self.give(start.plus(skipped_bytes + bytes), padded.bytes() - skipped_bytes - bytes);
        self.settle(central);
        Some(start.plus(skipped_bytes))
    }

    /// Takes pages back. [`Heap::settle`] must follow before the lock is released.
    #[inline]
    pub fn give(&mut self, start: Address, bytes: usize) {
        self.clock += 1;
        self.runs.merge(Run { start, bytes, state: State::Dirty, used_at: self.clock });
        self.out_bytes -= bytes;
        self.dirty_bytes += bytes;
    }

    /// Gives the system what the budget does not cover. A closed pool ends with its last buffer.
    #[inline]
    pub fn settle(&mut self, central: &Central) {
        if self.closed || !self.lease.cover(&central.large_slice, self.dirty_bytes) {
            self.shed(central);
        }
    }

    /// Counts a mapping of its own against the hard limit.
    pub fn reserve_bypass(&mut self, central: &Central, bytes: usize) -> Result<(), Shortage> {
        self.check_limit(central, bytes)?;
        self.bypass_bytes += bytes;
        self.purge_to(central, central.limit_bytes() - self.bypass_bytes);
        Ok(())
    }

    /// Gives the system every free page, and the tables that describe them.
    pub fn trim(&mut self, central: &Central) {
        self.purge_to(central, 0);
        self.lease.resize(&central.large_slice, 0);
        for id in self.runs.largest_first(State::Clean).collect::<Vec<_>>() {
            let run = self.runs.get(id);
            if run.bytes == CAPACITY_BYTES {
                self.runs.remove(id);
                self.regions.remove(&run.start.base());
            } else if run.bytes >= MAX_ALIGNMENT {
                self.region(run.start).purge_tables(run.start, run.bytes);
            }
        }
        self.runs.shrink();
        (self.peak_held_bytes, self.reviewed_bytes) = (0, 0);
    }

    /// Forgets memory that a forked child did not inherit.
    pub fn abandon(&mut self) {
        std::mem::take(self).regions.into_values().for_each(Region::abandon);
    }

    #[cold]
    fn shed(&mut self, central: &Central) {
        let slice = &central.large_slice;
        if !self.closed {
            while !self.lease.cover(slice, self.dirty_bytes) {
                self.purge_to(central, self.out_bytes + self.lease.reach_bytes(slice));
            }
        } else if self.out_bytes + self.bypass_bytes > 0 {
            self.purge_to(central, 0);
        } else {
            self.lease.resize(slice, 0);
            *self = Self::default();
            central.vacate();
        }
    }

    fn check_limit(&self, central: &Central, bytes: usize) -> Result<(), Shortage> {
        let within = self.out_bytes + self.bypass_bytes + bytes <= central.limit_bytes();
        within.then_some(()).ok_or(Shortage::Limit)
    }

    #[cold]
    fn grow(
        &mut self,
        central: &'static Central,
        class: Class,
        growth: Growth,
    ) -> Result<Address, Shortage> {
        let bytes = class.bytes();
        self.check_limit(central, bytes)?;
        let unreviewed_bytes = self.proportionate_bytes().max(self.reviewed_bytes);
        if growth == Growth::Cautious && self.footprint_bytes() + bytes > unreviewed_bytes {
            return Err(Shortage::Review);
        }
        let start = self.place(central, class).map_err(Shortage::System)?;
        self.out_bytes += bytes;
        let mut ceiling_bytes = central.limit_bytes() - self.bypass_bytes;
        if growth == Growth::Forced {
            ceiling_bytes = ceiling_bytes.min(self.tolerable_bytes());
            let step_bytes = central.shard_count.load(Relaxed) * REVIEW_BYTES_PER_SHARD;
            self.reviewed_bytes = self.footprint_bytes() + step_bytes.max(HUGE_PAGE_BYTES / 2);
        }
        self.purge_to(central, ceiling_bytes);
        self.settle(central);
        Ok(start)
    }

    /// Takes pages of which some are clean, using as many dirty ones as it readily can.
    fn place(&mut self, central: &'static Central, class: Class) -> Result<Address, Error> {
        let bytes = class.bytes();
        let extensible = |&id: &RunId| self.stretches(id, bytes);
        let dirty = self.runs.largest_first(State::Dirty).take(EXTENSION_TRIES).find(extensible);
        let Some(first) = dirty.or_else(|| self.runs.fitting(State::Clean, class)) else {
            let region = Region::new(central)?;
            let start = region.first();
            self.regions.insert(start.base(), region);
            self.runs.insert(Run { start, bytes: CAPACITY_BYTES, state: State::Clean, used_at: 0 });
            return self.place(central, class);
        };
        let start = self.runs.get(first).start;
        let (mut next, mut left_bytes) = (Some(first), bytes);
        while let Some(id) = next.filter(|_| left_bytes > 0) {
            let run = self.runs.remove(id);
            next = self.runs.following(run);
            let used_bytes = run.bytes.min(left_bytes);
            left_bytes -= used_bytes;
            if let Some(rest) = run.after(used_bytes) {
                self.runs.insert(rest);
            }
            match run.state {
                State::Dirty => self.dirty_bytes -= used_bytes,
                State::Clean => self.commit(central, Run { bytes: used_bytes, ..run }, bytes),
            }
        }
        Ok(start)
    }

    /// Whether free runs of either state cover `bytes` from the start of this one.
    fn stretches(&self, first: RunId, bytes: usize) -> bool {
        let following = |&run: &Run| self.runs.following(run).map(|id| self.runs.get(id));
        let mut covered_bytes = 0;
        std::iter::successors(Some(self.runs.get(first)), following).any(|run| {
            covered_bytes += run.bytes;
            covered_bytes >= bytes
        })
    }

    /// Counts clean pages as resident, for a buffer of `buffer_bytes`. Where they end part of the way
    /// into an untouched huge page, its rest becomes a dirty run if the budget and the limit allow.
    fn commit(&mut self, central: &Central, run: Run, buffer_bytes: usize) {
        let footprint_bytes = self.footprint_bytes() + buffer_bytes;
        let huge = footprint_bytes >= HUGE_FROM_BYTES;
        let end = run.start.offset() + run.bytes;
        let mut rest_bytes = end.next_multiple_of(HUGE_PAGE_BYTES) - end;
        let fills = huge
            && rest_bytes > 0
            && self.region(run.start).is_huge_page_clean(run.start.plus(run.bytes))
            && footprint_bytes + rest_bytes <= central.limit_bytes() - self.bypass_bytes
            && self.lease.cover(&central.large_slice, self.dirty_bytes + rest_bytes);
        if let Some(id) = self.runs.following(run).filter(|_| fills) {
            let clean = self.runs.remove(id);
            if let Some(beyond) = clean.after(rest_bytes) {
                self.runs.insert(beyond);
            }
            let used_at = self.clock;
            self.runs.merge(Run { bytes: rest_bytes, state: State::Dirty, used_at, ..clean });
            self.dirty_bytes += rest_bytes;
        } else {
            rest_bytes = 0;
        }
        self.region(run.start).commit(run.start, run.bytes + rest_bytes, huge);
    }

    /// Gives the system the stalest dirty pages, until the footprint is at most `target_bytes`.
    fn purge_to(&mut self, central: &Central, target_bytes: usize) {
        // Cutting at a round place spares the next system call, and splits no huge page.
        let roomy = central.large_slice.total_bytes() >= 4 * HUGE_PAGE_BYTES;
        let cut_bytes = if roomy { HUGE_PAGE_BYTES } else { MAX_ALIGNMENT };
        while self.footprint_bytes() > target_bytes
            && let Some(id) = self.runs.stalest()
        {
            let run = self.runs.remove(id);
            let excess_bytes = self.footprint_bytes() - target_bytes;
            let cut = (run.start.offset() + run.bytes).saturating_sub(excess_bytes);
            let kept_bytes = (cut - cut % cut_bytes).saturating_sub(run.start.offset());
            if kept_bytes > 0 {
                self.runs.insert(Run { bytes: kept_bytes, ..run });
            }
            let (start, bytes) = (run.start.plus(kept_bytes), run.bytes - kept_bytes);
            self.region(start).purge(start, bytes);
            self.runs.merge(Run { start, bytes, state: State::Clean, ..run });
            self.dirty_bytes -= bytes;
        }
    }

    fn region(&mut self, within: Address) -> &mut Region {
        self.regions.get_mut(&within.base()).expect("a run lies in one of its heap's regions")
    }
}
