//! An open file, and the calls that act on it one at a time.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::Directory;
use super::raw::{RawFile, uninterrupted};
use super::request::Request;
use crate::error::ensure;
use crate::{Error, ErrorKind, Result};

/// An open file. Clones share its descriptor, and any number of threads may use it.
#[derive(Clone)]
pub struct File(Arc<Shared>);

struct Shared {
    raw: Box<dyn RawFile>,
    directory: Directory,
    name: Box<str>,
    writable: bool,
    direct: AtomicBool,
    /// Changes finished so far, and how many of them a sync has covered.
    changes: AtomicU64,
    synced_changes: AtomicU64,
    sync_failure: OnceLock<Error>,
}

impl File {
    pub(super) fn new(
        raw: Box<dyn RawFile>,
        directory: Directory,
        name: &str,
        writable: bool,
        direct: bool,
    ) -> Self {
        Self(Arc::new(Shared {
            raw,
            directory,
            name: name.into(),
            writable,
            direct: AtomicBool::new(direct),
            changes: AtomicU64::new(0),
            synced_changes: AtomicU64::new(0),
            sync_failure: OnceLock::new(),
        }))
    }

    /// The path that it was opened by, for messages.
    pub fn path(&self) -> PathBuf {
        self.0.directory.path().join(&*self.0.name)
    }

    /// What a read's offset, length and memory must be multiples of: 512 to 4,096.
    pub fn read_alignment(&self) -> usize {
        self.0.directory.read_alignment()
    }

    /// Whether it was opened for writing.
    pub fn is_writable(&self) -> bool {
        self.0.writable
    }

    /// Whether another clone of this handle exists, so that dropping this one would not close it.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Whether it has changes that no sync has covered, or a sync of it has failed.
    pub fn needs_sync(&self) -> bool {
        self.changes() > self.0.synced_changes.load(Ordering::Acquire)
            || self.0.sync_failure.get().is_some()
    }

    /// Fills `buffer`. It is `Corrupt` if the file ends first.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        Request::read(self, offset, [buffer]).run().map(drop)
    }

    /// Fills `buffer` as far as the file goes, and returns how far that is.
    pub fn read_up_to(&self, offset: u64, buffer: &mut [u8]) -> Result<usize> {
        Request::read(self, offset, [buffer]).stopping_at_end().run()
    }

    /// Writes `bytes`. After a failure their range holds anything.
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        Request::write(self, offset, [bytes]).run().map(drop)
    }

    /// Writes `bytes` and makes them durable, in one system call. Earlier writes are not covered.
    pub fn write_durable_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        Request::write(self, offset, [bytes]).durable().run().map(drop)
    }

    /// Makes every finished write, and the size, durable. A failure is `Io`, and is for good.
    ///
    /// The kernel tells only one of two overlapping syncs of a failure, so do not overlap them.
    pub fn sync(&self) -> Result<()> {
        Request::sync(self).run().map(drop)
    }

    /// Its size in bytes.
    pub fn size(&self) -> Result<u64> {
        uninterrupted(|| self.raw().size()).map_err(|cause| self.failure("measure", &cause))
    }

    /// The space that it takes, as `du` would count it.
    pub fn allocated_bytes(&self) -> Result<u64> {
        let allocated = uninterrupted(|| self.raw().allocated_bytes());
        allocated.map_err(|cause| self.failure("measure", &cause))
    }

    /// Sets its size, to any number of bytes. Growth reads as zeros and takes no space.
    pub fn truncate(&self, size: u64) -> Result<()> {
        self.begin_change(size, 0)?;
        uninterrupted(|| self.raw().truncate(size))
            .map_err(|cause| self.failure("resize", &cause))?;
        self.note_change();
        Ok(())
    }

    /// Reserves space for a range, growing the file over it. New space reads as zeros.
    /// Returns false, having changed nothing, where the file system cannot reserve.
    pub fn allocate(&self, offset: u64, bytes: u64) -> Result<bool> {
        self.change_range("reserve space in", offset, bytes, |raw| raw.allocate(offset, bytes))
    }

    /// Gives a range's space back, so that it reads as zeros. The size stays.
    /// Returns false, having changed nothing, where the file system has no holes.
    pub fn punch(&self, offset: u64, bytes: u64) -> Result<bool> {
        self.change_range("release space in", offset, bytes, |raw| raw.punch(offset, bytes))
    }

    fn change_range(
        &self,
        verb: &str,
        offset: u64,
        bytes: u64,
        call: impl Fn(&dyn RawFile) -> io::Result<()>,
    ) -> Result<bool> {
        self.begin_change(offset, bytes)?;
        if bytes == 0 {
            return Ok(true);
        }
        match uninterrupted(|| call(self.raw())) {
            Ok(()) => self.note_change(),
            Err(cause) if matches!(cause.raw_os_error(), Some(libc::EOPNOTSUPP | libc::ENOSYS)) => {
                return Ok(false);
            }
            Err(cause) => return Err(self.failure(verb, &cause)),
        }
        Ok(true)
    }

    pub(super) fn begin_change(&self, offset: u64, bytes: u64) -> Result<()> {
        ensure!(self.0.writable, Invalid, "{} is open only for reading", self.path().display());
        self.begin_access(offset, bytes)
    }

    pub(super) fn begin_access(&self, offset: u64, bytes: u64) -> Result<()> {
        // The kernel's offsets are signed, and to io_uring -1 means the current position.
        let fits = offset.checked_add(bytes).is_some_and(|end| i64::try_from(end).is_ok());
        ensure!(fits, Limit, "{bytes} bytes at {offset} lie past the largest file");
        self.0.directory.process().check()
    }

    /// A failed sync leaves pages clean that never reached the device. Recovery must not see them.
    pub(super) fn forget_unwritten_pages(&self) -> Result<()> {
        self.sync()?;
        self.raw().drop_cache().map_err(|cause| self.failure("drop the cache of", &cause))
    }

    pub(super) fn is_direct(&self) -> bool {
        self.0.direct.load(Ordering::Acquire)
    }

    /// Gives up `O_DIRECT`, for this file and those opened later in its directory.
    pub(super) fn go_buffered(&self, cause: &io::Error) -> Result<()> {
        self.0.directory.go_buffered(format_args!("a direct transfer was refused: {cause}"));
        uninterrupted(|| self.raw().set_direct(false))
            .map_err(|cause| self.failure("turn off O_DIRECT on", &cause))?;
        self.0.direct.store(false, Ordering::Release);
        if self.0.writable { self.forget_unwritten_pages() } else { Ok(()) }
    }

    pub(super) fn changes(&self) -> u64 {
        self.0.changes.load(Ordering::Acquire)
    }

    pub(super) fn note_change(&self) {
        self.0.changes.fetch_add(1, Ordering::AcqRel);
    }

    pub(super) fn note_sync(&self, covered_changes: u64) -> Result<()> {
        self.0.synced_changes.fetch_max(covered_changes, Ordering::AcqRel);
        self.0.sync_failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Never `NoSpace`, which would tell the caller that trying again is safe.
    pub(super) fn note_failed_sync(&self, failure: &Error) -> Error {
        self.0.sync_failure.get_or_init(|| Error::new(ErrorKind::Io, failure.to_string())).clone()
    }

    pub(super) fn raw(&self) -> &dyn RawFile {
        &*self.0.raw
    }

    pub(super) fn directory(&self) -> &Directory {
        &self.0.directory
    }

    pub(super) fn failure(&self, verb: &str, cause: &io::Error) -> Error {
        self.0.directory.failure(verb, &self.0.name, cause)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(formatter)
    }
}
