//! After a crash: finds the generations from before this open that no key names.
//!
//! A census compares the registry with every partition's catalog. Then each drive is listed, for
//! files whose writer never registered them.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::catalog::Entry;
use super::layout::generation_in;
use super::registry::Summary;
use super::service::Shared;
use crate::Result;
use crate::drives::{DriveId, Tier};
use crate::store::{Charge, View};

/// How many keys one step of the census reads.
const KEYS_PER_STEP: usize = 4096;

pub struct Sweep {
    /// Generations from here on belong to this open.
    horizon: u64,
    census: Mutex<Option<Census>>,
    /// How many drives have been listed, until all have.
    listed: Mutex<Option<usize>>,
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
    pub fn new(summary: &Summary) -> Self {
        let is_needed = summary.needs_sweep != 0;
        Self {
            horizon: summary.lease_end,
            census: Mutex::new(is_needed.then(Census::default)),
            listed: Mutex::new(is_needed.then_some(0)),
        }
    }

    pub fn is_done(&self) -> bool {
        self.listed.lock().is_none()
    }
}

impl Shared {
    /// Does a piece of the sweep, if any is left. False once it is done.
    pub fn sweep_step(&self) -> Result<bool> {
        if self.census_step()? {
            return Ok(true);
        }
        let mut listed = self.sweep.listed.lock();
        let Some(count) = *listed else { return Ok(false) };
        let mut drives = Tier::ALL.into_iter().flat_map(|tier| self.drives().drive_ids(tier));
        *listed = match drives.nth(count) {
            Some(drive) => Some(count + usize::from(self.remove_unregistered(drive)?)),
            None => None,
        };
        Ok(listed.is_some() && !self.is_closed.load(Relaxed))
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

    /// False if the store's close cut it short.
    fn remove_unregistered(&self, drive: DriveId) -> Result<bool> {
        let mut outcome = Ok(true);
        self.drives().directory(drive)?.list(|name| {
            outcome = self.remove_if_unregistered(drive, name.to_str().unwrap_or_default());
            if matches!(outcome, Ok(true)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        outcome
    }

    fn remove_if_unregistered(&self, drive: DriveId, name: &str) -> Result<bool> {
        if let Some(generation) = generation_in(name).filter(|&it| it < self.sweep.horizon)
            && self.registry.layout(generation)?.is_none_or(|layout| layout.size() == 0)
        {
            self.unlink_if_there(drive, name)?;
        }
        // A listing cannot be put down, and lazy commits wait on this thread.
        self.services.sync_if_due()?;
        Ok(!self.is_closed.load(Relaxed))
    }
}
