//! An open set of drives.

use std::fmt;

use parking_lot::Mutex;

use super::descriptors::Descriptors;
use super::tokens::Tokens;
use super::{CapacityLedger, Content};
use crate::Result;
use crate::error::ensure;
use crate::io::{Directory, DirectoryLock, File, Io, OpenMode, Process};

/// A class of drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// The fast drives, which every store has.
    Hot = 0,
    /// The slow, large ones.
    Cold = 1,
}

impl Tier {
    /// Hot, then cold.
    pub const ALL: [Self; 2] = [Self::Hot, Self::Cold];
}

impl fmt::Display for Tier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Hot => "hot",
            Self::Cold => "cold",
        })
    }
}

/// One drive of a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DriveId {
    /// Its tier.
    pub tier: Tier,
    /// Its place among the directories given when that tier was made, from 0.
    pub index: usize,
}

/// A store's drives, locked until this is dropped. Any number of threads may use it.
pub struct Drives {
    pub(super) io: Io,
    pub(super) process: Process,
    pub(super) store_id: [u8; 16],
    pub(super) is_new: bool,
    pub(super) is_read_only: bool,
    pub(super) content: Content,
    pub(super) hot_count: usize,
    pub(super) descriptors: Descriptors,
    pub(super) ledger: CapacityLedger,
    pub(super) tokens: Mutex<Tokens>,
    pub(super) _locks: Vec<DirectoryLock>,
}

impl Drives {
    /// The back end: for batches and queues, and to say which is in use and why.
    pub fn io(&self) -> &Io {
        &self.io
    }

    /// Drawn at creation, and the same on every drive.
    pub fn store_id(&self) -> [u8; 16] {
        self.store_id
    }

    /// Whether this open began the store. The client then writes its first root, and completes
    /// creation with [`rotate_tokens`](Self::rotate_tokens). Its files may exist already, left by a
    /// creation that did not complete, under another store id.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// What they hold.
    pub fn content(&self) -> Content {
        self.content
    }

    /// Whether it was opened with [`Access::ReadOnly`](super::Access::ReadOnly).
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// `Invalid` in a forked child of the process that opened it.
    #[inline]
    pub fn check_process(&self) -> Result<()> {
        self.process.check()
    }

    /// Replaces the token that the drives share, so that every earlier copy of one becomes stale.
    /// Call it at writable open, at each checkpoint and at close: two durable writes a drive.
    /// The first call completes a creation, or the adding of a cold tier.
    pub fn rotate_tokens(&self) -> Result<()> {
        self.check_writable()?;
        self.tokens.lock().rotate(&self.io)
    }

    /// The number of drives in a tier. A store with no cold tier has 0 there.
    pub fn drive_count(&self, tier: Tier) -> usize {
        self.directories(tier).len()
    }

    /// A tier's drives, in order.
    pub fn drive_ids(&self, tier: Tier) -> impl Iterator<Item = DriveId> + use<> {
        (0..self.drive_count(tier)).map(move |index| DriveId { tier, index })
    }

    /// The hot drives, then the cold ones.
    pub fn all_drive_ids(&self) -> impl Iterator<Item = DriveId> {
        Tier::ALL.into_iter().flat_map(|tier| self.drive_ids(tier))
    }

    /// A tier's directories, by drive index: to list and sync, and for their paths and use of
    /// `O_DIRECT`. Remove files through `Drives`, which has files open by name.
    pub fn directories(&self, tier: Tier) -> &[Directory] {
        let (hot, cold) = self.descriptors.directories().split_at(self.hot_count);
        if tier == Tier::Hot { hot } else { cold }
    }

    /// One drive's directory. It is `Corrupt` if the store has no such drive.
    pub fn directory(&self, drive: DriveId) -> Result<&Directory> {
        Ok(&self.descriptors.directories()[self.position(drive)?])
    }

    /// Opens a file within the descriptor budget, or finds it open. The budget cannot close a file
    /// while a handle on it is held, so hold one only while using it. Writes through one handle
    /// are covered by a sync through any later one, which also reports their failure.
    pub fn open_file(&self, drive: DriveId, name: &str, mode: OpenMode) -> Result<File> {
        if mode == OpenMode::ReadOnly { self.check_process() } else { self.check_writable() }?;
        self.descriptors.open(self.position(drive)?, name, mode)
    }

    /// The file, to read, if it is open already and the budget is kept. This never waits for a drive.
    pub fn file_if_open(&self, drive: DriveId, name: &str) -> Option<File> {
        self.check_process().ok()?;
        self.descriptors.cached(self.position(drive).ok()?, name, OpenMode::ReadOnly)
    }

    /// Removes a file and closes it, though handles that are held stay readable.
    pub fn unlink(&self, drive: DriveId, name: &str) -> Result<()> {
        self.check_writable()?;
        self.descriptors.unlink(self.position(drive)?, name)
    }

    /// How many files are kept open. A batch or queue should hold no more than this at once.
    pub fn descriptor_budget(&self) -> usize {
        self.descriptors.budget()
    }

    /// How many files are open under the budget.
    #[cfg(test)]
    pub(super) fn open_file_count(&self) -> usize {
        self.descriptors.open_count()
    }

    /// Each tier's capacity, and the claims on it.
    pub fn ledger(&self) -> &CapacityLedger {
        &self.ledger
    }

    fn check_writable(&self) -> Result<()> {
        let path = || self.descriptors.directories()[0].path().display();
        ensure!(!self.is_read_only, Invalid, "{} is open read-only", path());
        self.check_process()
    }

    fn position(&self, DriveId { tier, index }: DriveId) -> Result<usize> {
        ensure!(index < self.drive_count(tier), Corrupt, "the store has no {tier} drive {index}");
        Ok(if tier == Tier::Hot { index } else { self.hot_count + index })
    }
}

impl fmt::Debug for Drives {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.descriptors.directories()).finish()
    }
}
