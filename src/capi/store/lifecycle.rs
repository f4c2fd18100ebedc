//! Opening, syncing and closing a store.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use super::options::{bpl_store_options, location};
use super::{Lease, Opened, bpl_store, using_store};
use crate::capi::boundary::{call, call_into_handle, call_or_zero};
use crate::capi::flags::open_flags;
use crate::capi::status::bpl_status;
use crate::error::ensure;
use crate::io::Process;
use crate::pspace::PSpaces;

/// Opens the store in `dirs`: one directory for each drive, in any order. A store that was not
/// closed is recovered. `options` may be NULL.
///
/// `BPL_CREATE` makes a store where none of the directories has one, and makes a missing directory,
/// though not its parents. `BPL_READ_ONLY` writes nothing, and shares the store with other readers.
/// `BPL_ADD_COLD_TIER` gives a store that has no cold tier the one in `cold_dirs`, which every later
/// open then needs. Without it, such an open is `BPL_WRONG_DRIVE`.
///
/// `BPL_NOT_FOUND` where there is no store, `BPL_BUSY` while it is open elsewhere, `BPL_WRONG_DRIVE`
/// for a drive that is missing, foreign, duplicated or stale, and `BPL_CORRUPT` for damage to its
/// root or to the log since its last checkpoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_open(
    dirs: *const *const c_char,
    dir_count: usize,
    flags: u32,
    options: *const bpl_store_options,
    out: Option<&mut MaybeUninit<*mut bpl_store>>,
) -> bpl_status {
    call_into_handle(out, || {
        let (access, adds_cold_tier) = open_flags(flags)?;
        // SAFETY: the host passes `dir_count` strings, and options that are NULL or of their size.
        let mut location = unsafe { location(dirs, dir_count, options) }?;
        location.store.adds_cold_tier = adds_cold_tier;
        let (store, files) = location.open(access)?;
        Ok(bpl_store(Lease {
            opened: Arc::new(Opened { files, pspaces: PSpaces::new(&store), store }),
            process: Process::current(),
        }))
    })
}

/// Makes every commit so far durable, PSpaces' too. It never waits for an open transaction.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_sync(store: Option<&bpl_store>) -> bpl_status {
    call(|| using_store(store, |lease| lease.opened.store.sync()))
}

/// The sequence number of the last commit that is durable. Those before it are too.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_durable_sequence(store: Option<&bpl_store>) -> u64 {
    call_or_zero(|| {
        using_store(store, |lease| Ok(lease.opened.store.services().durable_sequence()))
    })
}

/// Returns once the commit numbered `sequence` is durable, sharing a sync with whoever else is
/// waiting. `BPL_INVALID` for a commit that has not been made.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_wait_durable(store: Option<&bpl_store>, sequence: u64) -> bpl_status {
    call(|| using_store(store, |lease| lease.opened.store.services().make_durable(sequence)))
}

/// Syncs, takes a checkpoint, and ends the store, whatever it returns. The exception is `BPL_BUSY`,
/// while a handle that came from it is open, which leaves it open. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_close(store: *mut bpl_store) -> bpl_status {
    call(|| {
        // SAFETY: it is NULL or came from `bpl_store_open`, and has not been closed.
        let Some(bpl_store(lease)) = (unsafe { store.as_ref() }) else { return Ok(()) };
        lease.process.check()?;
        let others = Arc::strong_count(&lease.opened) - 1;
        ensure!(others == 0, Busy, "the store still has {others} open handles");
        // SAFETY: as above, and the host does not use it during or after this call.
        let bpl_store(lease) = *unsafe { Box::from_raw(store) };
        Arc::into_inner(lease.opened)
            .map_or(Ok(()), |opened| opened.files.close().and(opened.store.close()))
    })
}
