//! Making the table and the client's record durable in one step.

use std::sync::atomic::Ordering;

use super::disk::Scope;
use super::root::{Root, RootState, TierRoot};
use super::section::Backing;
use super::section_file::SectionImage;
use super::{MAX_ROOT_RECORD_BYTES, SegmentId, Sut};
use crate::drives::Tier;
use crate::error::ensure;
use crate::{ErrorKind, Result};

/// The table at one moment.
struct Snapshot {
    state: RootState,
    sections: [Vec<SectionImage>; 2],
    round: u64,
    /// The segments with no live bytes and no reservation.
    emptied: Vec<SegmentId>,
}

impl Sut {
    /// Makes all completed writes, the table as it is now, and `root_record` durable, and then frees
    /// the segments that had neither live bytes nor reservations.
    ///
    /// After `NoSpace` the checkpoint did not happen, and may be tried again. After `InDoubt`, the
    /// next open finds either this checkpoint or the last.
    pub fn checkpoint(&self, root_record: &[u8]) -> Result<()> {
        ensure!(
            root_record.len() <= MAX_ROOT_RECORD_BYTES,
            Limit,
            "the root record has {} bytes, and the most is {MAX_ROOT_RECORD_BYTES}",
            root_record.len()
        );
        let mut root = self.root.lock();
        self.disk.check_writable()?;
        root.agree()?;
        // The table may not know yet that the last checkpoint stood, and would write over its sections.
        self.thaw_if_agreed(&root);
        let outcome =
            self.snapshot(root_record).and_then(|snapshot| self.commit(&mut root, snapshot));
        self.thaw_if_agreed(&root);
        outcome
    }

    fn snapshot(&self, root_record: &[u8]) -> Result<Snapshot> {
        let mut table = self.table.lock();
        // One hold of the lock, so that each segment's birth is in the table before it can wait.
        let mut free = self.free.lock();
        let (round, mut waiting) = free.end_round();
        let births = std::mem::take(&mut free.births);
        let (clock, next_incarnation) = (free.clock, free.next_incarnation);
        drop(free);
        self.or_fail(table.record(births, clock))?;
        self.disk.check_writable()?;

        waiting.sort_unstable();
        let mut emptied = Vec::new();
        for segment in waiting {
            if table.entry(segment)?.live_bytes == 0 {
                emptied.push(segment);
            } else {
                self.free.lock().stop_waiting(segment, round);
            }
        }
        table.trees.iter_mut().try_for_each(|tree| tree.repair())?;
        let generation = table.trees[0].open_generation();
        let mut sections = [Vec::new(), Vec::new()];
        let tiers = [0, 1].map(|tier| {
            let (top, images) = table.trees[tier].snapshot();
            sections[tier] = images;
            TierRoot { segments: table.trees[tier].len(), doubt_from: table.doubt_from[tier], top }
        });
        let (segment_bytes, record) = (self.segment_bytes, root_record.to_vec());
        let state = RootState { generation, clock, next_incarnation, segment_bytes, record, tiers };
        Ok(Snapshot { state, sections, round, emptied })
    }

    fn commit(&self, root: &mut Root, snapshot: Snapshot) -> Result<()> {
        for (file, images) in self.sections.iter().zip(snapshot.sections) {
            file.write(&images)?;
        }
        self.disk.sync(Scope::Everything)?;
        root.replace(snapshot.state)?;
        match self.drives().rotate_tokens() {
            // The checkpoint stands, and the drives still share a token.
            Err(error) if error.kind() == ErrorKind::NoSpace => {
                if !root.completed_creation {
                    return Err(error);
                }
            }
            Err(error) => return Err(self.disk.fail_in_doubt(&error)),
            Ok(()) => root.completed_creation = true,
        }
        if root.is_agreed() {
            // With the table's lock, so that no segment is freed between a check and a change.
            let _table = self.table.lock();
            for batch in snapshot.emptied.chunks(256) {
                let mut free = self.free.lock();
                for &segment in batch {
                    if free.stop_waiting(segment, snapshot.round) {
                        free.add(segment, Backing::Written);
                    }
                }
            }
        }
        Ok(())
    }

    fn thaw_if_agreed(&self, root: &Root) {
        if root.is_agreed() {
            self.table.lock().thaw(root.state().map_or(0, |state| state.generation));
        }
    }

    /// Once after opening, and before any space is reused: makes the divisions of the root equal,
    /// records that this run's incarnations are spent, and makes older copies of a drive stale.
    pub(super) fn lease_incarnations(&self) -> Result<()> {
        if self.leased.load(Ordering::Acquire) {
            return Ok(());
        }
        let mut root = self.root.lock();
        if !self.leased.load(Ordering::Acquire) {
            let next = self.free.lock().next_incarnation;
            let outcome = root.amend(|state| state.next_incarnation = next);
            self.thaw_if_agreed(&root);
            outcome?;
            if root.completed_creation {
                self.disk.fail_if_io(self.drives().rotate_tokens())?;
            }
            self.leased.store(true, Ordering::Release);
        }
        Ok(())
    }

    /// Tells the root, and any checkpoint from now on, that free segments from `lowest` may be holes.
    pub(super) fn record_doubt(&self, tier: Tier, lowest: u32) -> Result<()> {
        let tier = tier as usize;
        self.table()?.doubt_from[tier] = lowest;
        let mut root = self.root.lock();
        if root.state().is_some_and(|state| state.tiers[tier].doubt_from > lowest) {
            root.amend(|state| state.tiers[tier].doubt_from = lowest)
        } else {
            root.agree()
        }
    }
}
