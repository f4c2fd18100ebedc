//! Opening: from the root and the files' sizes to a table that has loaded nothing.

use std::sync::Arc;

use parking_lot::Mutex;

use super::backing::Charges;
use super::disk::Disk;
use super::free_set::{FreeSet, TierSpace};
use super::root::{DIVISION_BYTES, Root, RootState, TierRoot};
use super::section::{Position, Section};
use super::section_file::{COPIES, SectionFile};
use super::segment_files::SegmentFiles;
use super::table::{NO_DOUBT, Table};
use super::tree::Tree;
use super::victims::Scorer;
use super::{MAX_SEGMENTS, Sut};
use crate::drives::{Drives, Tier};
use crate::error::ensure;
use crate::pool::Pool;
use crate::{ErrorKind, Result};

/// More than a run can allocate after its last checkpoint, since only a checkpoint frees segments.
const INCARNATIONS_PER_RUN: u64 = 4 * MAX_SEGMENTS as u64;

/// How to open a [`Sut`].
#[derive(Clone, Copy, Debug)]
pub struct SutOptions {
    /// For a new store: a power of two from 16 KiB to 1 GiB. An existing one keeps its own.
    pub segment_bytes: u32,
    /// The ceiling on the memory of sections and the free set.
    pub memory_bytes: u64,
}

impl Default for SutOptions {
    fn default() -> Self {
        Self { segment_bytes: 1 << 20, memory_bytes: 32 << 20 }
    }
}

/// Refuses a segment size that [`Sut::open`] would, so that a caller can before it makes the drives.
pub fn check_segment_bytes(bytes: u64) -> Result<u32> {
    ensure!(
        bytes.is_power_of_two() && (16 << 10..=1 << 30).contains(&bytes),
        Invalid,
        "segment_bytes is {bytes}, which is not a power of two from 16 KiB to 1 GiB"
    );
    Ok(bytes as u32)
}

/// One tier's share of a [`Sut`].
struct OpenTier {
    segments: SegmentFiles,
    sections: SectionFile,
    tree: Tree,
    space: TierSpace,
    charges: Charges,
    doubt_from: u32,
}

impl Sut {
    /// Opens the segments on `drives`. Also returns the record of the last checkpoint, or `None` for a
    /// new store, which exists once its first [`checkpoint`](Self::checkpoint) has succeeded.
    ///
    /// [`adopt`](Self::adopt) the segments written since that checkpoint before allocating or trimming.
    pub fn open(
        drives: Arc<Drives>,
        pool: Pool,
        options: SutOptions,
    ) -> Result<(Self, Option<Vec<u8>>)> {
        check_segment_bytes(options.segment_bytes.into())?;
        let disk = Arc::new(Disk::new(drives, pool));
        let root = Root::open(&disk)?;
        disk.drives.ledger().claim_existing(Tier::Hot, COPIES * DIVISION_BYTES as u64);
        let record = root.state().map(|state| state.record.clone());
        let state = root.state().cloned().unwrap_or_else(|| empty_state(options.segment_bytes));
        let [hot, cold] = Tier::ALL.map(|tier| open_tier(&disk, tier, &state));
        let (mut hot, mut cold) = (hot?, cold?);

        // A checkpoint copies every changed section, so the trees get under half.
        let tiers = 1 + u64::from(disk.drives.drive_count(Tier::Cold) > 0);
        hot.tree.set_memory_bytes(options.memory_bytes / 8 * 3 / tiers);
        cold.tree.set_memory_bytes(options.memory_bytes / 8 * 3 / tiers);
        let incarnation = state.next_incarnation.saturating_add(INCARNATIONS_PER_RUN);
        let spaces = [hot.space, cold.space];
        let sut = Self {
            segment_bytes: state.segment_bytes,
            read_alignment: disk.read_alignment(),
            segments: [hot.segments, cold.segments],
            sections: [hot.sections, cold.sections],
            upkeep: Mutex::new(()),
            root: Mutex::new(root),
            leased: false.into(),
            is_shared: false.into(),
            backing: [hot.charges, cold.charges].map(Mutex::new),
            table: Mutex::new(Table {
                trees: [hot.tree, cold.tree],
                doubt_from: [hot.doubt_from, cold.doubt_from],
            }),
            free: Mutex::new(FreeSet::new(
                spaces,
                options.memory_bytes / 8,
                state.clock,
                incarnation,
            )),
            disk,
        };
        if !sut.disk.is_read_only() {
            unless_full(sut.lease_incarnations())?;
        }
        Ok((sut, record))
    }
}

/// A full store must open. What could not be written is tried again when it is needed.
fn unless_full(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NoSpace { Ok(()) } else { Err(error) })
}

fn empty_state(segment_bytes: u32) -> RootState {
    RootState {
        generation: 0,
        clock: 0,
        next_incarnation: 0,
        segment_bytes,
        record: Vec::new(),
        tiers: Tier::ALL.map(|_| TierRoot {
            segments: 0,
            doubt_from: NO_DOUBT,
            top: Section::empty(),
        }),
    }
}

fn open_tier(disk: &Arc<Disk>, tier: Tier, state: &RootState) -> Result<OpenTier> {
    let recorded = &state.tiers[tier as usize];
    let drives = disk.drives.drive_count(tier);
    ensure!(
        drives > 0 || recorded.segments == 0,
        WrongDrive,
        "the store has a {tier} tier, and none of its drives was given"
    );
    let segments = SegmentFiles::open(disk, tier, state.segment_bytes, recorded.segments)?;
    let sections = SectionFile::open(disk, tier)?;
    let scorer = Scorer { segment_bytes: state.segment_bytes, clock: state.clock };
    let top = recorded.top.clone();
    let mut tree = Tree::new(sections.clone(), top, recorded.segments, state.generation, scorer);
    let summary = tree.summary();
    let backed = u64::from(summary.used) + u64::from(summary.spare);
    tree.extend(segments.end()?);

    let [first, second] = sections.sizes()?;
    let needed_bytes = Position::file_bytes(tree.len());
    if first.min(second) < needed_bytes && !disk.is_read_only() {
        unless_full(sections.back(0..needed_bytes))?;
    }
    let segment_bytes = u64::from(state.segment_bytes);
    let occupied = segments.occupied_bytes()? / segment_bytes;
    let charges = Charges { surplus: occupied.saturating_sub(backed), section_bytes: needed_bytes };
    disk.drives
        .ledger()
        .claim_existing(tier, backed.max(occupied) * segment_bytes + COPIES * needed_bytes);

    let space = TierSpace::new(segments.stripe, &summary, tree.len(), charges.surplus);
    // A copy made by a tool that skips zeros has lost the backing of segments that nobody punched.
    let unexplained = occupied < backed && recorded.doubt_from == NO_DOUBT;
    let doubt_from = if unexplained { 0 } else { recorded.doubt_from };
    Ok(OpenTier { segments, sections, tree, space, charges, doubt_from })
}
