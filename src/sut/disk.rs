//! The files of this layer: what each still needs synced, and the failure that stops all writing.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use smallvec::SmallVec;

use crate::drives::{Content, DriveId, Drives, Tier};
use crate::error::ensure;
use crate::io::{BLOCK_BYTES, Directory, File, Io, OpenMode};
use crate::pool::Pool;
use crate::{Error, ErrorKind, Result};

/// When a write must be stable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    AtCheckpoint,
    AtSync,
    /// On return. It says nothing about any other write.
    Stable,
}

/// What a sync must cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Writes made [`AtSync`](Durability::AtSync).
    Awaited,
    Everything,
}

/// A file that stays open as long as the table.
pub struct TrackedFile {
    pub file: File,
    directory: Directory,
    name_is_stable: AtomicBool,
    /// How many awaited writes have completed, and how many of them are stable.
    awaited: AtomicU64,
    synced: AtomicU64,
    /// The kernel tells only one of two overlapping syncs of a failure, so they take turns.
    syncing: Mutex<()>,
    /// Shared by durable writes until they have latched their failure, which a sync must not miss.
    writing_durably: RwLock<()>,
}

impl TrackedFile {
    /// Makes the next sync cover this file.
    pub fn await_sync(&self) {
        self.awaited.fetch_add(1, Ordering::AcqRel);
    }

    fn is_awaited(&self) -> bool {
        self.awaited.load(Ordering::Acquire) > self.synced.load(Ordering::Acquire)
    }

    /// Preallocates a range, or where the file system cannot, only makes the file that long.
    pub fn back(&self, range: Range<u64>) -> Result<()> {
        if !self.file.allocate(range.start, range.end - range.start)?
            && self.file.size()? < range.end
        {
            self.file.truncate(range.end)?;
        }
        Ok(())
    }

    /// Cuts off what lies past `size`.
    pub fn truncate(&self, size: u64) -> Result<()> {
        if self.file.size()? > size { self.file.truncate(size) } else { Ok(()) }
    }
}

pub struct Disk {
    pub drives: Arc<Drives>,
    pub pool: Pool,
    /// In the order in which a sync locks them.
    files: RwLock<Vec<Arc<TrackedFile>>>,
    failure: OnceLock<Error>,
    table_bytes_written: AtomicU64,
}

impl Disk {
    pub fn new(drives: Arc<Drives>, pool: Pool) -> Self {
        let (files, failure, table_bytes_written) = Default::default();
        Self { drives, pool, files, failure, table_bytes_written }
    }

    pub fn io(&self) -> &Io {
        self.drives.io()
    }

    pub fn is_read_only(&self) -> bool {
        self.drives.is_read_only()
    }

    pub fn directory(&self, tier: Tier, drive: usize) -> &Directory {
        &self.drives.directories(tier)[drive]
    }

    /// Opens a file, if it is there.
    pub fn open(&self, tier: Tier, drive: usize, name: &str) -> Result<Option<Arc<TrackedFile>>> {
        let mode = if self.is_read_only() { OpenMode::ReadOnly } else { OpenMode::ReadWrite };
        match self.track(DriveId { tier, index: drive }, name, mode) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub fn create(&self, tier: Tier, drive: usize, name: &str) -> Result<Arc<TrackedFile>> {
        // Opening a buffered file syncs it.
        self.fail_if_io(self.track(DriveId { tier, index: drive }, name, OpenMode::Create))
    }

    /// Opens one of two copies, which lie on different drives if the tier has several.
    pub fn open_copy(
        &self,
        tier: Tier,
        stem: &str,
        copy: usize,
    ) -> Result<Option<Arc<TrackedFile>>> {
        self.open(tier, copy % self.drives.drive_count(tier), &format!("{stem}.{copy}"))
    }

    pub fn create_copy(&self, tier: Tier, stem: &str, copy: usize) -> Result<Arc<TrackedFile>> {
        self.create(tier, copy % self.drives.drive_count(tier), &format!("{stem}.{copy}"))
    }

    fn track(&self, drive: DriveId, name: &str, mode: OpenMode) -> Result<Arc<TrackedFile>> {
        let file = Arc::new(TrackedFile {
            file: self.drives.open_file(drive, name, mode)?,
            directory: self.drives.directory(drive)?.clone(),
            name_is_stable: false.into(),
            awaited: 0.into(),
            synced: 0.into(),
            syncing: Mutex::new(()),
            writing_durably: RwLock::new(()),
        });
        self.files.write().push(file.clone());
        Ok(file)
    }

    pub fn read_alignment(&self) -> usize {
        let directories = Tier::ALL.into_iter().flat_map(|tier| self.drives.directories(tier));
        directories.map(Directory::read_alignment).max().unwrap_or(BLOCK_BYTES)
    }

    pub fn fail(&self, cause: &Error) {
        self.failure
            .get_or_init(|| cause.caused(ErrorKind::Failed, "writes stopped after a failure"));
    }

    #[inline]
    pub fn failure(&self) -> Option<&Error> {
        self.failure.get()
    }

    pub fn fail_in_doubt(&self, cause: &Error) -> Error {
        self.fail(cause);
        // A store's commits are the same under either root. From it, `InDoubt` would say that the
        // commit which happened to take the checkpoint had been applied.
        let is_bare = self.drives.content() == Content::Sut;
        let kind = if is_bare { ErrorKind::InDoubt } else { ErrorKind::Io };
        cause.caused(kind, "the root may or may not have been replaced")
    }

    pub fn check_writable(&self) -> Result<()> {
        ensure!(!self.is_read_only(), Invalid, "the store is open only for reading");
        self.drives.check_process()?;
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    pub fn table_bytes_written(&self) -> u64 {
        self.table_bytes_written.load(Ordering::Relaxed)
    }

    /// As [`write`](Self::write), and counted as the table's own.
    pub fn write_table(
        &self,
        writes: &[(&TrackedFile, u64, &[u8])],
        durability: Durability,
    ) -> Result<()> {
        self.write(writes, durability)?;
        let bytes = writes.iter().map(|(_, _, bytes)| bytes.len() as u64).sum();
        self.table_bytes_written.fetch_add(bytes, Ordering::Relaxed);
        Ok(())
    }

    pub fn write(
        &self,
        writes: &[(&TrackedFile, u64, &[u8])],
        durability: Durability,
    ) -> Result<()> {
        self.check_writable()?;
        match *writes {
            // Through the page cache, a sync elsewhere could be told of this write's failure instead.
            [(file, offset, bytes)]
                if durability == Durability::Stable
                    && file.directory.buffered_reason().is_none() =>
            {
                return self.write_durably(file, offset, bytes);
            }
            [(file, offset, bytes)] => file.file.write_at(offset, bytes)?,
            _ => {
                let mut batch = self.io().batch();
                writes
                    .iter()
                    .for_each(|&(file, offset, bytes)| batch.write(&file.file, offset, bytes));
                batch.run()?;
            }
        }
        let files = writes.iter().map(|&(file, _, _)| file);
        match durability {
            Durability::AtCheckpoint => {}
            Durability::AtSync => files.for_each(TrackedFile::await_sync),
            Durability::Stable => self.sync_files(&files.collect::<SmallVec<[_; 4]>>())?,
        }
        Ok(())
    }

    fn write_durably(&self, file: &TrackedFile, offset: u64, bytes: &[u8]) -> Result<()> {
        let _writing = file.writing_durably.read();
        self.fail_if_io(file.file.write_durable_at(offset, bytes))
    }

    /// For a step that syncs: its failure stops all writing, unless it only lacked room.
    pub fn fail_if_io<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.inspect_err(|cause| {
            if cause.kind() == ErrorKind::Io {
                self.fail(cause);
            }
        })
    }

    pub fn has_awaited_writes(&self) -> bool {
        self.files.read().iter().any(|file| file.is_awaited())
    }

    pub fn sync(&self, scope: Scope) -> Result<()> {
        self.sync_chosen(scope, |_| true)
    }

    fn sync_files(&self, files: &[&TrackedFile]) -> Result<()> {
        self.sync_chosen(Scope::Everything, |file| {
            files.iter().any(|&chosen| std::ptr::eq(chosen, file))
        })
    }

    /// Makes the names, sizes and preallocated space of `files` stable.
    pub fn sync_backing(&self, files: &[&TrackedFile]) -> Result<()> {
        files.iter().for_each(|file| file.await_sync());
        self.sync_files(files)?;
        self.sync_names(files)
    }

    pub fn sync_names(&self, files: &[&TrackedFile]) -> Result<()> {
        for file in files.iter().filter(|file| !file.name_is_stable.load(Ordering::Acquire)) {
            file.directory.sync().map_err(|cause| self.failed_sync(&cause))?;
            file.name_is_stable.store(true, Ordering::Release);
        }
        Ok(())
    }

    fn sync_chosen(&self, scope: Scope, chosen: impl Fn(&TrackedFile) -> bool) -> Result<()> {
        let has_changes = |file: &TrackedFile| scope == Scope::Everything && file.file.needs_sync();
        let due: SmallVec<[(Arc<TrackedFile>, u64); 4]> = (self.files.read().iter())
            .filter(|file| chosen(file) && (file.is_awaited() || has_changes(file)))
            .map(|file| (file.clone(), file.awaited.load(Ordering::Acquire)))
            .collect();
        let mut batch = self.io().batch();
        let mut turns: SmallVec<[_; 4]> = SmallVec::new();
        for (file, needed) in &due {
            let turn = file.syncing.lock();
            // The sync that held the lock may have covered these writes too.
            if file.synced.load(Ordering::Acquire) < *needed || has_changes(file) {
                batch.sync(&file.file);
                turns.push((file, file.awaited.load(Ordering::Acquire), turn));
            }
        }
        self.check_writable()?;
        batch.run().map_err(|cause| self.failed_sync(&cause))?;
        turns.iter().for_each(|(file, _, _)| drop(file.writing_durably.write()));
        self.check_writable()?;
        for (file, covered, _turn) in turns {
            file.synced.store(covered, Ordering::Release);
        }
        Ok(())
    }

    /// Never `NoSpace`, which would say that trying again is safe.
    fn failed_sync(&self, cause: &Error) -> Error {
        self.fail(cause);
        Error::new(ErrorKind::Io, cause.to_string())
    }
}
