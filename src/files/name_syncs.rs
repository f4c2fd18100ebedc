//! Syncs of directories that many writers share.
//!
//! The kernel reports a failure to one caller, though the names that it lost may be anyone's. So a
//! failure dooms every writer that had begun before it, and later ones start afresh.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::RwLock;

use crate::Result;
use crate::drives::{DriveId, Drives};
use crate::error::ensure;

#[derive(Default)]
pub struct NameSyncs {
    /// Shared by each sync until its outcome is counted.
    running: RwLock<()>,
    failures: AtomicU64,
}

impl NameSyncs {
    pub fn failures(&self) -> u64 {
        self.failures.load(Relaxed)
    }

    /// Makes durable what has changed in these directories since there were `known_failures`.
    pub fn sync(
        &self,
        drives: &Drives,
        changed: impl Iterator<Item = DriveId>,
        known_failures: u64,
    ) -> Result<()> {
        let mut batch = drives.io().batch();
        for drive in changed {
            batch.sync_directory(drives.directory(drive)?);
        }
        let running = self.running.read();
        batch.run().inspect_err(|_| _ = self.failures.fetch_add(1, Relaxed))?;
        drop(running);
        // One that overlapped this may have been given its failure.
        let _alone = self.running.write();
        ensure!(self.failures() == known_failures, Io, "an earlier sync of a directory failed");
        Ok(())
    }
}
