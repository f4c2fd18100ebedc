//! The store's own small records: of each Space, of each lane, and of the whole at a checkpoint.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::entry::Entry;
use super::key::Seid;
use super::log::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpaceRecord {
    pub partition: u32,
    /// The first Seid that has not been handed out.
    pub frontier: Seid,
    /// It has held an object in chunks, so a write must look at what it replaces.
    pub has_large: bool,
}

impl SpaceRecord {
    pub fn from_entry(entry: Entry) -> Option<Self> {
        entry.is_record().then_some(Self {
            partition: (entry.value >> 32) as u32,
            frontier: entry.value as Seid,
            has_large: entry.check != 0,
        })
    }

    pub fn entry(self) -> Entry {
        let value = u64::from(self.partition) << 32 | u64::from(self.frontier);
        Entry::record(value, self.has_large.into())
    }
}

/// How much of a transaction the changes after a lane's record are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Whole = 0,
    /// The first part of one too large for a batch.
    First = 1,
    Middle = 2,
    Last = 3,
}

impl Stage {
    /// After these, the lane has changes that no view may see.
    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::First | Self::Middle)
    }

    /// Before these, anything unfinished in the lane was abandoned.
    pub fn begins(self) -> bool {
        matches!(self, Self::Whole | Self::First)
    }
}

/// Heads each lane's changes in the log, and stays in the index until the next.
#[derive(Clone, Copy, Debug)]
pub struct LaneRecord {
    /// Of the lane's last commit.
    pub sequence: u64,
    pub stage: Stage,
}

impl LaneRecord {
    /// A lane with no record has no commit.
    pub fn from_entry(entry: Entry) -> Self {
        let stages = [Stage::Whole, Stage::First, Stage::Middle, Stage::Last];
        Self { sequence: entry.value, stage: stages[entry.check as usize % stages.len()] }
    }

    pub fn entry(self) -> Entry {
        Entry::record(self.sequence, self.stage as u32)
    }
}

/// What a checkpoint puts in the root block.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct RootRecord {
    pub index: Entry,
    /// Where replay starts.
    pub log: Cursor,
    pub sequence: u64,
    /// Of the pieces that only history refers to.
    pub pinned_bytes: u64,
    pub next_chunk: u64,
    /// For a partition or a Space.
    pub next_number: u64,
}
