//! Placing a range of keys as the host asks.

use std::collections::BTreeSet;

use super::demotion::STEP_BUCKETS;
use crate::drives::Tier;
use crate::error::ensure;
use crate::store::engine::Engine;
use crate::store::engine::maintenance::Maintenance;
use crate::store::engine::room::Reclaiming;
use crate::store::heat::{Bucket, SharedHeat};
use crate::store::key::Key;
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

impl Engine {
    /// Places the buckets that hold the keys from `first` to `last`, and their objects' chunks.
    pub fn place(&self, first: Key, last: Key, placement: Placement) -> Result<()> {
        let Some(heat) = &self.heat else { return Ok(()) };
        self.check_sound()?;
        let mut table = heat.lock();
        let (first, last) = (table.bucket_of(first), table.bucket_of(last));
        table.pin_range(first, last, placement == Placement::Pinned);
        drop(table);
        let mut next = Some(first.first);
        let mut placed = Ok(());
        while let (Some(from), Ok(())) = (next, &placed) {
            let mut buckets = BTreeSet::new();
            next = self.buckets_from(heat, from, last.last(), &mut buckets)?;
            let mut buckets = Vec::from_iter(buckets);
            // A pin goes in small steps, so that demotion can make room between them.
            let step = if placement == Placement::Pinned { 1 } else { STEP_BUCKETS };
            placed =
                buckets.chunks_mut(step).try_for_each(|it| self.place_buckets(heat, it, placement));
        }
        if placed.is_err() && placement == Placement::Pinned {
            self.place(first.first, last.first, Placement::ByHeat)?;
        }
        self.wakers.maintenance.unpark();
        placed
    }

    /// Gathers about a step's worth of the buckets that have objects or their chunks, and says where
    /// to go on.
    fn buckets_from(
        &self,
        heat: &SharedHeat,
        from: Key,
        last: Key,
        buckets: &mut BTreeSet<Bucket>,
    ) -> Result<Option<Key>> {
        let mut next = Some(from);
        while let Some(from) = next.filter(|_| buckets.len() < STEP_BUCKETS) {
            next = self.ask(|state| {
                let Some(id) = state.index.next_leaf(from, last, |_| true)? else {
                    return Ok(None);
                };
                let entries =
                    state.index.page(id)?.into_iter().flat_map(|it| it.entries_and_history());
                let heat = heat.lock();
                for (slot, entry) in
                    entries.filter(|&(slot, _)| (from..=last).contains(&id.key(slot)))
                {
                    let keys = entry.chunks(self.limits.chunk_bytes).chain([id.key(slot)]);
                    buckets.extend(keys.map(|key| heat.bucket_of(key)));
                }
                Ok(id.key_after())
            })?;
        }
        Ok(next)
    }

    fn place_buckets(
        &self,
        heat: &SharedHeat,
        buckets: &mut [Bucket],
        placement: Placement,
    ) -> Result<()> {
        let mut table = heat.lock();
        table.make_room();
        for &bucket in &*buckets {
            table.pin_bucket(bucket, placement == Placement::Pinned);
            if placement == Placement::Cold {
                table.chill(bucket);
            }
        }
        drop(table);
        let mut maintenance = self.maintenance.lock();
        let mut reclaiming = Reclaiming::default();
        loop {
            // As in any step of upkeep, a checkpoint or a round that has begun comes first.
            while maintenance.finish_checkpoint(self)? || maintenance.continue_round(self)? {}
            let (result, tier) = match placement {
                Placement::ByHeat => return Ok(()),
                Placement::Pinned => (maintenance.pin(self, buckets), Tier::Hot),
                Placement::Cold => (maintenance.demote(self, heat, buckets, true), Tier::Cold),
            };
            let may_retry = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoSpace)
                && match tier {
                    Tier::Hot => maintenance.step_for_room(self, &mut reclaiming)?,
                    Tier::Cold => maintenance.clean_cold_tier(self)?,
                };
            if !may_retry {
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
