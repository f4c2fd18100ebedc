//! The one error type: a kind to act on, and a message that names the cause.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

/// The result of anything in Bedplate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The values are the C interface's status codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum ErrorKind {
    /// There is no such thing.
    NotFound = 1,
    /// There is such a thing already.
    Exists = 2,
    /// An argument is wrong. Nothing changed.
    Invalid = 3,
    /// Someone else holds it, or a wait ran out of time.
    Busy = 4,
    /// It does not fit in memory, or under the memory ceiling.
    NoMemory = 5,
    /// It does not fit on the drives, or under the capacity.
    NoSpace = 6,
    /// It is past a documented limit.
    Limit = 7,
    /// The system reported an I/O error.
    Io = 8,
    /// Stored bytes are damaged, stale or misplaced.
    Corrupt = 9,
    /// A drive is missing, foreign, duplicated or stale.
    WrongDrive = 10,
    /// The commit may or may not survive.
    InDoubt = 11,
    /// An earlier failure stopped writes.
    Failed = 12,
    /// A queued request was stopped before it started.
    Cancelled = 13,
}

/// A failure. One word wide and cheap to clone, so that it can be latched and reported again.
#[derive(Clone, Debug)]
pub struct Error(Arc<(ErrorKind, String)>);

impl Error {
    /// An error whose `message` says what failed, on which path or object, and why.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new((kind, message.into())))
    }

    /// A system error met while trying to do `action`.
    #[cold]
    pub fn from_io(action: impl Display, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::AlreadyExists => ErrorKind::Exists,
            io::ErrorKind::OutOfMemory => ErrorKind::NoMemory,
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => ErrorKind::NoSpace,
            _ => ErrorKind::Io,
        };
        Self::new(kind, format!("cannot {action}: {cause}"))
    }

    /// What a caller acts on.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// This error as the cause of another: `"{context}: {self}"`, of the given kind.
    #[cold]
    pub fn caused(&self, kind: ErrorKind, context: impl Display) -> Self {
        Self::new(kind, format!("{context}: {self}"))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`]: `error!(Invalid, "flag {flag} is unknown")`.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] unless a condition holds: `ensure!(len > 0, Invalid, "the name is empty")`.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::error!($kind, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};
