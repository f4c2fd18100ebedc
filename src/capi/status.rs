//! Status codes and their names.

use std::ffi::{CStr, c_char};

use static_assertions::const_assert_eq;

use crate::ErrorKind;

/// What a call that can fail returns: `BPL_OK`, or the kind of failure.
pub type bpl_status = i32;

/// Success.
pub const BPL_OK: bpl_status = 0;
/// There is no such thing.
pub const BPL_NOT_FOUND: bpl_status = 1;
/// There is such a thing already.
pub const BPL_EXISTS: bpl_status = 2;
/// An argument is wrong. Nothing changed.
pub const BPL_INVALID: bpl_status = 3;
/// Someone else holds it, or a wait ran out of time.
pub const BPL_BUSY: bpl_status = 4;
/// It does not fit in memory, or under the memory ceiling.
pub const BPL_NO_MEMORY: bpl_status = 5;
/// It does not fit on the drives, or under the capacity.
pub const BPL_NO_SPACE: bpl_status = 6;
/// It is past a documented limit.
pub const BPL_LIMIT: bpl_status = 7;
/// The system reported an I/O error.
pub const BPL_IO: bpl_status = 8;
/// Stored bytes are damaged, stale or misplaced.
pub const BPL_CORRUPT: bpl_status = 9;
/// A drive is missing, foreign, duplicated or stale.
pub const BPL_WRONG_DRIVE: bpl_status = 10;
/// The commit may or may not survive: reopen the store and look.
pub const BPL_IN_DOUBT: bpl_status = 11;
/// An earlier failure stopped writes: reopen the store.
pub const BPL_FAILED: bpl_status = 12;
/// A queued request was stopped before it started.
pub const BPL_CANCELLED: bpl_status = 13;

/// Names each status, and pins it to its [`ErrorKind`].
macro_rules! statuses {
    ($($status:ident = $kind:ident),+) => {
        $(const_assert_eq!($status, ErrorKind::$kind as bpl_status);)+

        fn name_of(status: bpl_status) -> &'static CStr {
            let name = match status {
                BPL_OK => "BPL_OK\0",
                $($status => concat!(stringify!($status), "\0"),)+
                _ => "unknown status\0",
            };
            CStr::from_bytes_with_nul(name.as_bytes()).unwrap_or_default()
        }
    };
}

statuses! {
    BPL_NOT_FOUND = NotFound, BPL_EXISTS = Exists, BPL_INVALID = Invalid, BPL_BUSY = Busy,
    BPL_NO_MEMORY = NoMemory, BPL_NO_SPACE = NoSpace, BPL_LIMIT = Limit, BPL_IO = Io,
    BPL_CORRUPT = Corrupt, BPL_WRONG_DRIVE = WrongDrive, BPL_IN_DOUBT = InDoubt, BPL_FAILED = Failed,
    BPL_CANCELLED = Cancelled
}

/// The name of a status, such as "BPL_BUSY", or "unknown status". Never NULL; never to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_status_name(status: bpl_status) -> *const c_char {
    name_of(status).as_ptr()
}

/// What this thread last failed to do, on which path or object, and why; "" if it never failed.
/// Valid until this thread next fails or exits. Never NULL; never to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_last_error() -> *const c_char {
    super::last_error::get()
}
