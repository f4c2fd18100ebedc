//! Files by key: deleting, renaming, describing and listing them.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

use static_assertions::const_assert_eq;

use super::{changing_files, viewing_files};
use crate::capi::arguments::bytes;
use crate::capi::boundary::{call, call_into, required};
use crate::capi::status::bpl_status;
use crate::capi::store::txn::bpl_txn;
use crate::capi::store::view::bpl_view;
use crate::files::FileInfo;

/// How many keys a listing gathers between callbacks.
const LISTED_KEYS: usize = 64;

/// What the catalog knows of a file.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct bpl_file_info {
    /// Its length.
    pub bytes: u64,
    /// The number in the names of its constituent files, or 0 if it is small and lives in the log.
    pub generation: u64,
}

const_assert_eq!(size_of::<bpl_file_info>(), 16);

impl From<FileInfo> for bpl_file_info {
    fn from(info: FileInfo) -> Self {
        Self { bytes: info.size, generation: info.generation }
    }
}

/// Deletes a file. Deleting nothing is `BPL_OK`, and a full store takes it. Its room comes back once
/// the commit is durable and no view or open file has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_delete_file(
    txn: Option<&mut bpl_txn>,
    key: *const c_void,
    key_len: usize,
) -> bpl_status {
    call(|| {
        // SAFETY: the host passes `key_len` bytes.
        changing_files(txn, |files, txn| files.delete(txn, unsafe { super::key(key, key_len) }?))
            .map(drop)
    })
}

/// Gives a file another key, replacing any file that has it. No data moves. `BPL_NOT_FOUND` if
/// there is no file at `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_rename_file(
    txn: Option<&mut bpl_txn>,
    from: *const c_void,
    from_len: usize,
    to: *const c_void,
    to_len: usize,
) -> bpl_status {
    call(|| {
        changing_files(txn, |files, txn| {
            // SAFETY: the host passes keys of those lengths.
            let (from, to) = unsafe { (super::key(from, from_len)?, super::key(to, to_len)?) };
            files.rename(txn, from, to)
        })
    })
}

/// Gives a file one more key, like a hard link, replacing any file that has it. Its room comes back
/// once its last key has gone. Only a file that lives in the log is copied. `BPL_NOT_FOUND` if there
/// is no file at `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_link_file(
    txn: Option<&mut bpl_txn>,
    from: *const c_void,
    from_len: usize,
    to: *const c_void,
    to_len: usize,
) -> bpl_status {
    call(|| {
        changing_files(txn, |files, txn| {
            // SAFETY: the host passes keys of those lengths.
            let (from, to) = unsafe { (super::key(from, from_len)?, super::key(to, to_len)?) };
            files.link(txn, from, to)
        })
    })
}

/// Describes a file from the catalog alone, or gives `BPL_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_stat_file(
    view: Option<&mut bpl_view>,
    key: *const c_void,
    key_len: usize,
    out: Option<&mut MaybeUninit<bpl_file_info>>,
) -> bpl_status {
    call_into(out, || {
        viewing_files(view, |lease, view| {
            // SAFETY: the host passes `key_len` bytes.
            let key = unsafe { super::key(key, key_len) }?;
            lease.opened.files.stat(view, key).map(bpl_file_info::from)
        })
    })
}

/// Calls `visit` with each file whose key starts with `prefix`, in byte order, until it returns
/// other than 0. If `from_len` is not 0, keys below `from` are passed over. The key and `info` are
/// valid during the call. `visit` may use the view, or its transaction, but not end it; the listing
/// may or may not show what it changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_list_files(
    view: *mut bpl_view,
    prefix: *const c_void,
    prefix_len: usize,
    from: *const c_void,
    from_len: usize,
    visit: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            key: *const c_void,
            key_len: usize,
            info: *const bpl_file_info,
        ) -> c_int,
    >,
    context: *mut c_void,
) -> bpl_status {
    call(|| {
        let visit = required(visit, "the callback")?;
        // SAFETY: the host passes bytes of those lengths.
        let (prefix, mut from) = unsafe {
            (
                bytes(prefix, prefix_len, "the prefix")?.to_vec(),
                bytes(from, from_len, "from")?.to_vec(),
            )
        };
        loop {
            let mut found = Vec::new();
            // SAFETY: it is NULL or the host's view, and this borrow ends before the callback runs.
            viewing_files(unsafe { view.as_mut() }, |lease, view| {
                lease.opened.files.list(view, &prefix, &from, |key, info| {
                    found.push((key.to_vec(), bpl_file_info::from(info)));
                    found.len() < LISTED_KEYS
                })
            })?;
            // SAFETY: the host's callback takes its context, and pointers that outlast the call.
            let goes_on = found.iter().all(|(key, info)| unsafe {
                visit(context, key.as_ptr().cast(), key.len(), info) == 0
            });
            match found.get(LISTED_KEYS - 1) {
                Some((last, _)) if goes_on => from = [last, &[0][..]].concat(),
                _ => return Ok(()),
            }
        }
    })
}
