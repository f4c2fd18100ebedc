//! Every generation's layout and checksums, the lease of their numbers, and their total size.
//!
//! All of it is in the system partition. So an open file needs no snapshot, a writer can put its
//! checksums away as it goes, and forgetting a generation takes no lock that a host holds.

use std::ops::Range;

use parking_lot::Mutex;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

use super::layout::Layout;
use crate::drives::Tier;
use crate::error::error;
use crate::io::BLOCK_BYTES;
use crate::store::{Durability, Lane, Namespace, Partition, ROOT_SEID, Seid, Space, Txn, View};
use crate::{ErrorKind, Result};

const SUMMARY: Namespace = Namespace(32);
const GENERATIONS: Namespace = Namespace(33);

const LEASE_GENERATIONS: u64 = 4096;

/// How many blocks one object has the checksums of.
pub const PAGE_SUMS: usize = 1024;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Summary {
    /// No file bears this generation or a later one.
    pub lease_end: u64,
    /// The footprint of all registered generations, by tier.
    pub footprint: [u64; 2],
    /// Where the checksums of all but the largest files go, or 0.
    shared_space: u32,
    pub needs_sweep: u32,
}

impl Summary {
    fn read(view: &mut View) -> Result<Self> {
        let Some(bytes) = view.name(Lane::Writer, SUMMARY, b"")? else {
            return Ok(Self { lease_end: 1, footprint: [0; 2], shared_space: 0, needs_sweep: 0 });
        };
        Self::read_from_bytes(&bytes)
            .map_err(|_| error!(Corrupt, "the summary of the files is malformed"))
    }
}

struct Lease {
    unused: Range<u64>,
    needs_sweep: bool,
}

pub struct Registry {
    pub system: Partition,
    lease: Mutex<Lease>,
}

impl Registry {
    pub fn open(system: Partition) -> Result<(Self, Summary)> {
        // Only writers need it, and a salvage must not stop here.
        let summary = match Summary::read(&mut system.view()?) {
            Err(_) if system.services().options().forgives_damage => Summary::new_zeroed(),
            summary => summary?,
        };
        let unused = summary.lease_end..summary.lease_end;
        let lease = Mutex::new(Lease { unused, needs_sweep: summary.needs_sweep != 0 });
        Ok((Self { system, lease }, summary))
    }

    /// One commit, which may change the summary too.
    fn commit(
        &self,
        durability: Durability,
        change: impl FnOnce(&mut Txn, &mut Summary) -> Result<()>,
    ) -> Result<()> {
        let mut txn = self.system.begin(None)?;
        let mut summary = Summary::read(txn.view())?;
        change(&mut txn, &mut summary)?;
        txn.freeing(|txn| txn.set_name(SUMMARY, b"", summary.as_bytes()))?;
        // No commit of the host's is in doubt because one of these is.
        txn.commit(durability).map(drop).map_err(|error| match error.kind() {
            ErrorKind::InDoubt => error.caused(ErrorKind::Io, "cannot record the files' state"),
            _ => error,
        })
    }

    /// A number that no file has borne.
    pub fn new_generation(&self) -> Result<u64> {
        let mut lease = self.lease.lock();
        if lease.unused.is_empty() {
            let end = lease.unused.end + LEASE_GENERATIONS;
            self.commit(Durability::Durable, |_, summary| {
                (summary.lease_end, summary.needs_sweep) = (end, 1);
                Ok(())
            })?;
            (lease.unused.end, lease.needs_sweep) = (end, true);
        }
        lease.unused.start += 1;
        Ok(lease.unused.start - 1)
    }

    /// Makes sure that a crash after any later commit is followed by a sweep.
    pub fn ask_for_sweep(&self) -> Result<()> {
        let mut lease = self.lease.lock();
        if !lease.needs_sweep {
            self.commit(Durability::Lazy, |_, summary| {
                summary.needs_sweep = 1;
                Ok(())
            })?;
            lease.needs_sweep = true;
        }
        Ok(())
    }

    pub fn needs_sweep(&self) -> bool {
        self.lease.lock().needs_sweep
    }

    /// Records that the drives hold just what keys name, and gives back the rest of the lease.
    pub fn mark_clean(&self) -> Result<()> {
        let mut lease = self.lease.lock();
        let next = lease.unused.start;
        *lease = Lease { unused: next..next, needs_sweep: false };
        self.commit(Durability::Lazy, |_, summary| {
            (summary.lease_end, summary.needs_sweep) = (next, 0);
            Ok(())
        })
    }

    /// Stores checksums from the start of page `first_page` on. Until `is_complete`, the generation
    /// is registered as empty, only so that a sweep finds its checksums.
    pub fn record(
        &self,
        layout: &mut Layout,
        first_page: u32,
        sums: &[u32],
        is_complete: bool,
    ) -> Result<()> {
        let (mut updated, pages) = (*layout, sums.chunks(PAGE_SUMS));
        self.commit(Durability::Lazy, |txn, summary| {
            if updated.sums_space == 0 {
                // Only a Space of its own has consecutive Seids for a length that is not known.
                let (space, seid) = match is_complete {
                    true => allocate(txn, &mut summary.shared_space, pages.len() as u32)?,
                    false => (txn.create_space(true)?, ROOT_SEID),
                };
                (updated.sums_space, updated.sums_seid) = (space.id(), seid);
            }
            let (space, first) = updated.sums_page(first_page.into());
            txn.reserve_before(space, first + pages.len() as u32)?;
            pages
                .zip(first..)
                .try_for_each(|(page, seid)| txn.put(space, seid, page.as_bytes()))?;
            let mut record = updated;
            for tier in Tier::ALL {
                record.parts[tier as usize].bytes *= u64::from(is_complete);
                let total = &mut summary.footprint[tier as usize];
                *total = total.saturating_add(record.footprint(tier));
            }
            txn.set_name(GENERATIONS, &record.generation.to_be_bytes(), record.as_bytes())
        })?;
        *layout = updated;
        Ok(())
    }

    pub fn layout(&self, generation: u64) -> Result<Option<Layout>> {
        layout_in(&mut self.system.view()?, generation)
    }

    /// Up to `most` of the registered generations in `range`, in order.
    pub fn generations(&self, range: Range<u64>, most: usize) -> Result<Vec<u64>> {
        let mut found = Vec::new();
        let from = range.start.to_be_bytes();
        self.system.view()?.names(Lane::Writer, GENERATIONS, &from, |_, value| {
            let generation = Layout::decode(value)?.generation;
            found.extend(Some(generation).filter(|generation| range.contains(generation)));
            Ok(generation < range.end && found.len() < most)
        })?;
        Ok(found)
    }

    /// Removes generations whose files are gone. A full store takes this.
    pub fn forget(&self, generations: &[u64]) -> Result<()> {
        self.commit(Durability::Lazy, |txn, summary| {
            for &generation in generations {
                let Some(layout) = layout_in(txn.view(), generation)? else { continue };
                let (space, first) = layout.sums_page(0);
                if first == ROOT_SEID {
                    txn.freeing(|txn| txn.drop_space(space))?;
                } else {
                    let pages = layout.size().div_ceil((PAGE_SUMS * BLOCK_BYTES) as u64);
                    txn.delete_range(space, first, layout.sums_page(pages).1)?;
                }
                txn.remove_name(GENERATIONS, &generation.to_be_bytes())?;
                for tier in Tier::ALL {
                    let total = &mut summary.footprint[tier as usize];
                    *total = total.saturating_sub(layout.footprint(tier));
                }
            }
            Ok(())
        })
    }

    /// Fills `sums` with the checksums of the blocks from `first_block` on. False if that would
    /// take a read, and `may_block` is not set.
    pub fn read_sums(
        &self,
        layout: &Layout,
        first_block: u64,
        mut sums: &mut [u32],
        may_block: bool,
    ) -> Result<bool> {
        let mut view = self.system.view()?;
        let mut skipped = first_block as usize % PAGE_SUMS;
        let mut pages = (first_block / PAGE_SUMS as u64..).map(|page| layout.sums_page(page));
        while let Some((space, seid)) = pages.next().filter(|_| !sums.is_empty()) {
            if !may_block && !view.is_resident(space, seid) {
                return Ok(false);
            }
            let wanted;
            (wanted, sums) = sums.split_at_mut(sums.len().min(PAGE_SUMS - skipped));
            let stored = view.get(space, seid)?;
            let stored =
                stored.and_then(|page| page.get(4 * skipped..4 * (skipped + wanted.len())));
            wanted
                .as_mut_bytes()
                .copy_from_slice(stored.ok_or_else(|| {
                    error!(Corrupt, "checksums of {} are missing", layout.name())
                })?);
            skipped = 0;
        }
        Ok(true)
    }
}

impl Layout {
    fn sums_page(&self, page: u64) -> (Space, Seid) {
        (Space::from_stored_id(self.sums_space), self.sums_seid.saturating_add(page as u32))
    }
}

pub fn layout_in(system: &mut View, generation: u64) -> Result<Option<Layout>> {
    let value = system.name(Lane::Writer, GENERATIONS, &generation.to_be_bytes())?;
    value.map(|value| Layout::decode(&value)).transpose()
}

/// Consecutive Seids in the Space whose id is `current`, which is replaced if it is 0 or used up.
pub fn allocate(txn: &mut Txn, current: &mut u32, count: u32) -> Result<(Space, Seid)> {
    let has_room = *current != 0
        && txn.view().next_seid(Space::from_stored_id(*current))?.checked_add(count).is_some();
    if !has_room {
        *current = txn.create_space(true)?.id();
    }
    let space = Space::from_stored_id(*current);
    Ok((space, txn.allocate(space, count)?))
}
