//! Syncs of directories that many writers share.
//!
//! The kernel reports a failure to one caller, though the names that it lost may be anyone's. So a
//! failure dooms every writer of a striped file, until the store is reopened.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::RwLock;

use crate::Result;
use crate::drives::{DriveId, Drives};
use crate::error::ensure;

#[derive(Default)]
pub struct NameSyncs {
    /// Shared by each sync until its outcome is counted.
    running: RwLock<()>,
    has_failed: AtomicBool,
}

impl NameSyncs {
    pub fn check(&self) -> Result<()> {
        let has_failed = self.has_failed.load(Relaxed);
        ensure!(!has_failed, Io, "an earlier sync of a directory failed: reopen the store");
        Ok(())
    }

    /// Makes durable what has changed in these directories.
    pub fn sync(&self, drives: &Drives, changed: impl Iterator<Item = DriveId>) -> Result<()> {
        let mut batch = drives.io().batch();
        for drive in changed {
            batch.sync_directory(drives.directory(drive)?);
        }
        let running = self.running.read();
        batch.run().inspect_err(|_| self.has_failed.store(true, Relaxed))?;
        drop(running);
        // One that overlapped this may have been given its failure.
        let _alone = self.running.write();
        self.check()
    }
}
