//! Placing a range of keys as the host asks.

use std::collections::BTreeMap;

use parking_lot::MutexGuard;

use super::demotion::{STEP_BUCKETS, STEP_BYTES};
use crate::error::ensure;
use crate::store::engine::Engine;
use crate::store::engine::maintenance::Maintenance;
use crate::store::engine::room::Reclaiming;
use crate::store::heat::{Bucket, SharedHeat};
use crate::store::key::{Key, Seid, Space};
use crate::{ErrorKind, Result};

/// Where a host wants a range of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Wherever their heat puts them.
    ByHeat,
    /// In the hot tier, until it is placed otherwise or a commit has no other room.
    Pinned,
    /// In the cold tier now, with no heat. It may warm again.
    Cold,
}

/// Far more than it takes to empty the hot tier. A step that has taken so many is only undoing its own
/// work: the room that it makes is what it has just filled.
const MOST_CHECKPOINTS: u64 = 256;

impl Engine {
    /// Places the buckets that hold the keys from `first` to `last`, and their objects' chunks.
    pub fn place(&self, first: Key, last: Key, placement: Placement) -> Result<()> {
        let Some(heat) = &self.heat else { return Ok(()) };
        self.check_sound()?;
        let mut table = heat.lock();
        let (first, last) = (table.bucket_of(first), table.bucket_of(last));
        table.pin_range(first, last, placement == Placement::Pinned);
        drop(table);
        let placed = self.place_range(heat, first.first, last.last(), placement);
        if placed.is_err() && placement == Placement::Pinned {
            self.place(first.first, last.first, Placement::ByHeat)?;
        }
        self.wakers.maintenance.unpark();
        placed
    }

    /// What lifts the pins of a Space that is being dropped, if it has any.
    pub fn unpin_later(&self, space: Space) -> Option<impl FnOnce() + Send + use<>> {
        let (first, last) = (Key::new(space, 0), Key::new(space, Seid::MAX));
        let heat = self.heat.clone().filter(|heat| heat.lock().has_pins(first, last))?;
        Some(move || {
            let mut heat = heat.lock();
            let (first, last) = (heat.bucket_of(first), heat.bucket_of(last));
            heat.pin_range(first, last, false);
        })
    }

    fn place_range(
        &self,
        heat: &SharedHeat,
        first: Key,
        last: Key,
        placement: Placement,
    ) -> Result<()> {
        let mut next = Some(first);
        while let Some(from) = next {
            let mut sizes = BTreeMap::new();
            next = self.buckets_from(heat, from, last, &mut sizes)?;
            // A pin goes a bucket at a time, so that demotion can make room between them.
            let most_buckets = if placement == Placement::Pinned { 1 } else { STEP_BUCKETS };
            let mut rest = sizes.into_iter().peekable();
            while rest.peek().is_some() {
                let (mut step, mut step_bytes) = (Vec::new(), 0);
                while let Some((bucket, bytes)) =
                    rest.next_if(|_| step.len() < most_buckets && step_bytes < STEP_BYTES)
                {
                    step.push(bucket);
                    step_bytes += bytes;
                }
                self.place_buckets(heat, step, placement)?;
            }
        }
        Ok(())
    }

    /// Gathers some of the buckets that have objects or their chunks, each with about its bytes, and
    /// says where to go on. The chunks take the pins of their objects.
    fn buckets_from(
        &self,
        heat: &SharedHeat,
        from: Key,
        last: Key,
        sizes: &mut BTreeMap<Bucket, u64>,
    ) -> Result<Option<Key>> {
        let (mut next, chunk_bytes) = (Some(from), self.limits.chunk_bytes);
        while let Some(from) = next.filter(|_| sizes.len() < STEP_BUCKETS) {
            next = self.ask(|state| {
                let Some(id) = state.index.next_leaf(from, last, |_| true)? else {
                    return Ok(None);
                };
                let Some(leaf) = state.index.page(id)? else { return Ok(id.key_after()) };
                let mut heat = heat.lock();
                let entries = leaf.entries_and_history();
                for (slot, entry) in
                    entries.filter(|&(slot, _)| (from..=last).contains(&id.key(slot)))
                {
                    if entry == leaf.current(slot) {
                        heat.follow_pin(id.key(slot), entry);
                    }
                    let chunks = entry.chunks(chunk_bytes).map(|key| (key, chunk_bytes as u64));
                    for (key, bytes) in chunks.chain([(id.key(slot), entry.stored_bytes())]) {
                        *sizes.entry(heat.bucket_of(key)).or_default() += bytes;
                    }
                }
                Ok(id.key_after())
            })?;
        }
        Ok(next)
    }

    fn place_buckets(
        &self,
        heat: &SharedHeat,
        mut buckets: Vec<Bucket>,
        placement: Placement,
    ) -> Result<()> {
        let mut table = heat.lock();
        match placement {
            Placement::ByHeat => return Ok(()),
            Placement::Pinned => table.make_room(),
            Placement::Cold => {
                // One of chunks may be shared with an object that is still pinned.
                buckets.retain(|bucket| !table.is_pinned(bucket.first));
                buckets.iter().for_each(|&bucket| table.chill(bucket));
            }
        }
        drop(table);
        let is_pin = placement == Placement::Pinned;
        let mut maintenance = self.maintenance.lock();
        let mut reclaiming = Reclaiming::default();
        let last_checkpoint = self.lock().counters.checkpoints + MOST_CHECKPOINTS;
        loop {
            // As in any step of upkeep, a checkpoint or a round that has begun comes first.
            while maintenance.finish_checkpoint(self)? || maintenance.continue_round(self)? {
                MutexGuard::bump(&mut maintenance);
            }
            let result = match is_pin {
                true => maintenance.pin(self, &buckets),
                false => maintenance.demote(self, heat, &mut buckets, true),
            };
            let may_retry = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoSpace)
                && self.lock().counters.checkpoints < last_checkpoint
                && match is_pin {
                    true => {
                        maintenance.step_for_room(self, &mut reclaiming)?
                            || maintenance.demote_some(self, false)?
                    }
                    false => maintenance.clean_cold_tier(self)?,
                };
            if !may_retry {
                // A committer that is waiting for a step of its own comes before the next of these.
                MutexGuard::unlock_fair(maintenance);
                return result;
            }
        }
    }
}

impl Maintenance {
    fn pin(&mut self, engine: &Engine, buckets: &[Bucket]) -> Result<()> {
        self.promote_buckets(engine, buckets)?;
        ensure!(
            engine.fill().excess_bytes <= 0,
            NoSpace,
            "the hot tier has no room to pin the range"
        );
        Ok(())
    }
}
