//! Giving cold pieces a hot copy. The cold one stays, as its shadow.

use super::copying::Copied;
use super::unless_full;
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::cleaner::{edit_in_runs, runs};
use crate::store::engine::maintenance::Maintenance;
use crate::store::heat::{Bucket, SharedHeat};
use crate::store::index::PageId;
use crate::store::state::{LATEST, State};
use crate::{ErrorKind, Result};

impl Maintenance {
    /// Promotes the pieces that have left memory and were found to deserve it. It reads nothing.
    pub(super) fn promote_waiting(&mut self, engine: &Engine, heat: &SharedHeat) -> Result<()> {
        // Demotion comes first, so a hot tier that is still too full cannot be relieved.
        if engine.fill().excess_bytes > 0 {
            heat.lock().drop_waiting();
            return Ok(());
        }
        let mut copies = Vec::new();
        let copied = self.copy_waiting(engine, heat, &mut copies);
        let copied = copied.inspect_err(|_| heat.lock().drop_waiting());
        let promoted = self.land_promoted(engine, &copies).and(copied);
        // The tier is as full as cleaning lets it be, and what is hotter must still get in.
        if promoted.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoSpace)
            && self.cleaning.stalled_until[Tier::Hot as usize].is_some()
            && !self.finish_checkpoint(engine)?
            && self.demote_coldest(engine, heat, engine.fill().pass_bytes as u64, 0, false)?
        {
            self.moving.is_demoting = true;
        }
        unless_full(promoted)
    }

    fn copy_waiting(
        &mut self,
        engine: &Engine,
        heat: &SharedHeat,
        copies: &mut Vec<Copied>,
    ) -> Result<()> {
        let keep_free = engine.kept_from_arrivals(Tier::Hot);
        let keys = heat.lock().waiting_keys();
        for run in runs(&keys, |&key| PageId::leaf_of(key)) {
            let mut state = engine.lock_with(run.iter().map(|&key| PageId::leaf_of(key)))?;
            let mut heat = heat.lock();
            let take = |&key| {
                let bytes = heat.take_waiting(key)?;
                let entry = state.index.version(key, LATEST).ok()?.entry;
                entry.is_piece_in(Tier::Cold).then_some((key, entry, bytes))
            };
            let pieces: Vec<_> = run.iter().filter_map(take).collect();
            drop((heat, state));
            for (key, entry, bytes) in pieces {
                if bytes.len() == entry.len() && checksum(&bytes) == entry.check {
                    copies.push(self.append(engine, Tier::Hot, (key, entry), &bytes, keep_free)?);
                }
            }
        }
        Ok(())
    }

    /// Reads and promotes all that is current in buckets, which are in order.
    pub(super) fn promote_buckets(&mut self, engine: &Engine, buckets: &[Bucket]) -> Result<()> {
        let mut pieces = Vec::new();
        for &bucket in buckets {
            engine.ask(|state| {
                let entries =
                    state.index.page(bucket.leaf())?.into_iter().flat_map(|it| it.entries());
                let cold = entries.filter(|&(slot, entry)| {
                    bucket.has_slot(slot) && entry.is_piece_in(Tier::Cold)
                });
                pieces.extend(cold.map(|(slot, entry)| (bucket.leaf().key(slot), entry)));
                Ok(())
            })?;
        }
        let mut copies = Vec::new();
        let copied = self.copy_pieces(engine, Tier::Hot, &pieces, &mut copies);
        self.land_promoted(engine, &copies).and(copied)
    }

    fn land_promoted(&mut self, engine: &Engine, copies: &[Copied]) -> Result<()> {
        self.land(engine, Tier::Hot, |this| {
            let edit = |state: &mut State, &Copied { key, from, to }: &Copied| {
                state.counters.tiers.promoted_bytes += to.stored_bytes();
                state.mirror(key, to, from);
            };
            let leaf_of = |copy: &Copied| PageId::leaf_of(copy.key);
            edit_in_runs(engine, copies, leaf_of, edit, || this.keep_up(engine))
        })
    }
}
