//! Taking idle memory back from caches: to trim, to close, when a thread exits, and under pressure.

use std::sync::atomic::Ordering::Relaxed;

use super::central::Central;
use super::heap::{Growth, Shortage};
use super::ledger::Locked;
use super::options::PoolStats;
use super::shard::{NOBODY, Shard};
use super::{bypass, platform, sanitizers};
use crate::Result;
use crate::error::error;

/// A cache no larger than this is left alone when the pool grows, so busy threads stay fast.
const UNDISTURBED_BYTES: usize = 6 << 20;
/// How many runs the heap takes back before large classes try the depot again.
const DEPOT_PAUSE: u64 = 1 << 14;
/// A rebalance visits every shard, so it takes one more plea for every so many shards.
const SHARDS_PER_PLEA: usize = 16;

impl Central {
    /// Tries `attempt`, and answers each shortage by reclaiming more. The caller holds no lock.
    #[inline(always)]
    pub fn persist<T>(
        &self,
        bytes: usize,
        attempt: impl Fn(Growth) -> Result<T, Shortage>,
    ) -> Result<T> {
        attempt(Growth::Cautious).or_else(|shortage| self.relieve(bytes, shortage, &attempt))
    }

    #[cold]
    fn relieve<T>(
        &self,
        bytes: usize,
        shortage: Shortage,
        attempt: &dyn Fn(Growth) -> Result<T, Shortage>,
    ) -> Result<T> {
        if matches!(shortage, Shortage::Review) {
            self.review(bytes);
            if let Ok(found) = attempt(Growth::Forced) {
                return Ok(found);
            }
        }
        if bytes <= self.limit_bytes() {
            self.empty_caches();
        }
        attempt(Growth::Forced).map_err(|shortage| match shortage {
            Shortage::System(cause) => cause,
            _ => error!(
                NoMemory,
                "{bytes} more bytes would take the pool past its limit of {} bytes",
                self.limit_bytes()
            ),
        })
    }

    /// Before the pool grows out of proportion to what is held, lets idle buffers change class.
    fn review(&self, wanted_bytes: usize) {
        let stats = self.stats();
        let mut heap = self.heap.lock();
        let held_bytes = (stats.held_bytes + stats.fragment_bytes) as usize;
        let pooled_bytes = held_bytes.saturating_sub(heap.bypass_bytes);
        if !heap.review(pooled_bytes, wanted_bytes) {
            drop(heap);
            self.drain_shards(|locked| locked.shard.idle_bytes() > UNDISTURBED_BYTES);
            self.depot.drain(self, true);
            if stats.depot_bytes > 0 {
                self.pause_depot();
            }
        }
    }

    /// For a while, large buffers merge in the heap, where each can serve any class.
    #[cold]
    pub fn pause_depot(&self) {
        let mut heap = self.heap.lock();
        heap.depot_paused_until = heap.clock() + DEPOT_PAUSE;
        self.depot_paused.store(true, Relaxed);
        drop(heap);
        self.depot.drain(self, false);
    }

    /// Frees budget for a shard that is refused it, if that has less than an equal share.
    #[cold]
    pub fn rebalance(&self, starved: &'static Shard) {
        if self.starved_count.fetch_add(1, Relaxed)
            < self.shard_count.load(Relaxed) / SHARDS_PER_PLEA
        {
            return;
        }
        self.starved_count.store(0, Relaxed);
        let own_bytes = starved.lock().ledger.shares.total_bytes();
        let rival_count = self.stats().cache_count as usize + usize::from(own_bytes == 0);
        let share_bytes = self.small_slice.total_bytes() / rival_count.max(1);
        if own_bytes < share_bytes / 2 {
            self.drain_shards(|locked| locked.ledger.shares.total_bytes() > share_bytes);
            self.depot.drain(self, true);
        }
    }

    /// Gives all idle memory back to the system.
    pub fn trim(&self) {
        self.empty_caches();
        self.heap.lock().trim(self);
    }

    /// Keeps nothing from now on. The slot is vacated when the last buffer is back.
    pub fn close(&self) {
        if self.is_closed() {
            // A forked child did not inherit this pool, and its slot is never used again.
            return;
        }
        self.mark_closed();
        self.empty_caches();
        let mut heap = self.heap.lock();
        heap.trim(self);
        heap.closed = true;
        heap.settle(self);
    }

    /// Takes a shard from its owner, who is the caller or is gone. What it held moves to the depot.
    pub fn retire(&self, shard: &'static Shard) {
        let _quiet = sanitizers::quiet();
        let mut shards = self.shards.lock();
        let mut locked = shard.lock();
        shard.set_owner(NOBODY);
        locked.drain();
        shards.unowned.push(shard);
        self.shard_count.fetch_sub(1, Relaxed);
    }

    fn empty_caches(&self) {
        self.drain_shards(|_| true);
        self.depot.drain(self, true);
        self.depot.drain(self, false);
    }

    /// Drains the shards that `wanted` picks, whatever their owners are doing.
    fn drain_shards(&self, wanted: impl Fn(&Locked) -> bool) {
        let _quiet = sanitizers::quiet();
        let shards = self.shards.lock();
        let in_use = |locked: &Locked| locked.ledger.shares.total_bytes() > 0;
        let mut chosen: Vec<Locked> =
            shards.all.iter().map(|shard| shard.lock()).filter(in_use).filter(wanted).collect();
        chosen.iter().for_each(|locked| locked.shard.close_buckets());
        let is_mine = |locked: &Locked| locked.shard.owner() == platform::thread_word();
        if self.has_fast_paths() && !chosen.iter().all(is_mine) && !platform::barrier() {
            // The host has forbidden the barrier since the pool opened. Their owners keep these.
            chosen.retain(is_mine);
        }
        for locked in &mut chosen {
            locked.shard.wait_for_owner();
            locked.drain();
        }
    }

    pub fn stats(&self) -> PoolStats {
        let (mut cached_bytes, mut fragment_bytes, mut cache_count) = (0, 0, 0);
        for shard in &self.shards.lock().all {
            let locked = shard.lock();
            fragment_bytes += locked.ledger.slabs.spare_bytes;
            if locked.ledger.shares.total_bytes() > 0 {
                cached_bytes += shard.idle_bytes();
                cache_count += 1;
            }
        }
        let depot_bytes = self.depot.idle_bytes();
        let heap = self.heap.lock();
        let unheld_bytes = cached_bytes + depot_bytes + fragment_bytes;
        PoolStats {
            held_bytes: (heap.out_bytes.saturating_sub(unheld_bytes) + heap.bypass_bytes) as u64,
            cached_bytes: cached_bytes as u64,
            depot_bytes: depot_bytes as u64,
            spare_bytes: heap.dirty_bytes as u64,
            fragment_bytes: fragment_bytes as u64,
            leased_bytes: (self.small_slice.leased_bytes() + self.large_slice.leased_bytes())
                as u64,
            cache_count,
            bad_return_count: self.bad_return_count.load(Relaxed),
            overrun_count: self.overrun_count.load(Relaxed),
            foreign_return_count: bypass::foreign_return_count(),
        }
    }
}
