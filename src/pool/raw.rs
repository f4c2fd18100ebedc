//! Gets and returns by bare pointer: the way from a size or an address to the tier that serves it.
//!
//! Each has a `try_` form, which neither waits nor panics, and a full form for when that declines.
//! `cache` is an explicit cache's shard, or `None` for the calling thread's.
#![allow(unsafe_code)]

use std::num::NonZeroUsize;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::bypass::Bypass;
use super::central::{Central, MAX_BYTES};
use super::guard::{Guarded, TRAILER_BYTES};
use super::ladder::{Class, MAX_POOLED_BYTES, PAGE_BYTES};
use super::origin::Origin;
use super::region::Address;
use super::shard::Shard;
use super::stack::{Links, Stack};
use super::{owner, platform, sanitizers};
use crate::error::{ensure, error};
use crate::{Error, Result};

type Cache = Option<&'static Shard>;

#[inline(always)]
fn caller(cache: Cache) -> usize {
    cache.map_or_else(platform::thread_word, Shard::id)
}

#[inline(always)]
pub fn try_alloc(central: &Central, cache: Cache, bytes: usize) -> Option<NonNull<u8>> {
    let class = Class::small_reaching(bytes.wrapping_sub(1) | central.alignment_mask())?;
    cache.or_else(|| owner::fast_shard(central))?.pop(class).map(Address::pointer)
}

#[inline(always)]
pub fn alloc(central: &'static Central, cache: Cache, bytes: usize) -> Result<NonNull<u8>> {
    if let Some(memory) = try_alloc(central, cache, bytes) {
        return Ok(memory);
    }
    ensure!(bytes < MAX_BYTES, Limit, "a buffer of {bytes} bytes is larger than any address space");
    ensure!(
        !central.is_closed(),
        Failed,
        "the pool is closed, or stayed with the parent of a fork"
    );
    if central.is_watched() {
        return alloc_watched(central, cache, bytes);
    }
    fetch(central, cache, bytes)
}

#[inline(always)]
fn fetch(central: &'static Central, cache: Cache, bytes: usize) -> Result<NonNull<u8>> {
    if bytes > MAX_POOLED_BYTES {
        return Bypass::map(central, bytes).map(pointer);
    }
    let class = Class::reaching(bytes.saturating_sub(1) | central.alignment_mask());
    if class.is_small() {
        return fetch_small(central, cache.unwrap_or_else(|| owner::shard(central)), class);
    }
    let home_stripe = owner::home_stripe();
    let attempt = |growth| central.get_large(home_stripe, class, growth);
    central.persist(class.bytes(), attempt).map(Address::pointer)
}

#[inline(never)]
fn fetch_small(central: &Central, shard: &'static Shard, class: Class) -> Result<NonNull<u8>> {
    let (buffer, starved) = central.persist(class.bytes(), |growth| {
        let mut locked = shard.lock();
        Ok((locked.get(class, growth)?, locked.take_starved()))
    })?;
    if starved {
        central.rebalance(shard);
    }
    Ok(buffer.pointer())
}

#[cold]
fn alloc_watched(central: &'static Central, cache: Cache, bytes: usize) -> Result<NonNull<u8>> {
    let _quiet = sanitizers::quiet();
    let trailer_bytes = if central.is_checked() { TRAILER_BYTES } else { 0 };
    let memory = fetch(central, cache, bytes + trailer_bytes)?;
    let start = memory.addr().get();
    let capacity = describe(start).map_or(0, |(_, capacity)| capacity);
    sanitizers::allow(start, capacity);
    if central.is_checked() {
        // SAFETY: the buffer was just taken, with room for the trailer.
        unsafe { Guarded::new(memory, capacity) }.arm(bytes);
        sanitizers::forbid(start + bytes, capacity - bytes);
    }
    Ok(memory)
}

/// # Safety
/// As [`free`].
#[inline(always)]
pub unsafe fn try_free(cache: Cache, memory: *mut u8) -> bool {
    let Some(buffer) = Address::find_plain(memory.addr()) else { return memory.is_null() };
    let word = buffer.record().load(Relaxed);
    let pushed = Origin::dispatch(
        word,
        #[inline(always)]
        |origin| Shard::push(origin, buffer, caller(cache)),
    );
    pushed == Some(true)
}

/// Takes a buffer back. An idle one, or memory that is no pool's, is refused and counted.
///
/// # Safety
/// If `memory` lies in a buffer that is held, it is that buffer's start and nobody uses it again.
#[inline(always)]
pub unsafe fn free(cache: Cache, memory: *mut u8) -> Result<()> {
    let Some(memory) = NonNull::new(memory) else { return Ok(()) };
    match Address::find_plain(memory.addr().get()) {
        Some(buffer) => put(cache, held_origin(buffer).ok_or_else(|| refuse(buffer))?, buffer),
        // SAFETY: the contract is the same.
        None => return unsafe { free_watched_or_bypass(cache, memory) },
    }
    Ok(())
}

#[inline(always)]
fn held_origin(buffer: Address) -> Option<Origin> {
    Origin::of(buffer).filter(|origin| origin.is_held(buffer))
}

#[cold]
fn refuse(buffer: Address) -> Error {
    buffer.central().bad_return_count.fetch_add(1, Relaxed);
    error!(Invalid, "{:#x} was returned already, or is not the start of a buffer", buffer.get())
}

#[inline(always)]
fn put(cache: Cache, origin: Origin, buffer: Address) {
    if origin.class().is_small() {
        put_small(cache, origin, buffer);
    } else {
        origin.shard().central.put_paged(owner::home_stripe(), origin.class(), buffer);
    }
}

#[inline(never)]
fn put_small(cache: Cache, origin: Origin, buffer: Address) {
    let (shard, class) = (origin.shard(), origin.class());
    if shard.owner() == caller(cache) {
        shard.lock().put(origin, buffer);
    } else if !Shard::push(origin, buffer, caller(cache)) {
        shard.inbox(class).knock();
        if class.is_paged() {
            // Its owner looks in this stripe first.
            shard.central.put_paged(shard.home_stripe, class, buffer);
        } else {
            let mut stack = Stack::EMPTY;
            stack.push(buffer, origin.links());
            shard.lock().spill(origin, stack);
        }
    }
}

/// # Safety
/// As [`free`].
#[cold]
unsafe fn free_watched_or_bypass(cache: Cache, memory: NonNull<u8>) -> Result<()> {
    let _quiet = sanitizers::quiet();
    let start = memory.addr().get();
    let pooled = match Address::find(start) {
        Some(buffer) => Some((checked_origin(buffer).ok_or_else(|| refuse(buffer))?, buffer)),
        None => None,
    };
    let mut overrun = false;
    if let Some((central, capacity)) = describe(start) {
        // SAFETY: it is the start of a buffer that the caller holds, from a pool that adds trailers.
        overrun = central.is_checked() && !unsafe { Guarded::new(memory, capacity) }.is_intact();
        central.overrun_count.fetch_add(u64::from(overrun), Relaxed);
    }
    if let Some((origin, buffer)) = pooled {
        sanitizers::forbid(start, origin.class().bytes());
        put(cache, origin, buffer);
    } else {
        Bypass::unmap(start)?;
    }
    ensure!(!overrun, Corrupt, "the buffer at {start:#x} was written past its end");
    Ok(())
}

/// The origin of a held buffer, for an address that may lie anywhere in a region.
fn checked_origin(buffer: Address) -> Option<Origin> {
    let _quiet = sanitizers::quiet();
    let origin = Origin::of(buffer)?;
    let is_start = match origin.links() {
        Links::Page => buffer.get().is_multiple_of(PAGE_BYTES),
        _ => origin.shard().lock().ledger.slabs.has_cut(origin.class(), buffer),
    };
    (is_start && origin.is_held(buffer)).then_some(origin)
}

/// The pool and the capacity of the buffer at `start`.
#[inline(always)]
fn describe(start: usize) -> Option<(&'static Central, usize)> {
    match Address::find(start) {
        Some(buffer) => Origin::of(buffer).map(|origin| (buffer.central(), origin.class().bytes())),
        None => Bypass::describe(start),
    }
}

fn pointer(address: usize) -> NonNull<u8> {
    NonNull::with_exposed_provenance(NonZeroUsize::new(address).expect("no mapping is at zero"))
}

/// How many bytes its holder may use, or `None` if it is no pool's.
///
/// # Safety
/// If `memory` lies in a pool, it is the start of a buffer that the caller holds.
#[inline(always)]
pub unsafe fn usable_bytes(memory: NonNull<u8>) -> Option<usize> {
    let (central, capacity) = describe(memory.addr().get())?;
    if central.is_checked() {
        let _quiet = sanitizers::quiet();
        // SAFETY: the caller holds it, and its pool adds trailers.
        return unsafe { Guarded::new(memory, capacity) }.len();
    }
    Some(capacity)
}

/// Zeroes a buffer that was just taken for `bytes`, to the end of what its holder may use.
///
/// # Safety
/// The caller holds it, and has not written to it.
pub unsafe fn zero(memory: NonNull<u8>, bytes: usize) {
    // A mapping of its own is fresh from the system.
    if bytes <= MAX_POOLED_BYTES {
        // SAFETY: the caller holds these bytes.
        unsafe { memory.write_bytes(0, usable_bytes(memory).unwrap_or(bytes)) };
    }
}

/// Makes a buffer hold `bytes`, moving it to `central` if it must move. A failure changes nothing.
///
/// # Safety
/// As [`usable_bytes`], and after a success only the result is used.
pub unsafe fn realloc(
    central: &'static Central,
    memory: NonNull<u8>,
    bytes: usize,
) -> Result<NonNull<u8>> {
    let start = memory.addr().get();
    if let Some(buffer) = Address::find(start) {
        let origin = if buffer.central().is_watched() { checked_origin } else { held_origin };
        origin(buffer).ok_or_else(|| refuse(buffer))?;
    }
    // SAFETY: the contract is the same.
    let (Some((home, _)), Some(old_bytes)) = (describe(start), unsafe { usable_bytes(memory) })
    else {
        return Err(error!(Invalid, "{start:#x} is not an intact buffer that any pool has out"));
    };
    // A watched buffer always moves, so that a stale pointer to it shows.
    if std::ptr::eq(home, central) && !central.is_watched() {
        let aligned_bytes = (bytes.saturating_sub(1) | central.alignment_mask()).saturating_add(1);
        if aligned_bytes <= old_bytes && aligned_bytes > old_bytes / 2 {
            return Ok(memory);
        }
        let stays_aligned = central.alignment_mask() < rustix::param::page_size();
        if old_bytes.min(bytes) > MAX_POOLED_BYTES && bytes < MAX_BYTES && stays_aligned {
            return Bypass::resize(start, bytes).map(pointer);
        }
    }
    let moved = alloc(central, None, bytes)?;
    // SAFETY: both buffers are held and have this many bytes, and the caller gives up the old one.
    unsafe {
        moved.copy_from_nonoverlapping(memory, old_bytes.min(bytes));
        if !try_free(None, memory.as_ptr()) {
            // An overrun is counted, and the buffer is taken back all the same.
            let _ = free(None, memory.as_ptr());
        }
    }
    Ok(moved)
}
