//! Looking after a store: maintenance, checkpoints, compaction, and a look at its segments.

use std::mem::MaybeUninit;
use std::time::Duration;

use super::{bpl_store, using_store};
use crate::capi::boundary::{call, call_into_handle, call_into_optional};
use crate::capi::status::bpl_status;
use crate::capi::sut::bpl_sut;

/// For a store with `no_threads`: does its background work for about `budget_us`, and at least one
/// step of it. A step is one sync, one segment cleaned, or one checkpoint. `more`, which may be NULL,
/// is set to 1 if work is still waiting.
///
/// Lazy commits become durable on time only if this is called four times in each flush interval.
/// Nothing else depends on it: commits do the checkpoints and cleaning that they need.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_maintain(
    store: Option<&bpl_store>,
    budget_us: u32,
    more: Option<&mut MaybeUninit<u32>>,
) -> bpl_status {
    let budget = Duration::from_micros(budget_us.into());
    call_into_optional(more, || {
        using_store(store, |lease| lease.opened.store.maintain(budget).map(u32::from))
    })
}

/// Takes a checkpoint now, so that an open after a crash has nothing to replay up to here. Commits
/// go on meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_checkpoint(store: Option<&bpl_store>) -> bpl_status {
    call(|| using_store(store, |lease| lease.opened.store.checkpoint()))
}

/// Cleans until no more can be gained, and gives what is free back to the file system. Commits go
/// on meanwhile. What open views can see is kept.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_compact(store: Option<&bpl_store>) -> bpl_status {
    call(|| using_store(store, |lease| lease.opened.files.tidy().and(lease.opened.store.compact())))
}

/// Lends a read-only handle on the store's segment table, whose live bytes are those of the last
/// checkpoint. Close it with `bpl_sut_close` before the store.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_store_sut(
    store: Option<&bpl_store>,
    out: Option<&mut MaybeUninit<*mut bpl_sut>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_store(store, |lease| {
            Ok(bpl_sut::lent(lease.opened.store.services().sut().clone(), Box::new(lease.clone())))
        })
    })
}
