//! After a crash: finds the generations from before this open that no key names.
//!
//! Each drive is listed, for files whose writer never registered them: the ledger knows nothing of
//! those. Then a census compares the registry with every partition's catalog.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::catalog::Entry;
use super::layout::generation_in;
use super::registry::Summary;
use super::service::Shared;
use crate::Result;
use crate::drives::{DriveId, Drives};
use crate::store::{Charge, View};

/// How many keys one step of the census reads.
const KEYS_PER_STEP: usize = 4096;

pub struct Sweep {
    /// Generations from here on belong to this open.
    horizon: u64,
    census: Mutex<Option<Census>>,
    /// How many drives have yet to be listed. Listing one twice, even at once, does no harm.
    unlisted: AtomicUsize,
    /// Held by a writer that lists them. The background commits as it lists, so none may wait for it.
    hurrying: Mutex<()>,
}

#[derive(Default)]
struct Census {
    /// The first generation that no round has taken yet.
    next_generation: u64,
    round: Option<Round>,
}

/// As many generations as memory allows, against every key.
struct Round {
    generations: Vec<u64>,
    is_held: Vec<bool>,
    partition_name: Vec<u8>,
    /// One snapshot for a whole partition, so that a rename cannot hide a file, and the next key.
    place: Option<(View, Vec<u8>)>,
    _charge: Charge,
}

impl Round {
    fn mark(generations: &[u64], is_held: &mut [bool], generation: u64) {
        if let Ok(position) = generations.binary_search(&generation) {
            is_held[position] = true;
        }
    }

    /// Reads some more keys of the partition that it is in.
    fn read_keys(&mut self) -> Result<()> {
        let Self { generations, is_held, place: Some((view, from)), .. } = self else {
            return Ok(());
        };
        let (mut count, mut next) = (0, None);
        Entry::scan(view, from, |key, entry| {
            Self::mark(generations, is_held, entry.info().generation);
            count += 1;
            next = (count == KEYS_PER_STEP).then(|| key.to_vec());
            next.is_none()
        })?;
        match next {
            Some(next) => *from = next,
            None => self.place = None,
        }
        Ok(())
    }
}

impl Sweep {
    pub fn new(summary: &Summary, drives: &Drives) -> Self {
        let is_needed = summary.needs_sweep != 0;
        Self {
            horizon: summary.lease_end,
            census: Mutex::new(is_needed.then(Census::default)),
            unlisted: AtomicUsize::new(if is_needed { drives.all_drive_ids().count() } else { 0 }),
            hurrying: Mutex::new(()),
        }
    }

    pub fn is_done(&self) -> bool {
        self.unlisted.load(Relaxed) == 0 && self.census.lock().is_none()
    }
}

impl Shared {
    /// Does a piece of the sweep, if any is left. False once it is done.
    pub fn sweep_step(&self) -> Result<bool> {
        // A listing cannot be put down, and lazy commits wait on this thread.
        let has_more = self.list_a_drive(|| self.services.sync_if_due())? || self.census_step()?;
        Ok(has_more && !self.is_closed.load(Relaxed))
    }

    /// Lists every drive that is left, now. It commits nothing.
    pub fn remove_all_unregistered(&self) -> Result<()> {
        let _hurrying = self.sweep.hurrying.lock();
        while self.list_a_drive(|| Ok(()))? {}
        Ok(())
    }

    /// Does a piece of the census, which commits nothing. False once it is done.
    pub fn census_step(&self) -> Result<bool> {
        let mut slot = self.sweep.census.lock();
        let Some(census) = &mut *slot else { return Ok(false) };
        let Some(round) = &mut census.round else {
            census.round = self.begin_round(census.next_generation)?;
            return Ok(slot.take_if(|census| census.round.is_none()).is_none());
        };
        if round.place.is_some() {
            round.read_keys()?;
        } else if let Some((name, view)) = self.registry.system.view_after(&round.partition_name)? {
            (round.partition_name, round.place) = (name, Some((view, Vec::new())));
        } else {
            // A key that went before the census came to it had put its generation here first.
            let mut holds = self.holds.lock();
            holds.retiring().for_each(|it| Round::mark(&round.generations, &mut round.is_held, it));
            let all = round.generations.iter().zip(&round.is_held);
            all.filter(|(_, is_held)| !**is_held).for_each(|(&orphan, _)| holds.abandon(orphan));
            census.next_generation = round.generations.last().map_or(u64::MAX, |last| last + 1);
            census.round = None;
        }
        Ok(true)
    }

    fn begin_round(&self, first: u64) -> Result<Option<Round>> {
        let most = if self.services.options().cramped { 3 } else { self.memory_share(128) };
        let generations = self.registry.generations(first..self.sweep.horizon, most)?;
        let mut charge = self.services.charge();
        charge.insist(generations.capacity() * (size_of::<u64>() + 1));
        Ok((!generations.is_empty()).then(|| Round {
            is_held: vec![false; generations.len()],
            generations,
            partition_name: Vec::new(),
            place: None,
            _charge: charge,
        }))
    }

    /// Calls `between` at each name. False if no drive was left, or the store's close cut it short.
    fn list_a_drive(&self, between: impl Fn() -> Result<()>) -> Result<bool> {
        let place = self.sweep.unlisted.load(Relaxed).checked_sub(1);
        let next = place.and_then(|place| self.drives().all_drive_ids().enumerate().nth(place));
        let Some((place, drive)) = next else { return Ok(false) };
        let mut outcome = Ok(true);
        self.drives().directory(drive)?.list(|name| {
            let removed = self.remove_if_unregistered(drive, name.to_str().unwrap_or_default());
            outcome = removed.and_then(|()| between()).map(|()| !self.is_closed.load(Relaxed));
            if matches!(outcome, Ok(true)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        if matches!(outcome, Ok(true)) {
            self.sweep.unlisted.fetch_min(place, Relaxed);
        }
        outcome
    }

    fn remove_if_unregistered(&self, drive: DriveId, name: &str) -> Result<()> {
        if let Some(generation) = generation_in(name).filter(|&it| it < self.sweep.horizon)
            && self.registry.layout(generation)?.is_none_or(|layout| layout.size() == 0)
        {
            self.unlink_if_there(drive, name)?;
        }
        Ok(())
    }
}
