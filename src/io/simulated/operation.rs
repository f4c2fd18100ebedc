//! What a test can see of a simulated disk's operations, and what it can do to them.

use std::io;
use std::path::PathBuf;

/// One call on a simulated disk.
#[derive(Clone, Debug)]
pub struct Operation {
    /// How many came before it.
    pub index: u64,
    /// What it does.
    pub kind: OperationKind,
    /// The file or directory that it acts on.
    pub path: PathBuf,
}

/// What an operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    /// Opens or locks something that exists.
    Open,
    /// Lists, measures, or drops cached pages.
    Inspect,
    /// Reads.
    Read,
    /// Makes a file or directory.
    Create,
    /// Writes.
    Write,
    /// Writes, and syncs what it wrote.
    DurableWrite,
    /// Syncs a file.
    Sync,
    /// Syncs a directory.
    SyncDirectory,
    /// Sets a file's size.
    Truncate,
    /// Reserves space.
    Allocate,
    /// Releases space.
    Punch,
    /// Removes a file or directory.
    Unlink,
    /// Renames a file.
    Rename,
}

impl OperationKind {
    /// Whether it can alter what a crash leaves.
    pub fn changes_disk(self) -> bool {
        !matches!(self, Self::Open | Self::Inspect | Self::Read)
    }
}

/// Something that goes wrong once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// `EIO` from an operation of any kind.
    AnyError,
    /// `EIO` from a read.
    ReadError,
    /// `EIO` from a write, of which some blocks may land.
    WriteError,
    /// `ENOSPC` from a write, a reservation or a creation.
    NoSpace,
    /// `EIO` from a sync or a durable write. The file's unsynced data is lost, and later syncs
    /// succeed. A buffered file goes on showing that data until its cache is dropped.
    SyncFailure,
    /// A write reports success, but lands on a random block of its file.
    MisdirectedWrite,
}

impl Fault {
    pub(super) fn applies_to(self, kind: OperationKind) -> bool {
        use OperationKind::*;
        match self {
            Self::AnyError => true,
            Self::ReadError => kind == Read,
            Self::WriteError | Self::MisdirectedWrite => matches!(kind, Write | DurableWrite),
            Self::NoSpace => matches!(kind, Write | DurableWrite | Allocate | Create),
            Self::SyncFailure => matches!(kind, Sync | SyncDirectory | DurableWrite),
        }
    }

    pub(super) fn error(self) -> io::Error {
        io::Error::from_raw_os_error(if self == Self::NoSpace { libc::ENOSPC } else { libc::EIO })
    }
}

/// What a directory's files have been asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Read calls.
    pub reads: u64,
    /// Bytes read.
    pub read_bytes: u64,
    /// Write calls.
    pub writes: u64,
    /// Bytes written.
    pub written_bytes: u64,
    /// Syncs and durable writes.
    pub syncs: u64,
}
