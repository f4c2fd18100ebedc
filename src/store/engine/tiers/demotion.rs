//! Taking whole buckets out of the hot tier.

use super::COLD_RESERVE_SEGMENTS;
use super::copying::Copied;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::cleaner::edit_in_runs;
use crate::store::engine::maintenance::Maintenance;
use crate::store::entry::Entry;
use crate::store::heat::{Bucket, Candidates, SharedHeat};
use crate::store::index::Resident;
use crate::store::key::Key;
use crate::store::state::State;
use crate::{ErrorKind, Result};

/// The most that one step takes.
pub const STEP_BUCKETS: usize = 256;
pub const STEP_BYTES: u64 = 8 << 20;

/// A bucket's pieces in the hot tier, the versions that views pin included, and whether each has a
/// shadow.
fn hot_pieces(state: &mut State, bucket: Bucket) -> Resident<Vec<(Key, Entry, bool)>> {
    let Some(leaf) = state.index.page(bucket.leaf())? else { return Ok(Vec::new()) };
    let is_wanted =
        |&(slot, entry): &(u8, Entry)| bucket.has_slot(slot) && entry.is_piece_in(Tier::Hot);
    let pieces = leaf.entries_and_history().filter(is_wanted).map(|(slot, entry)| {
        let has_shadow = leaf.current(slot) == entry && leaf.shadow(slot).is_some();
        (bucket.leaf().key(slot), entry, has_shadow)
    });
    Ok(pieces.collect())
}

impl Maintenance {
    /// Takes a step towards demoting the coldest `bytes` and `buckets`, or towards room for them in
    /// the cold tier. False if there is none to take.
    pub(super) fn demote_coldest(
        &mut self,
        engine: &Engine,
        heat: &SharedHeat,
        bytes: u64,
        buckets: usize,
        is_urgent: bool,
    ) -> Result<bool> {
        let needs_shadows = match engine.sut.ensure_free(Tier::Cold, COLD_RESERVE_SEGMENTS + 1) {
            Err(error) if error.kind() == ErrorKind::NoSpace => true,
            result => result.map(|()| false)?,
        };
        if needs_shadows && !is_urgent && self.clean_cold_tier(engine)? {
            return Ok(true);
        }
        let candidates = Candidates { includes_pinned: is_urgent, needs_shadows };
        if std::mem::replace(&mut self.moving.candidates, candidates) != candidates {
            self.moving.ranked.clear();
        }
        let (mut leaving, mut leaving_bytes) = (Vec::new(), 0);
        while leaving.len() < STEP_BUCKETS
            && leaving_bytes < STEP_BYTES
            && (leaving_bytes < bytes || leaving.len() < buckets)
        {
            let mut table = heat.lock();
            let mut next = table.next_to_leave(&mut self.moving.ranked, candidates);
            if next.is_none() && leaving.is_empty() {
                self.moving.ranked = table.rank(candidates);
                next = table.next_to_leave(&mut self.moving.ranked, candidates);
            }
            drop(table);
            let Some(bucket) = next else { break };
            let pieces = engine.ask(|state| hot_pieces(state, bucket)).unwrap_or_default();
            leaving_bytes += pieces.iter().map(|(_, entry, _)| entry.stored_bytes()).sum::<u64>();
            leaving.push(bucket);
        }
        if leaving.is_empty() {
            return Ok(false);
        }
        let demoted_before = engine.lock().counters.tiers.demoted_bytes;
        match self.demote_readable(engine, heat, &mut leaving, is_urgent) {
            Err(error) if error.kind() == ErrorKind::NoSpace => {
                Ok(needs_shadows || engine.lock().counters.tiers.demoted_bytes > demoted_before)
            }
            result => result.map(|()| true),
        }
    }

    /// As [`demote`](Self::demote), but a bucket that cannot be read is reported and given up on.
    fn demote_readable(
        &mut self,
        engine: &Engine,
        heat: &SharedHeat,
        buckets: &mut [Bucket],
        insists: bool,
    ) -> Result<()> {
        let Err(error) = self.demote(engine, heat, buckets, insists) else { return Ok(()) };
        if matches!(error.kind(), ErrorKind::NoSpace | ErrorKind::NoMemory)
            || engine.lock().failure.is_some()
        {
            return Err(error);
        }
        if let [bucket] = *buckets {
            // It stays where it is, and must not be chosen for ever.
            heat.lock().left(bucket);
            engine.report(&error);
            return Ok(());
        }
        buckets.chunks_mut(1).try_for_each(|it| self.demote_readable(engine, heat, it, insists))
    }

    /// Demotes buckets, writing what has no shadow in key order. Unless `insists`, one that is
    /// touched meanwhile stays, and keeps what was written as shadows. After `NoSpace`, all that fit
    /// or had a shadow has been demoted.
    pub(super) fn demote(
        &mut self,
        engine: &Engine,
        heat: &SharedHeat,
        buckets: &mut [Bucket],
        insists: bool,
    ) -> Result<()> {
        buckets.sort_unstable();
        let mut pieces = Vec::new();
        for &bucket in &*buckets {
            let hot = engine.ask(|state| hot_pieces(state, bucket))?.into_iter();
            pieces
                .extend(hot.filter(|&(.., has_shadow)| !has_shadow).map(|(key, it, _)| (key, it)));
        }
        pieces.sort_by_key(|&(key, _)| key);
        let state = engine.lock();
        let is_unwritten =
            pieces.iter().any(|&(_, entry)| state.log.unwritten_piece(entry).is_some());
        drop(state);
        if is_unwritten {
            engine.sync()?;
        }
        let mut copies = Vec::new();
        let copied = self.copy_pieces(engine, Tier::Cold, &pieces, &mut copies);
        self.land(engine, Tier::Cold, |this| {
            engine.lock().counters.tiers.demotion_written_bytes +=
                copies.iter().map(|copy| copy.to.stored_bytes()).sum::<u64>();
            let mut rest = &copies[..];
            let edit = |state: &mut State, &bucket: &Bucket| {
                let count = rest.partition_point(|copy| copy.key <= bucket.last());
                let copies = rest.split_off(..count).unwrap_or_default();
                if insists || !heat.lock().was_touched(bucket) {
                    move_out(state, bucket, copies);
                } else {
                    copies.iter().for_each(|copy| state.mirror(copy.key, copy.from, copy.to));
                }
                let left = hot_pieces(state, bucket).unwrap_or_default();
                let mut heat = heat.lock();
                heat.left(bucket);
                left.into_iter().for_each(|(key, _, has_shadow)| heat.arrived(key, has_shadow));
            };
            edit_in_runs(engine, buckets, |bucket| bucket.leaf(), edit, || this.keep_up(engine))
        })?;
        copied
    }
}

fn move_out(state: &mut State, bucket: Bucket, copies: &[Copied]) {
    let mut bytes = 0;
    for &Copied { key, from, to } in copies {
        bytes += u64::from(state.relocate(key, from, to)) * from.stored_bytes();
    }
    for (key, entry, _) in hot_pieces(state, bucket).unwrap_or_default() {
        bytes += u64::from(state.drop_hot_copy(key, entry)) * entry.stored_bytes();
    }
    state.counters.tiers.demoted_bytes += bytes;
}
