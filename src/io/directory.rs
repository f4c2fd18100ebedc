//! An open directory: its names, its lock, and whether its files take direct I/O.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::raw::{RawDirectory, RawFile, uninterrupted};
use super::request::Request;
use super::{BLOCK_BYTES, File, Process, SECTOR_BYTES};
use crate::error::{ensure, error};
use crate::{Error, Result};

/// How to open a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenMode {
    /// An existing file, to read.
    ReadOnly,
    /// An existing file, to read and write.
    ReadWrite,
    /// To read and write, made empty if it is not there.
    Create,
    /// A new file, to read and write: `Exists` if the name is taken.
    CreateNew,
}

/// How to lock a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockMode {
    /// Alongside other shared locks.
    Shared,
    /// Alone.
    Exclusive,
}

/// A directory's lock, held until this is dropped or the process ends.
pub struct DirectoryLock {
    _held: Box<dyn Send + Sync>,
}

/// An open directory. Clones share its descriptor.
#[derive(Clone)]
pub struct Directory(Arc<Shared>);

struct Shared {
    raw: Box<dyn RawDirectory>,
    path: PathBuf,
    process: Process,
    read_alignment: OnceLock<usize>,
    buffered_reason: OnceLock<String>,
    sync_failure: OnceLock<Error>,
}

impl Directory {
    pub(super) fn new(raw: Box<dyn RawDirectory>, path: &Path, process: Process) -> Self {
        Self(Arc::new(Shared {
            raw,
            path: path.to_owned(),
            process,
            read_alignment: OnceLock::new(),
            buffered_reason: OnceLock::new(),
            sync_failure: OnceLock::new(),
        }))
    }

    /// The path that it was opened by, for messages.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Whether `other` is this directory, under any path.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.raw.inode() == other.0.raw.inode()
    }

    /// Why its files are buffered, or `None` while they use `O_DIRECT`.
    pub fn buffered_reason(&self) -> Option<&str> {
        self.0.buffered_reason.get().map(String::as_str)
    }

    /// What a read's offset, length and memory must be multiples of: 512 to 4,096.
    /// It is 4,096 until a file has been opened here.
    pub fn read_alignment(&self) -> usize {
        self.0.read_alignment.get().copied().unwrap_or(BLOCK_BYTES)
    }

    /// Opens a file. It is `Limit` when the process has no descriptor to spare.
    pub fn open(&self, name: &str, mode: OpenMode) -> Result<File> {
        check_name(name)?;
        let raw = self.call("open", name, |raw| raw.open(name, mode))?;
        let direct = self.try_direct(&*raw);
        let file = File::new(raw, self.clone(), name, mode != OpenMode::ReadOnly, direct);
        if !direct && matches!(mode, OpenMode::ReadWrite | OpenMode::Create) {
            file.forget_unwritten_pages()?;
        }
        Ok(file)
    }

    fn try_direct(&self, file: &dyn RawFile) -> bool {
        self.0.read_alignment.get_or_init(|| match file.direct_alignment() {
            Some(bytes @ 1..=BLOCK_BYTES) => bytes.max(SECTOR_BYTES),
            Some(0) => {
                self.go_buffered("the file system has no direct I/O");
                BLOCK_BYTES
            }
            Some(bytes) => {
                self.go_buffered(format_args!("direct I/O needs an alignment of {bytes} bytes"));
                BLOCK_BYTES
            }
            None => BLOCK_BYTES,
        });
        self.buffered_reason().is_none()
            && uninterrupted(|| file.set_direct(true))
                .map_err(|cause| self.go_buffered(format_args!("O_DIRECT was refused: {cause}")))
                .is_ok()
    }

    pub(super) fn go_buffered(&self, reason: impl Display) {
        self.0.buffered_reason.get_or_init(|| reason.to_string());
    }

    /// Removes a name: `NotFound` if it is not there. Open files stay readable.
    pub fn unlink(&self, name: &str) -> Result<()> {
        check_name(name)?;
        self.call("remove", name, |raw| raw.unlink(name))
    }

    /// Renames a file in one step, replacing any called `to`.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        check_name(from)?;
        check_name(to)?;
        self.call("rename", from, |raw| raw.rename(from, to))
    }

    /// Shows `visit` each name, in no set order and in constant memory. It may unlink as it goes.
    pub fn list(&self, mut visit: impl FnMut(&OsStr) -> ControlFlow<()>) -> Result<()> {
        self.call("list", "", |raw| raw.list(&mut visit))
    }

    /// Makes every creation, removal and rename so far durable. A failure is `Io`, and is for good.
    pub fn sync(&self) -> Result<()> {
        Request::sync_directory(self).run().map(drop)
    }

    /// Makes this directory's own name durable.
    pub fn sync_parent(&self) -> Result<()> {
        self.call("sync the parent of", "", |raw| raw.sync_parent())
    }

    /// Locks it against other handles, in this process or another: `Busy` if one holds it.
    /// Nothing is written.
    pub fn lock(&self, mode: LockMode) -> Result<DirectoryLock> {
        match uninterrupted(|| self.0.raw.lock(mode)) {
            Ok(held) => Ok(DirectoryLock { _held: held }),
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Err(error!(
                Busy,
                "{} is already open, in this process or another",
                self.path().display()
            )),
            Err(cause) => Err(self.failure("lock", "", &cause)),
        }
    }

    /// The kernel reports a failure once, though the names that it lost may be any caller's.
    pub(super) fn note_sync(&self, outcome: io::Result<usize>) -> Result<()> {
        if let Err(cause) = outcome {
            self.0.sync_failure.get_or_init(|| error!(Io, "{}", self.failure("sync", "", &cause)));
        }
        self.0.sync_failure.get().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn raw(&self) -> &dyn RawDirectory {
        &*self.0.raw
    }

    pub(super) fn process(&self) -> Process {
        self.0.process
    }

    fn call<T>(
        &self,
        verb: &str,
        name: &str,
        mut call: impl FnMut(&dyn RawDirectory) -> io::Result<T>,
    ) -> Result<T> {
        self.process().check()?;
        uninterrupted(|| call(self.raw())).map_err(|cause| self.failure(verb, name, &cause))
    }

    pub(super) fn failure(&self, verb: &str, name: &str, cause: &io::Error) -> Error {
        let path = if name.is_empty() { self.path().to_owned() } else { self.path().join(name) };
        let action = format!("{verb} {}", path.display());
        match cause.raw_os_error() {
            Some(libc::EMFILE | libc::ENFILE) => error!(Limit, "cannot {action}: {cause}"),
            _ => Error::from_io(action, cause),
        }
    }
}

impl fmt::Debug for Directory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(formatter)
    }
}

/// Keeps every operation inside its directory.
fn check_name(name: &str) -> Result<()> {
    let plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\0']);
    ensure!(plain, Invalid, "{name:?} is not a file name");
    Ok(())
}
